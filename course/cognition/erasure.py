"""Taking one student's words off the walls that held them, and out of what was made of them."""

import re
from dataclasses import replace

from django.db import transaction

from course.classroom.models import Cohort, User
from course.cockpit.models import StoredTranscript
from course.cognition import files
from course.cognition.models import Look, Thought
from course.exercises import kinds
from course.exercises.models import Submission
from course.lab.models import Run
from course.talk.models import Question
from course.wall.transcript import Transcript

ERASED = "[erased]"
PHRASE = 4
"""This many words in a row count as a quotation."""


def erase_student(user: User, cohort: Cohort | None) -> None:
    """In one class, or in all. Call it before their rows go."""
    theirs = _entries(user)
    phrases = {phrase for text in theirs.values() for phrase in _phrases(text)}
    only = {"cycle__cohort": cohort} if cohort else {}
    gone = set(theirs)
    for look in Look.objects.filter(**only).select_related("stored"):
        transcript = look.stored.transcript
        ids = {block.id for block in transcript.blocks}
        # Oldest first, since a reply that quoted them can stand on a later wall as a thought.
        is_theirs = bool(ids & theirs.keys()) or (
            bool(ids & gone) and bool(phrases & _phrases(transcript.blocks[-1].text))
        )
        if ids & gone:
            cleared = _without(transcript, gone | {"reply"} if is_theirs else gone)
            StoredTranscript.objects.filter(id=look.stored_id).update(data=cleared.to_json())
        if is_theirs and look.thought_id:
            Thought.objects.filter(id=look.thought_id).update(reading="")
            gone.add(f"thought:{look.thought_id}")
    for thought in Thought.objects.filter(**({"cohort": cohort} if cohort else {})):
        if theirs.keys() & set(thought.inputs):
            thought.inputs = [key for key in thought.inputs if key not in theirs]
            thought.cites = [key for key in thought.cites if key not in theirs]
            thought.save(update_fields=["inputs", "cites"])
    transaction.on_commit(files.refresh)


def _entries(user: User) -> dict[str, str]:
    """Every version, since an earlier one may have been on a wall."""
    submissions, runs = Submission.objects.filter(owner=user), Run.objects.filter(trial__owner=user)
    return {
        **{f"submission:{s.id}": " ".join(kinds.as_lines(s.answers)) for s in submissions},
        **{f"question:{q.talk_id}:{q.id}": q.text for q in Question.objects.filter(author=user)},
        **{f"run:{id}": "" for id in runs.values_list("stored_id", flat=True)},
    }


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {tuple(words[start : start + PHRASE]) for start in range(len(words) - PHRASE + 1)}


def _without(transcript: Transcript, ids: set[str]) -> Transcript:
    """Walls are stored as references to blocks, so they follow."""
    blocks = tuple(
        replace(block, text=ERASED, brief=block.brief and ERASED) if block.id in ids else block
        for block in transcript.blocks
    )
    (iteration,) = transcript.iterations
    assert iteration.reply is not None
    reply = replace(iteration.reply, request_digest="", reasoning="", raw={}, provider_fields={})
    if "reply" in ids:
        reply = replace(reply, text=ERASED, calls=())
    return replace(transcript, blocks=blocks, iterations=(replace(iteration, reply=reply),))
