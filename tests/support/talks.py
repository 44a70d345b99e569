"""A talk under way in the test class, with both students following."""

from html import unescape
from types import SimpleNamespace

from django.utils.html import strip_tags

from course.talk.models import Talk

LESSON = """# Spoken

## One

```conversation id=chat
user: ==Hello==
tool_use: look()
tool_result: Nothing
assistant: Hi
```

/// notes
FOR STAFF ONLY
///

/// poll | Guess
    id: guess
- [ ] Crowded
- [x] Lean
///

/// poll | Sort it
    id: sort-it
    scenario: venue
///

/// lab | Run
    id: pair
    scenario: venue
    prediction: guess
///

/// worksheet | Yours
    id: sheet
/// answer
THE WORKED ANSWER
///
///
"""


def give_talk(room, **options):
    (room.file.parent / "spoken.md").write_text(LESSON)
    room.instructor.post("/lessons/spoken/talk/start/", {"class": "a", **options})
    row = Talk.objects.first()
    address = row.get_absolute_url()
    for student in (room.student, room.other):
        student.get(f"/join/{row.code}/")

    def drive(do, subject="", **fields):
        return room.instructor.post(f"{address}drive/", {"do": do, "subject": subject, **fields})

    def vote(who, choice):
        return who.post(f"{address}polls/guess/vote/", {"line.choice": choice})

    def seen_by(who, part, device="follower"):
        return who.get(f"{address}{part}/?device={device}").text

    def text_for(who, part, device="follower"):
        return " ".join(unescape(strip_tags(seen_by(who, part, device))).split())

    return SimpleNamespace(
        row=row, address=address, drive=drive, vote=vote, seen_by=seen_by, text_for=text_for
    )
