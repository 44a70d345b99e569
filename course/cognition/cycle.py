"""The cognition cycle: patterns in what is new, connections between them, and gaps."""

from course.catalogue.access import lessons_open_to
from course.cognition import leads
from course.cognition.entries import EVIDENCE, Entry, entries_of
from course.cognition.models import Mark, Notebook, Status, Task, Thought
from course.cognition.thinker import Thinker
from course.lib.wording import counted


def think(thinker: Thinker) -> tuple[Status, str]:
    """Run one cognition cycle, and return its status and its report."""
    cohort = thinker.cohort
    entries, read = entries_of(cohort), set(Notebook.of(cohort).read)
    new = {entry.key for entry in entries} - read
    if not new or not any(entry.kind in EVIDENCE for entry in entries):
        return Status.NOTHING_NEW, "There is no new entry to read."
    chain = Thought.objects.filter(cohort=cohort, task=Task.CYCLE)

    for lead in leads.patterns(entries):
        thinker.follow(lead, _background(lead, entries))
    for lead in leads.connections(list(chain.exclude(mark=Mark.DISMISSED)), entries):
        thinker.follow(lead)
    gaps = list(leads.gaps(entries, lessons_open_to(cohort)))
    for lead in gaps:
        thinker.follow(lead, _background(lead, entries))
    filled = chain.filter(signature__startswith="gap:", mark="")
    filled.exclude(signature__in=[lead.signature for lead in gaps]).update(mark=Mark.ANSWERED)

    # Entries are marked as read last, so that an interrupted cycle leaves them for the next.
    unfinished = (*thinker.left, *(lead for lead, _ in thinker.rejected))
    waiting = {key for lead in unfinished for key in lead.keys}
    processed = [entry.key for entry in entries if entry.key not in waiting]
    Notebook.objects.filter(cohort=cohort).update(read=processed)
    return Status.DONE, _report(thinker, len(entries), len(new))


def _background(lead: leads.Lead, entries: list[Entry]) -> list[Entry]:
    """Return the notes and objectives, plus the lesson if there is no worked answer."""
    topic = "" if lead.subject.answer else lead.subject.topic
    return [
        entry
        for entry in entries
        if entry.kind in ("note", "objective")
        or (entry.kind, entry.subject.id) == ("lesson", topic)
        if entry.text and entry.key not in lead.keys
    ]


def _report(thinker: Thinker, entries: int, new: int) -> str:
    report = (
        f"Code counted {entries:,} entries, {new:,} of them new. The model read "
        f"{len(thinker.shown)} of them in {thinker.tokens:,} tokens; the rest were left off "
        "its walls."
    )
    if thinker.left:
        subjects = ", ".join(dict.fromkeys(lead.subject.title for lead in thinker.left))
        report += (
            f" The budget left {counted(len(thinker.left), 'lead')} for next time: {subjects}."
        )
    return report
