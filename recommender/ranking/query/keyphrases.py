"""Find the words of a passage that name its subject, by how the collection's papers use them."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Mask, best_among
from recommender.ranking.corpus import Corpus
from recommender.text import tokens
from recommender.text.vocabulary import Usage

_UNIT = re.compile(r"\w[\w+#*]*(?:[-‐‑–'’/]\w[\w+#*]*)*|[^\w\s]")  # "in-context" is one
_GRAMMAR = re.compile(r"^I(?=['’])|['’](?:m|re|ve|ll|d|s)$|^\w+n['’]t$")
# The small words that may stand inside a name.
_LINKS = {"for", "of", "in", "on", "with", "and", "or", "to", "over", "vs", "&"}
_PAPERS_READ = 5
_LONGEST = 44  # letters
_COST = 0.5  # of a word in a name, as a share of what the best word is worth


class _Unit(NamedTuple):
    start: int
    end: int
    terms: list[str]

    @property
    def content(self) -> list[str]:
        words = (term for term in self.terms if not term.isdigit())
        return [term for term in words if term not in tokens.STOP_WORDS and term not in _LINKS]


def strongest(text: str, usage: Usage) -> int:
    """Find the column of its most topical word or phrase; 0 if the papers have none."""
    terms, column = tokens.terms(text), usage.vocabulary.column
    # People "prove theorems", and papers are on "theorem proving".
    phrases = (column(*p) for a, b in pairwise(terms) for p in ((a, b), (b, a)))
    columns = (c for c in (*map(column, terms), *phrases) if usage.vocabulary.is_content[c])
    return max(columns, key=usage.topicality, default=0)


def topicality(text: str, usage: Usage) -> float:
    return usage.topicality(strongest(text, usage))


def name(text: str, corpus: Corpus, passage: str = "", taken: Container[str] = ()) -> str:
    """Choose the few neighbouring words of a text that do most to find its papers.

    They are the papers of the whole `passage`, if the text is only the head of one.
    The `taken` names are in lower case.
    """
    units = [
        _Unit(*found.span(), tokens.terms(_GRAMMAR.sub("", found[0])))
        for found in _UNIT.finditer(text)
    ]
    worth, phrases = _worth(corpus, passage or text)
    values = [sum(worth.get(term, 0) for term in unit.content) for unit in units]
    if not any(values):
        return ""

    bonds = [_bond(before, after, corpus, phrases) for before, after in pairwise(units)]
    gains = np.sqrt(np.array(values) / max(values)) - _COST
    windows = sorted(_windows(text, units, gains, [0, *bonds]), key=lambda window: -window[0])
    return next((words for _, words in windows if words.lower() not in taken), "")


def _bond(before: _Unit, after: _Unit, corpus: Corpus, is_used: Mask) -> float:
    """Say what two neighbours gain as a phrase: most if papers are about it."""
    if not (before.content and after.content):
        return 0
    pair = before.terms[-1], after.terms[0]
    columns = [c for p in (pair, pair[::-1]) if is_used[c := corpus.vocabulary.column(*p)]]
    if not columns:
        return 0
    return _COST / 2 + min(_COST, 2 * max(map(corpus.usage.topicality, columns)))


def _worth(corpus: Corpus, passage: str) -> tuple[dict[str, float], Mask]:
    """Say what each term adds to the passage's best papers, and which columns they use.

    A term that they lack is worth a little, so that a subject without papers has a name too.
    """
    uses = Counter(tokens.content_terms(passage))
    columns = np.array([corpus.vocabulary.column(term) for term in uses], int)
    emphasis = corpus.usage.repetition(columns) * np.sqrt(list(uses.values()))
    scores = corpus.search(dict(zip(uses, emphasis.tolist(), strict=True)))
    papers = corpus.bm25[best_among(scores, scores > 0, _PAPERS_READ)]
    means = papers.sum(axis=0) / max(1, papers.shape[0])
    values = emphasis * (means[columns] + [corpus.idf(term) / 4 for term in uses])
    return dict(zip(uses, values.tolist(), strict=True)), means > 0


def _windows(
    text: str, units: list[_Unit], gains: Floats, bonds: list[float]
) -> Iterator[tuple[float, str]]:
    """Yield each stretch that has no grammar but links, with what it gains."""
    for first in (place for place, unit in enumerate(units) if unit.content):
        total, start = 0.0, units[first].start
        for last in range(first, len(units)):
            unit = units[last]
            is_inside = unit.content or text[unit.start : unit.end].lower() in _LINKS
            if not is_inside or (last > first and unit.end - start > _LONGEST):
                break
            total += (gains[last] if unit.content else -_COST / 4) + bonds[last] * (last > first)
            is_vague = last == first and len(unit.terms) == 1
            # "open-ended" and "brain-computer" wait for their noun.
            is_cut = len(unit.terms) > 1 and any(u.content for u in units[last + 1 : last + 2])
            if unit.content:
                yield total - (is_vague or is_cut) * _COST, text[start : unit.end]
