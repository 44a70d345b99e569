"""Which short texts say much the same thing, judged by the words that they share."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log, sqrt

import snowballstemmer

SMALLEST = 3
SMALLEST_SHARE = 0.12
ALIKE = 0.2
"""The least cosine between a text and the rest of its group."""
MOST_ANCHORS = 60
COMMON_WORDS = """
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
    """Places in the list of texts, the most typical first."""
    words: list[str]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def words_of(text: str) -> dict[str, str]:
    """The words that carry meaning, by their stems."""
    found = re.findall(r"[^\W\d_]{3,}", text.lower())
    return {stem(word): word for word in found if word not in _COMMON}


def groups_in(texts: Sequence[str], prompt: str = "", most: int = 3) -> list[Group]:
    """The closest-knit first. The prompt's own words join nothing, since everyone echoes them."""
    echoed = words_of(prompt).keys()
    words = [{s: w for s, w in words_of(text).items() if s not in echoed} for text in texts]
    vectors, free = _weighted(words), set(range(len(texts)))
    smallest = max(SMALLEST, len(texts) * SMALLEST_SHARE)
    groups: list[Group] = []
    while len(groups) < most:
        anchors = Counter(s for n in sorted(free) for s in vectors[n]).most_common(MOST_ANCHORS)
        grown = (_grow(s, vectors, free) for s, count in anchors if count >= SMALLEST)
        large = [likeness for likeness in grown if len(likeness) >= smallest]
        if not large:
            break
        best = max(large, key=lambda likeness: sum(likeness.values()))
        members = sorted(best, key=lambda n: -best[n])
        groups.append(Group(members, _telling_words(members, words)))
        free -= best.keys()
    return groups


def _weighted(words: Sequence[dict[str, str]]) -> list[Vector]:
    """Rarer words weigh more. One that only a single text uses can link it to nothing."""
    uses = Counter(s for own in words for s in own)
    raw = ({s: log(1 + len(words) / uses[s]) for s in own if uses[s] > 1} for own in words)
    return [{s: weight / _length(vector) for s, weight in vector.items()} for vector in raw]


def _grow(anchor: str, vectors: Sequence[Vector], free: set[int]) -> dict[int, float]:
    """Start from the texts that use one word, then keep whichever are like the others."""
    likeness = {n: 1.0 for n in sorted(free) if anchor in vectors[n]}
    centre: Vector = {}
    for n in likeness:
        for s, weight in vectors[n].items():
            centre[s] = centre.get(s, 0) + weight
    squared = sum(weight**2 for weight in centre.values())
    alike = {}
    for n in sorted(free):
        dot, own = sum(w * centre.get(s, 0) for s, w in vectors[n].items()), n in likeness
        # A member is held against the centre without itself.
        rest = sqrt(max(squared - own * (2 * dot - 1), 1e-9))
        if (cosine := (dot - own) / rest) >= ALIKE:
            alike[n] = cosine
    return alike


def _telling_words(members: list[int], words: Sequence[dict[str, str]]) -> list[str]:
    inside = Counter(s for n in members for s in words[n])
    everywhere = Counter(s for own in words for s in own)
    spelt = {s: word for n in reversed(members) for s, word in words[n].items()}
    # A word is shown only if several people wrote it, so it is never one student's own.
    shared = [s for s, count in inside.items() if count >= SMALLEST]
    shared.sort(key=lambda s: -(inside[s] ** 2) / everywhere[s])
    return [spelt[s] for s in shared[:3]]


def _length(vector: Vector) -> float:
    return sqrt(sum(weight**2 for weight in vector.values()))


_COMMON = frozenset(COMMON_WORDS.split())
