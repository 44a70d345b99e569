"""Remove an erased student's words from stored walls, and from the thoughts based on them."""

import re
from dataclasses import replace

from django.db import transaction

from course.classroom.models import Cohort, User
from course.cockpit.models import StoredTranscript, content_of
from course.cognition import files
from course.cognition.models import Look, Thought
from course.exercises import kinds
from course.exercises.models import Submission
from course.lab.models import Run
from course.talk.models import Question
from course.wall.transcript import Transcript
from course.why.models import Probe

ERASED = "[erased]"
QUOTATION_WORDS = 4
"""This many words in a row count as a quotation."""


def erase_student(user: User, cohort: Cohort | None) -> None:
    """Erase a student from one class, or from all. Call this before deleting their rows."""
    theirs = _entries(user)
    phrases = {phrase for text in theirs.values() for phrase in _phrases(text)}
    in_class = {"cycle__cohort": cohort} if cohort else {}
    erased_keys = set(theirs)
    for look in Look.objects.filter(**in_class).select_related("stored"):
        transcript = look.stored.transcript
        ids = {block.id for block in transcript.blocks}
        # Looks come oldest first, since a reply that quoted the student can be on a later wall.
        uses_their_words = bool(ids & theirs.keys()) or (
            bool(ids & erased_keys) and bool(phrases & _phrases(transcript.blocks[-1].text))
        )
        if ids & erased_keys:
            cleared = _redacted(
                transcript, erased_keys | {"reply"} if uses_their_words else erased_keys
            )
            StoredTranscript.objects.filter(id=look.stored_id).update(**content_of(cleared))
            Probe.objects.filter(stored=look.stored).delete()  # Each holds a copy of the wall.
        if uses_their_words and look.thought_id:
            Thought.objects.filter(id=look.thought_id).update(reading="")
            erased_keys.add(f"thought:{look.thought_id}")
    for thought in Thought.objects.filter(**({"cohort": cohort} if cohort else {})):
        if theirs.keys() & set(thought.inputs):
            thought.inputs = [key for key in thought.inputs if key not in theirs]
            thought.cites = [key for key in thought.cites if key not in theirs]
            thought.save(update_fields=["inputs", "cites"])
    transaction.on_commit(files.refresh)


def _entries(user: User) -> dict[str, str]:
    """Return the student's texts by entry key. Old versions count, as a wall may hold one."""
    submissions, runs = Submission.objects.filter(owner=user), Run.objects.filter(trial__owner=user)
    return {
        **{f"submission:{s.id}": " ".join(kinds.as_lines(s.answers)) for s in submissions},
        **{f"question:{q.talk_id}:{q.id}": q.text for q in Question.objects.filter(author=user)},
        **{f"run:{id}": "" for id in runs.values_list("stored_id", flat=True)},
    }


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return {
        tuple(words[start : start + QUOTATION_WORDS])
        for start in range(len(words) - QUOTATION_WORDS + 1)
    }


def _redacted(transcript: Transcript, ids: set[str]) -> Transcript:
    """Blank the blocks with these ids. Stored walls refer to blocks, so they change too."""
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
