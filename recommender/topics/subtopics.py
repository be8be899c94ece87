"""What lies within one subject: the names that its papers use, and other papers seldom do."""

from dataclasses import dataclass

import numpy as np

from recommender.arrays import Ints
from recommender.ranking.corpus import Corpus
from recommender.ranking.naming import (
    SubjectName,
    as_in_prose,
    distinctive_terms,
    name_weights,
)
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject
from recommender.text import tokens

_CORE = 0.4  # of the best papers' score
_MOST = 10
_LEAST_PAPERS = 3
_NARROW = 60  # papers. A name that more have must not be commoner than the subject itself
_COMMONER = 3  # times as common within the subject as in the whole collection, at least


@dataclass(frozen=True, eq=False)
class Subtopic:
    name: str
    rows: Ints


def core_of(result: Result, subject: Subject) -> Ints:
    """Find the papers that are clearly on a subject, and those rated under it."""
    if interest := subject.interest:  # by its text, so that thumbs move no bar
        is_core = interest.matches & (interest.facet.is_author | (interest.scores >= _CORE))
    else:
        is_core = result.papers_on(subject) & (result.relevance >= _CORE)
    is_core &= result.text.allowed
    rated = (thumb.example.row for thumb in subject.thumbs if not thumb.is_stray)
    is_core[[row for row in rated if row is not None]] = True
    return np.flatnonzero(is_core)


def subtopics(
    corpus: Corpus, terminology: list[SubjectName], rows: Ints, subject: str
) -> list[Subtopic]:
    """Divide a subject's papers into subtopics, the largest first. No two share a paper."""
    own = distinctive_terms(corpus, tokens.terms(subject))
    narrower = (n for n in terminology if n.papers <= max(len(rows), _NARROW))
    names = [name for name in narrower if not name.meaning <= own]
    if not (names and len(rows)):
        return []
    used = name_weights(corpus.tfidf[rows], names)
    uses = used > 0
    inside = uses.sum(axis=0)
    precision = inside / np.array([name.papers + 2 for name in names])
    merit = np.sqrt(precision * [name.aptness for name in names])
    least_precision = min(_COMMONER * len(rows) / len(corpus), 1 / 2)
    merit[(precision < least_precision) | (inside > len(rows) / 2)] = 0

    chosen: list[int] = []
    left = np.ones(len(rows), bool)
    while len(chosen) < _MOST:
        new = uses[left].sum(axis=0)
        gain = np.where(new >= np.maximum(_LEAST_PAPERS, inside / 3), new * merit, 0)
        if not gain.any():
            break
        chosen.append(best := int(gain.argmax()))
        left &= ~uses[:, best]
        merit[[_are_alike(name, names[best], own) for name in names]] = 0
    most_used = np.where(left, -1, used[:, chosen].argmax(axis=1) if chosen else -1)
    found = []
    for place, name in enumerate(chosen):
        if len(members := rows[most_used == place]) > 1:
            found.append(
                Subtopic(as_in_prose(names[name], corpus, corpus.papers.at(members)), members)
            )
    return sorted(found, key=lambda subtopic: -len(subtopic.rows))


def _are_alike(first: SubjectName, second: SubjectName, subject: frozenset[str]) -> bool:
    one, other = first.meaning - subject, second.meaning - subject
    return one <= other or other <= one
