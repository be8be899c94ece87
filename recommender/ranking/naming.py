"""Name groups of papers as a collection's authors name their subjects in titles.

A name ends where a title's words do, at a stop word or a sign: "language models" often does, and
the fragment "large language" never.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, chain, combinations, pairwise

import numpy as np
from scipy.sparse import csr_array

from recommender.arrays import Floats, Ints, best
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.ranking.corpus import Corpus
from recommender.ranking.examples import Example, Examples
from recommender.ranking.features import Features
from recommender.text import tokens

_Terms = tuple[str, ...]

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

_NEIGHBOURS_READ = 30


@dataclass(frozen=True, eq=False)
class SubjectName:
    text: str
    meaning: frozenset[str]  # see `distinctive_terms`
    columns: list[int]  # a paper that has all of them uses the name
    papers: int  # about so many do
    aptness: float  # from 0 to 1: how often its papers repeat it, and put it in their titles


@dataclass
class _Uses:
    """How titles use a phrase."""

    count: int = 0
    within_a_word: int = 0  # as "time scaling" is in "test-time scaling"
    after: Counter[str] = field(default_factory=Counter)
    as_ending: Counter[str] = field(default_factory=Counter)  # by spelling

    @property
    def is_whole(self) -> bool:
        bound = max(self.within_a_word, *self.after.values(), 0)
        return self.as_ending.total() >= self.count / 3 and bound <= max(1, 0.55 * self.count)


def terminology(corpus: Corpus, rows: Ints | None = None) -> list[SubjectName]:
    """Collect the names of subjects from these papers' titles, or else from all."""
    rows = corpus.papers.sample(_TITLES_READ) if rows is None else rows
    runs = [
        (run, [tokens.terms(unit) for unit in run])
        for paper in corpus.papers.at(rows)
        for run in title_runs(without_math(paper.own_title))
    ]
    found: dict[_Terms, _Uses] = defaultdict(_Uses)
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
    frequencies = np.bincount(corpus.tfidf[rows].indices, minlength=len(corpus.vocabulary))
    return [
        name for terms, uses in whole if (name := _subject_name(corpus, terms, uses, frequencies))
    ]


def title_runs(title: str) -> Iterator[list[str]]:
    """Cut a title into the runs of words between its stop words and signs."""
    run, before = list[str](), ""
    for unit in [*_UNIT.findall(title), "."]:
        if tokens.content_terms(unit) and not unit.isdigit():
            run.append(unit)
            continue
        if run and before.lower() not in _QUESTION_WORDS:
            yield run
        run, before = [], unit


def _subject_name(
    corpus: Corpus, terms: _Terms, uses: _Uses, frequencies: Ints
) -> SubjectName | None:
    """Make a name of words, unless papers use them in passing. `frequencies` is of those read."""
    if (len(terms) > 2 and uses.count < 2) or not tokens.STOCK_TERMS.isdisjoint(
        terms[:1] + terms[-1:]
    ):
        return None
    usage = corpus.usage
    column = usage.vocabulary.column
    columns = [column(*pair) for pair in pairwise(terms)] or [column(terms[0])]
    if (papers := int(usage.frequencies[columns].min())) < 2:
        return None
    topical = float((usage.about[columns] / (usage.frequencies[columns] + 3)).min())
    in_titles = min(1, uses.count / (int(frequencies[columns].min()) + 3))
    least = _LEAST_APT_PHRASE
    if len(terms) == 1:  # a common word, such as "attacks", is the head of many subjects' names
        least = _LEAST_APT_WORD + min(_LEAST_APT_WORD * 1.5, 8 * papers / len(corpus))
    if (aptness := (topical * in_titles) ** 0.5) < least or not (
        own := distinctive_terms(corpus, terms)
    ):
        return None
    text = uses.as_ending.most_common(1)[0][0]
    return SubjectName(text, own, columns, papers, aptness if len(terms) > 1 else aptness / 3)


def as_in_prose(name: SubjectName, corpus: Corpus, papers: Iterable[Paper]) -> str:
    """Drop a name's title case, but for the words that these papers' abstracts capitalise too."""
    vocabulary, prose = corpus.vocabulary, " ".join(paper.abstract for paper in papers)

    def usual(word: re.Match[str]) -> str:
        commonest = vocabulary.spellings[vocabulary.column(tokens.term(word[0]))]
        return word[0].lower() if commonest.islower() or word[0].lower() in prose else word[0]

    return re.sub(r"\b[A-Z][a-z]+\b", usual, name.text)


def distinctive_terms(corpus: Corpus, terms: Iterable[str]) -> frozenset[str]:
    """Return the terms that tell one name from another, with acronyms spelled out."""
    spelled_out = (
        part for t in terms if t not in _EMPTY_TERMS for part in corpus.acronyms.get(t, [t])
    )
    return frozenset(spelled_out) - _EMPTY_TERMS


def name_weights(tfidf: csr_array, names: list[SubjectName]) -> Floats:
    """Measure how much each paper (rows) uses each name (columns); 0 if it does not."""
    columns = [column for name in names for column in name.columns]
    starts = np.cumsum([0, *(len(name.columns) for name in names[:-1])])
    return np.minimum.reduceat(tfidf[:, columns].toarray(), starts, axis=1)


def name_group(corpus: Corpus, likes: Sequence[Example], taken: Sequence[str]) -> str:
    """Name a group of likes as the papers around it name themselves, or else by its first title."""
    title = f"“{shorten(without_math(likes[0].paper.title), 40)}”"
    return _shared_name(corpus, likes, taken) or title


def _shared_name(corpus: Corpus, likes: Sequence[Example], taken: Sequence[str]) -> str:
    liked = Examples.of(Features(corpus, None), likes).tfidf
    shared = np.ones(len(likes), np.float32) @ liked * corpus.vocabulary.is_content
    rows = best(corpus.tfidf @ shared, _NEIGHBOURS_READ + len(likes))
    used = [distinctive_terms(corpus, tokens.terms(name)) for name in taken]
    if not (names := [name for name in terminology(corpus, rows) if name.meaning not in used]):
        return ""
    in_likes, around = name_weights(liked, names), name_weights(corpus.tfidf[rows], names) > 0
    precision = around.sum(axis=0) / [name.papers + 2 for name in names]
    merit = in_likes.mean(axis=0) * (in_likes > 0).mean(axis=0) * np.sqrt(around.sum(axis=0))
    merit *= precision**0.25 * [name.aptness for name in names]
    if not merit.any():
        return ""
    return as_in_prose(names[merit.argmax()], corpus, corpus.papers.at(rows))
