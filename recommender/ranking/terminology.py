"""The names that a collection's authors give their subjects, as its titles show them.

A name ends where a title's words do, at a stop word or a sign: "language models" often does, and
the fragment "large language" never.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, pairwise

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.ranking.corpus import Corpus
from recommender.text import tokens

Terms = tuple[str, ...]

_UNIT = re.compile(r"\w[\w+#*]*(?:[-‐‑–]\w[\w+#*]*)*|\S")  # "in-context" is one
_TITLES_READ = 7000
_LONGEST = 4  # terms
_LEAST_APT_WORD, _LEAST_APT_PHRASE = 0.3, 0.14  # chosen by eye, on ICML 2026
_QUESTION_WORDS = ("can", "do", "does", "how", "what", "when", "why")  # a verb ends what follows
_EMPTY_WORDS = """
    AI algorithm analysis application data deep general learning machine mechanism model research
    network neural system
"""
_EMPTY_TERMS = tokens.STOP_WORDS | tokens.STOCK_TERMS | set(tokens.terms(_EMPTY_WORDS))


@dataclass(frozen=True, eq=False)
class Name:
    text: str
    meaning: frozenset[str]  # see `meaning`
    columns: list[int]  # a paper that has all of them uses the name
    papers: int  # about so many do
    aptness: float  # from 0 to 1: how often its papers repeat it, and put it in their titles


@dataclass
class _Uses:
    """Of a phrase, in titles."""

    count: int = 0
    within_a_word: int = 0  # as "time scaling" is in "test-time scaling"
    after: Counter[str] = field(default_factory=Counter)
    as_ending: Counter[str] = field(default_factory=Counter)  # by spelling

    @property
    def is_whole(self) -> bool:
        bound = max(self.within_a_word, *self.after.values(), 0)
        return self.as_ending.total() >= self.count / 3 and bound <= max(1, 0.55 * self.count)


def terminology(corpus: Corpus, rows: Ints | None = None) -> list[Name]:
    """From these papers' titles, or else from all."""
    rows = corpus.papers.sample(_TITLES_READ) if rows is None else rows
    runs = [
        (run, [tokens.terms(unit) for unit in run])
        for paper in corpus.papers.at(rows)
        for run in _runs(without_math(paper.own_title))
    ]
    found: dict[Terms, _Uses] = defaultdict(_Uses)
    for run, terms in runs:
        for start in range(len(run)):
            if len(phrase := tuple(term for unit in terms[start:] for term in unit)) <= _LONGEST:
                found[phrase].as_ending[" ".join(run[start:])] += 1
    for _, terms in runs:
        flat, unit_starts = list(chain(*terms)), {0, *accumulate(map(len, terms))}
        for start, end in combinations(range(len(flat) + 1), 2):
            if uses := found.get(tuple(flat[start:end])):
                uses.count += 1
                uses.within_a_word += start not in unit_starts
                uses.after.update(flat[start - 1 : start] if start else ())
    whole = ((terms, uses) for terms, uses in found.items() if uses.is_whole)
    having = np.bincount(corpus.tfidf[rows].indices, minlength=len(corpus.vocabulary))
    return [name for terms, uses in whole if (name := _name(corpus, terms, uses, having))]


def _runs(title: str) -> Iterator[list[str]]:
    run, before = list[str](), ""
    for unit in [*_UNIT.findall(title), "."]:
        if tokens.content_terms(unit) and not unit.isdigit():
            run.append(unit)
            continue
        if run and before.lower() not in _QUESTION_WORDS:
            yield run
        run, before = [], unit


def _name(corpus: Corpus, terms: Terms, uses: _Uses, having: Ints) -> Name | None:
    """None for words that papers use only in passing. `having` counts the papers that were read."""
    if (len(terms) > 2 and uses.count < 2) or not tokens.STOCK_TERMS.isdisjoint(
        terms[:1] + terms[-1:]
    ):
        return None
    usage = corpus.usage
    column = usage.vocabulary.column
    columns = [column(*pair) for pair in pairwise(terms)] or [column(terms[0])]
    if (papers := int(usage.having[columns].min())) < 2:
        return None
    topical = float((usage.about[columns] / (usage.having[columns] + 3)).min())
    in_titles = min(1, uses.count / (int(having[columns].min()) + 3))
    least = _LEAST_APT_PHRASE
    if len(terms) == 1:  # a common word, such as "attacks", is the head of many subjects' names
        least = _LEAST_APT_WORD + min(_LEAST_APT_WORD * 1.5, 8 * papers / len(corpus))
    if (aptness := (topical * in_titles) ** 0.5) < least or not (own := meaning(corpus, terms)):
        return None
    text = uses.as_ending.most_common(1)[0][0]
    return Name(text, own, columns, papers, aptness if len(terms) > 1 else aptness / 3)


def as_in_prose(name: Name, corpus: Corpus, papers: Iterable[Paper]) -> str:
    """Titles capitalise every word. Only those stay so that these papers' abstracts do too."""
    vocabulary, prose = corpus.vocabulary, " ".join(paper.abstract for paper in papers)

    def usual(word: re.Match[str]) -> str:
        commonest = vocabulary.spellings[vocabulary.column(tokens.term(word[0]))]
        return word[0].lower() if commonest.islower() or word[0].lower() in prose else word[0]

    return re.sub(r"\b[A-Z][a-z]+\b", usual, name.text)


def meaning(corpus: Corpus, terms: Iterable[str]) -> frozenset[str]:
    """The terms that tell one name from another, with acronyms spelled out."""
    spelled_out = (
        part for t in terms if t not in _EMPTY_TERMS for part in corpus.acronyms.get(t, [t])
    )
    return frozenset(spelled_out) - _EMPTY_TERMS


def weights(tfidf: csr_array, names: list[Name]) -> Floats:
    """How much each paper (rows) uses each name (columns); 0 if it does not."""
    columns = [column for name in names for column in name.columns]
    starts = np.cumsum([0, *(len(name.columns) for name in names[:-1])])
    return np.minimum.reduceat(tfidf[:, columns].toarray(), starts, axis=1)
