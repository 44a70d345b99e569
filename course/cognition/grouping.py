"""Cluster short texts by the words that they share."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt

from course.lib.stemming import stem

MIN_GROUP_SIZE = 3
MIN_GROUP_SHARE = 0.12
MIN_SIMILARITY = 0.2
"""The lowest cosine similarity allowed between a text and the rest of its group."""
MAX_SEED_WORDS = 60
STOP_WORDS = """
    about after again all also always and any are because been before being both but can cannot
    could did does doing each even ever every for from get gets got had has have her here him his
    how into its just like made make makes many may might more most much must never not now off
    once one only onto other our out over own really same she should simply since some still such
    than that the their them then there these they thing think this those through too under until
    very was way were what when where whether which while who why will with without would yet you
    your name email synthetic task intrinsic extraneous heaviest remainder tool call
"""
Vector = dict[str, float]


@dataclass(frozen=True)
class Group:
    members: list[int]
    """Indexes into the list of texts, the most typical first."""
    words: list[str]


def words_of(text: str) -> dict[str, str]:
    """Map each stem in the text to a word that has it, leaving out stop words."""
    found = re.findall(r"[^\W\d_]{3,}", text.lower())
    return {stem(word): word for word in found if word not in _STOP_WORDS}


def groups_in(texts: Sequence[str], prompt: str = "", max_groups: int = 3) -> list[Group]:
    """Return the tightest groups first.

    The prompt's words are ignored, as all answers echo them.
    """
    prompt_stems = words_of(prompt).keys()
    words = [{s: w for s, w in words_of(text).items() if s not in prompt_stems} for text in texts]
    vectors, ungrouped = _unit_vectors(words), set(range(len(texts)))
    min_size = max(MIN_GROUP_SIZE, len(texts) * MIN_GROUP_SHARE)
    groups: list[Group] = []
    while len(groups) < max_groups:
        seeds = Counter(s for n in sorted(ungrouped) for s in vectors[n]).most_common(
            MAX_SEED_WORDS
        )
        grown = (
            _grow_group(s, vectors, ungrouped) for s, count in seeds if count >= MIN_GROUP_SIZE
        )
        large = [similarity for similarity in grown if len(similarity) >= min_size]
        if not large:
            break
        best = max(large, key=lambda similarity: sum(similarity.values()))
        members = sorted(best, key=lambda n: -best[n])
        groups.append(Group(members, _distinctive_words(members, words)))
        ungrouped -= best.keys()
    return groups


def _unit_vectors(words: Sequence[dict[str, str]]) -> list[Vector]:
    """Weight each text's stems by rarity. A stem in only one text links nothing, so is dropped."""
    uses = Counter(s for own in words for s in own)
    raw = ({s: log(1 + len(words) / uses[s]) for s in own if uses[s] > 1} for own in words)
    return [{s: weight / _norm(vector) for s, weight in vector.items()} for vector in raw]


def _grow_group(seed: str, vectors: Sequence[Vector], ungrouped: set[int]) -> dict[int, float]:
    """Return the texts that resemble those with the stem `seed`, as {index: similarity}."""
    similarity = {n: 1.0 for n in sorted(ungrouped) if seed in vectors[n]}
    centre: Vector = {}
    for n in similarity:
        for s, weight in vectors[n].items():
            centre[s] = centre.get(s, 0) + weight
    squared = sum(weight**2 for weight in centre.values())
    similar = {}
    for n in sorted(ungrouped):
        dot, own = sum(w * centre.get(s, 0) for s, w in vectors[n].items()), n in similarity
        # A text that is part of the centre is compared with the centre minus itself.
        rest = sqrt(max(squared - own * (2 * dot - 1), 1e-9))
        if (cosine := (dot - own) / rest) >= MIN_SIMILARITY:
            similar[n] = cosine
    return similar


def _distinctive_words(members: list[int], words: Sequence[dict[str, str]]) -> list[str]:
    inside = Counter(s for n in members for s in words[n])
    everywhere = Counter(s for own in words for s in own)
    spelt = {s: word for n in reversed(members) for s, word in words[n].items()}
    # A word is shown only if several people wrote it, so it cannot identify one student.
    shared = [s for s, count in inside.items() if count >= MIN_GROUP_SIZE]
    shared.sort(key=lambda s: -(inside[s] ** 2) / everywhere[s])
    return [spelt[s] for s in shared[:3]]


def _norm(vector: Vector) -> float:
    return sqrt(sum(weight**2 for weight in vector.values()))


_STOP_WORDS = frozenset(STOP_WORDS.split())
