"""Tell a subject from filler, by how the collection's own papers use the words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from recommender.arrays import row
from recommender.ranking.corpus import Corpus
from recommender.text import tokens
from recommender.text.usage import Usage

_UNIT = re.compile(r"\w[\w+#*]*(?:[-‐‑–'’]\w[\w+#*]*)*|[^\w\s]")  # "in-context" is one
_CONTRACTION = re.compile(r"['’](?:m|re|ve|ll|d)$")
_MODIFIER = 0.04  # the bond of "offline RL"; that of a verb, as in "uses RL", is weaker


@dataclass(frozen=True)
class Keyphrase:
    start: int
    end: int
    topicality: float
    column: int  # of its most topical word or phrase


def keyphrases(text: str, usage: Usage) -> list[Keyphrase]:
    """One for each run of words between stop words, less those that do not go with the rest."""
    return [_trimmed(run, usage) for run in _runs(text, usage)]


def strongest(text: str, usage: Usage) -> Keyphrase | None:
    return max(keyphrases(text, usage), key=lambda phrase: phrase.topicality, default=None)


def overlap(first: int, second: int, corpus: Corpus) -> float:
    """Of the papers with the rarer of two columns, the share beyond chance that has the other."""
    rare, common = sorted((row(corpus.postings, column)[0] for column in (first, second)), key=len)
    if not len(rare):
        return 0
    shared = len(np.intersect1d(rare, common, assume_unique=True))
    return shared / len(rare) - len(common) / len(corpus)


@dataclass(frozen=True)
class _Unit:
    start: int
    end: int
    terms: list[str]


def _runs(text: str, usage: Usage) -> Iterator[list[_Unit]]:
    units = [
        _Unit(*found.span(), tokens.terms(_CONTRACTION.sub("", found[0])) or [""])
        for found in _UNIT.finditer(text)
    ]
    run: list[_Unit] = []
    for unit, following in pairwise([*units, _Unit(0, 0, [""])]):
        is_content = not tokens.STOP_WORDS.issuperset(unit.terms) and not unit.terms[0].isdigit()
        # "mixture of experts", and not "years of experience"
        is_link = run and unit.terms == ["of"] and _is_fixed(run[-1], following, usage)
        if is_content or is_link:
            run.append(unit)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _is_fixed(before: _Unit, after: _Unit, usage: Usage) -> bool:
    pairs = (before.terms[-1], "of"), ("of", after.terms[0])
    return min(usage.topicality(usage.vocabulary.column(*pair)) for pair in pairs) > 0.05


def _trimmed(run: list[_Unit], usage: Usage) -> Keyphrase:
    vocabulary = usage.vocabulary
    terms = [(term, place) for place, unit in enumerate(run) for term in unit.terms]
    candidates = [
        (vocabulary.column(t), place, place) for t, place in terms if t not in tokens.STOP_WORDS
    ]
    candidates += [(vocabulary.column(a, b), i, j) for (a, i), (b, j) in pairwise(terms)]
    # People "prove theorems", and papers are on "theorem proving".
    candidates += [(vocabulary.column(b, a), i, j) for (a, i), (b, j) in pairwise(terms)]
    column, first, last = max(candidates, key=lambda candidate: usage.topicality(candidate[0]))
    strength = usage.topicality(column)

    def bond(place: int) -> float:
        pair = run[place].terms[-1], run[place + 1].terms[0]
        return usage.papers_with(*pair) / max(1, min(map(usage.papers_with, pair)))

    while first > 0 and bond(first - 1) >= _MODIFIER:
        first -= 1
    while last < len(run) - 1 and bond(last):
        last += 1
    if first == last and len(run) <= 3:  # one word alone says too little
        first, last = 0, len(run) - 1
    if not vocabulary.is_content[column]:  # "in context" has no postings
        content = [c for c, i, _ in candidates if vocabulary.is_content[c] and first <= i <= last]
        column = max(content, key=usage.topicality, default=0)
    return Keyphrase(run[first].start, run[last].end, strength, column)
