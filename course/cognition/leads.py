"""Find leads. A lead is a finding that code has counted, for a model to interpret."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from course.cognition.entries import EVIDENCE, Entry, Subject
from course.cognition.grouping import MIN_GROUP_SIZE, groups_in, words_of
from course.cognition.models import Thought, Type
from course.lib.digests import digest
from course.lib.stemming import stem
from course.markup.lesson import Lesson

MIN_FAULT_SHARE = 0.3
MIN_SHARED_WORDS = 2
TEMPLATE_SHARE = 0.7
MIN_OVERLAP = 0.6
MIN_TIMES_CHANCE = 1.5
MAX_FINDINGS_COMPARED = 20


@dataclass(frozen=True)
class Lead:
    type: str
    signature: str
    subject: Subject
    fact: str
    """The finding as a sentence. The model's reply may use only the numbers that are in it."""
    entries: Sequence[Entry]
    """The entries that support the finding, the most typical first."""
    opening: str
    """How the model's one sentence should start."""
    weight: float = 0
    may_be_sound: bool = False
    """Whether to ask the model if the entries are simply right answers in other words."""
    thoughts: Sequence[Thought] = ()

    @property
    def is_theme(self) -> bool:
        return self.signature.startswith("theme:")

    @property
    def keys(self) -> list[str]:
        return [entry.key for entry in self.entries]


def patterns(entries: Sequence[Entry]) -> list[Lead]:
    """Return the common mistakes and themes of each subject, the most important first."""
    by_subject: defaultdict[Subject, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.kind in EVIDENCE:
            by_subject[entry.subject].append(entry)
    found = (
        lead
        for subject, subject_entries in by_subject.items()
        for lead in (_themes if subject_entries[0].is_prose else _commonest_fault)(
            subject, subject_entries
        )
    )
    return sorted(found, key=lambda lead: -lead.weight)


def _commonest_fault(subject: Subject, entries: list[Entry]) -> Iterator[Lead]:
    counts: Counter[str] = Counter()
    for entry in entries:
        counts.update(entry.faults)
    people, noun = sum(entry.people for entry in entries), EVIDENCE[entries[0].kind]
    for fault, count in counts.most_common(1):
        if count >= max(MIN_GROUP_SIZE, people * MIN_FAULT_SHARE):
            yield Lead(
                Type.PATTERN,
                f"fault:{digest(subject.id)}:{digest(fault)}",
                subject,
                f"In {subject.title}, {count} of {people} {noun} {fault.replace('.”', '”')}.",
                [_only_this_fault(fault, entry) for entry in entries if entry.faults.get(fault)],
                "A likely reason is that" if noun == "runs" else "They seem to believe that",
                weight=1 + count / people,
            )


def _only_this_fault(fault: str, entry: Entry) -> Entry:
    """Reduce a submission to this one mistake, since its others would be extraneous."""
    return replace(entry, text=f"A student {fault}") if entry.kind == "submission" else entry


def _themes(subject: Subject, entries: list[Entry]) -> Iterator[Lead]:
    """Yield a lead for each group of written answers or questions that share words."""
    are_questions, noun = entries[0].kind == "question", EVIDENCE[entries[0].kind]
    texts, expected = [entry.text for entry in entries], words_of(subject.answer)
    for group in groups_in(texts, subject.prompt, max_groups=4 if expected else 1):
        members = [entries[n] for n in group.members]
        # Answers that echo the worked answer are right. Code checks this, as a small model cannot.
        words = [word for word in group.words if stem(word) not in expected]
        is_template = not (expected or are_questions) and len(members) > TEMPLATE_SHARE * len(
            entries
        )
        if len(words) < MIN_SHARED_WORDS or is_template:
            continue
        contrast = ", which the worked answer does not use" if expected else ""
        shared = f"share words like {', '.join(f'“{word}”' for word in words)}{contrast}"
        yield Lead(
            Type.CURIOSITY if are_questions else Type.PATTERN,
            f"theme:{digest(subject.id)}",
            subject,
            f"In {subject.title}, {len(members)} of {len(entries)} {noun} {shared}.",
            members,
            "They want to know" if are_questions else "They think that",
            weight=bool(subject.answer) + len(members) / len(entries),
            may_be_sound=bool(subject.answer),
        )


def connections(thoughts: Sequence[Thought], entries: Sequence[Entry]) -> Iterator[Lead]:
    """Yield the pairs of findings that share more of their students than chance would give."""
    by_key = {entry.key: entry for entry in entries if entry.author}
    everyone = {entry.author for entry in by_key.values()}
    findings = [t for t in thoughts if t.type in (Type.PATTERN, Type.CURIOSITY)][
        -MAX_FINDINGS_COMPARED:
    ]
    people = {t: {by_key[k].author: by_key[k] for k in t.inputs if k in by_key} for t in findings}
    for first, second in combinations(findings, 2):
        these, those = people[first], people[second]
        both = [author for author in these if author in those]
        by_chance = len(these) * len(those) / max(len(everyone), 1)
        enough = max(MIN_GROUP_SIZE + 1, MIN_OVERLAP * min(len(these), len(those)))
        if len(both) >= max(enough, MIN_TIMES_CHANCE * by_chance):
            here, there = these[both[0]].subject, those[both[0]].subject
            yield Lead(
                Type.CONNECTION,
                f"connection:{first.id}:{second.id}",
                Subject("", f"{here.title} and {there.title}", second.topic),
                f"The same {len(both)} students stand behind the findings on {here.title} and on "
                f"{there.title}, where chance would give {by_chance:.0f}.",
                [side[author] for author in both for side in (these, those)],
                "The idea behind both is that",
                thoughts=(first, second),
            )


def gaps(entries: Sequence[Entry], lessons: Mapping[str, Lesson]) -> Iterator[Lead]:
    """Yield the objectives that have no evidence, unless the class has done no work at all."""
    evidence = [entry for entry in entries if entry.kind in EVIDENCE]
    topics = {entry.subject.topic for entry in evidence}
    met = {outcome for slug in topics & lessons.keys() for outcome in lessons[slug].outcomes}
    for goal in entries if evidence else ():
        if goal.kind == "outcome" and goal.subject.id not in met:
            name = goal.subject.id
        elif goal.kind == "objective" and not _is_mentioned(goal.text, evidence):
            name = goal.text
        else:
            continue
        fact = f"None of {len(evidence):,} pieces of evidence bears on the objective “{name}”."
        opening = "To find out, ask the students to"
        yield Lead(Type.CURIOSITY, f"gap:{goal.key}", goal.subject, fact, [goal], opening)


def _is_mentioned(objective: str, evidence: Sequence[Entry]) -> bool:
    """Whether any entry has at least half of the objective's words."""
    wanted = words_of(objective).keys()
    return any(2 * len(wanted & words_of(e.text).keys()) >= len(wanted) for e in evidence)
