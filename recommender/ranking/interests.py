"""Score a collection by interest text alone."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from recommender.ranking import tokens
from recommender.ranking.arrays import Floats, Ints, Mask, best, row, spread
from recommender.ranking.index import Index
from recommender.ranking.meaning import Meaning
from recommender.ranking.weights import Weights

Method = Literal["best", "bm25", "tfidf"]

# Tuned on the three interest sets, as docs/figures.md describes.
PHRASE_WEIGHT = 0.5  # over the number of words in the text
MEANING_SHARE = 0.6
ECHO_SHARE = 0.45
ECHO_MEANING_SHARE = 0.6
ECHO_PAPERS = 5
ECHO_TERMS = 100

CLOSE_IN_MEANING = 0.3  # a cosine; off-topic text stays below it
CLOSE_TO_THE_BEST = 0.25  # a share of the best score
ON_SUBJECT = 0.3  # the least such share; a broad subject needs more


@dataclass(frozen=True, eq=False)
class Interest:
    """One interest's view of the collection. Its best papers score about 1."""

    text: str
    weights: Weights
    scores: Floats
    matches: Mask

    @cached_property
    def bar(self) -> float:
        """The score from which a paper counts as being on this subject."""
        return max(ON_SUBJECT, min(0.5, float(self.scores.mean()) + spread(self.scores)))


def score_interest(
    index: Index, meaning: Meaning | None, text: str, method: Method, muted: Ints
) -> Interest | None:
    """None if no paper matches."""
    query = _columns_asked_for(index, text, muted)
    keywords = _as_weights(index, query, method)
    parts = [(keywords, keywords.scores(index, None), 1 - MEANING_SHARE)]
    matches = parts[0][1] > 0
    # Gibberish has an embedding too, and some paper is always nearest to it.
    if meaning and (query or meaning.knows(text)) and (direction := meaning.embed(text)).any():
        matches |= meaning.cosines(direction) >= CLOSE_IN_MEANING
        parts.append((Weights(direction=direction), meaning.scores(direction), MEANING_SHARE))
    else:
        meaning = None
    if not matches.any():
        return None
    weights, scores = _blend(parts) if meaning or method == "best" else parts[0][:2]
    if method == "best":
        echo = _echo(index, meaning, np.where(matches, scores, -np.inf), muted)
        weights, scores = _blend([(weights, scores, 1 - ECHO_SHARE), (*echo, ECHO_SHARE)])
    top = float(np.sort(scores[matches])[-5:].mean())
    scale = 1 / top if top > 1e-6 else 1.0
    scores = scores * np.float32(scale)
    return Interest(text, weights * scale, scores, matches | (scores >= CLOSE_TO_THE_BEST))


def score_unwanted(index: Index, unwanted: str, wanted: str, muted: Ints) -> Weights:
    """Weights that take 1 from the paper most about an unwanted subject, and add to none."""
    query = _columns_asked_for(index, unwanted, muted)
    # "language models, not diffusion models" has nothing against "models".
    asked_for = _columns_asked_for(index, wanted, muted)
    query = {column: uses for column, uses in query.items() if column not in asked_for} or query
    return Weights(query) * (-1 / (float(index.bm25_scores(query).max(initial=0)) or 1))


def _columns_asked_for(index: Index, text: str, muted: Ints) -> dict[int, float]:
    """How often the text has each column that can match."""
    uses = Counter(index.vocabulary.columns(tokens.terms(text)).tolist())
    silenced = set(muted.tolist())
    return {c: n for c, n in uses.items() if index.papers_having[c] and c not in silenced}


def _as_weights(index: Index, query: dict[int, float], method: Method) -> Weights:
    if method == "tfidf":
        weights, columns = np.zeros(len(index.vocabulary), np.float32), list(query)
        weights[columns] = (1 + np.log(list(query.values()))) * index.idf[columns]
        return Weights(tfidf=weights)
    # Two words typed together are a phrase; in a page of prose, most neighbours are chance.
    single = len(index.vocabulary.terms)
    phrase = PHRASE_WEIGHT / max(2, sum(uses for c, uses in query.items() if c < single))
    return Weights({c: uses * (1 if c < single else phrase) for c, uses in query.items()})


def _blend(parts: list[tuple[Weights, Floats, float]]) -> tuple[Weights, Floats]:
    """Add signals up, each scaled to its share of the spread; the sum has a spread of 1."""
    factors = [share / spread(scores) for _, scores, share in parts]
    total = np.sum([s * np.float32(f) for (_, s, _), f in zip(parts, factors, strict=True)], axis=0)
    weights = sum((w * f for (w, _, _), f in zip(parts, factors, strict=True)), Weights())
    scale = 1 / spread(total)
    return weights * scale, total * np.float32(scale)


def _echo(
    index: Index, meaning: Meaning | None, scores: Floats, muted: Ints
) -> tuple[Weights, Floats]:
    """Pseudo-relevance feedback: the best few papers lend the text their words and meaning."""
    leaders = best(scores, ECHO_PAPERS)
    leaders = leaders[np.isfinite(scores[leaders])]
    trust = np.exp(scores[leaders] - scores[leaders[0]])
    lent: dict[int, float] = {}
    for leader, share in zip(leaders.tolist(), trust.tolist(), strict=True):
        columns = row(index.tfidf, leader)[0]
        columns = columns[(columns < len(index.vocabulary.terms)) & ~np.isin(columns, muted)]
        columns = columns[index.papers_having[columns] > 1]  # the leader's own words lift no other
        for column, value in zip(columns.tolist(), index.bm25_values(leader, columns), strict=True):
            lent[column] = lent.get(column, 0) + share * float(value)
    strongest = sorted(lent, key=lent.__getitem__, reverse=True)[:ECHO_TERMS]
    words = Weights({column: lent[column] for column in strongest if lent[column]})
    parts = [(words, words.scores(index, None), 1 - ECHO_MEANING_SHARE)]
    if meaning:
        direction = trust @ meaning.vectors[leaders]
        parts.append((Weights(direction=direction), meaning.scores(direction), ECHO_MEANING_SHARE))
    return _blend(parts)
