"""Score every paper by the interest text alone."""

from collections import Counter
from dataclasses import dataclass
from functools import reduce

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best, best_among
from recommender.ranking import bm25, tfidf
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query import Query, without
from recommender.ranking.semantic import Embeddings
from recommender.ranking.weights import Features, Weights
from recommender.text import tokens
from recommender.text.languages import language, without_function_words

Signal = tuple[Weights, Floats]  # with the scores that they give


@dataclass(frozen=True, eq=False)
class Interest:
    """One interest's view of the corpus. Its best papers score about 1."""

    text: str
    weights: Weights
    scores: Floats
    matches: Mask


@dataclass(frozen=True, eq=False)
class TextScores:
    interests: list[Interest]  # those that match some paper
    unwanted: Weights
    scores: Floats  # under the best-fitting interest, less what is unwanted
    allowed: Mask  # by required and excluded words
    muted: Ints  # columns


def score_text(
    corpus: Corpus, embeddings: Embeddings | None, query: Query, config: RankingConfig
) -> TextScores:
    muted = corpus.vocabulary.mentioning(query.muted)
    interests = []
    for text in query.interests:
        foreign = foreign_language(corpus, text)
        plain = without(without_function_words(text, foreign), query.muted)
        features = Features(corpus, None if foreign else embeddings)
        if interest := _score_interest(features, text, plain, muted, config):
            interests.append(interest)

    wanted = ". ".join(query.interests)
    unwanted = sum((_against(corpus, text, wanted, muted) for text in query.unwanted), Weights())
    scores = corpus.bm25_scores(unwanted.bm25)
    if interests:
        scores += reduce(np.maximum, (interest.scores for interest in interests))

    allowed = np.ones(len(corpus), bool)
    for words in query.required:
        allowed &= _containing(corpus, words)
    for words in query.excluded:
        allowed &= ~_containing(corpus, words)
    return TextScores(interests, unwanted, scores, allowed, muted)


def foreign_language(corpus: Corpus, text: str) -> str:
    found = language(text)
    return found if found and found not in corpus.languages else ""


def _score_interest(
    features: Features, name: str, text: str, muted: Ints, config: RankingConfig
) -> Interest | None:
    """None if no paper matches."""
    corpus, embeddings = features.corpus, features.embeddings
    uses = _searchable(corpus, text, muted)
    if config.keywords == "tfidf":
        keywords = Weights(tfidf=tfidf.query_vector(uses, corpus.tfidf_statistics))
    else:
        keywords = Weights(bm25.query_weights(uses, corpus.vocabulary, config.phrase_share))
    weights, scores = keywords, keywords.scores(features)
    matches = scores > 0

    # Gibberish has an embedding too, and some paper is always nearest to it.
    is_readable = embeddings and (uses or embeddings.encoder.knows(text))
    if embeddings and is_readable and (direction := embeddings.encoder.embed(text)).any():
        meaning = _signal(Weights(direction=direction), features)
        matches |= meaning[1] + embeddings.centre @ direction >= config.close_in_meaning
        weights, scores = _blend((weights, scores), meaning, config.meaning_share)
    else:
        features = Features(corpus, None)
    if not matches.any():
        return None

    if config.pseudo_relevance_share:
        scale = 1 / _spread(scores)
        lent = _pseudo_relevance(features, scores * scale, matches, muted, config)
        weights, scores = _blend((weights, scores), lent, config.pseudo_relevance_share)
    top = float(scores[best_among(scores, matches, config.leaders)].mean())
    scale = 1 / top if top > 1e-6 else 1.0
    scores = scores * np.float32(scale)
    return Interest(name, weights * scale, scores, matches | (scores >= config.on_subject))


def _pseudo_relevance(
    features: Features, scores: Floats, matches: Mask, muted: Ints, config: RankingConfig
) -> Signal:
    """The best few papers count as relevant, and lend the query their terms and meaning."""
    corpus, leaders = features.corpus, best_among(scores, matches, config.leaders)
    trust = np.exp(scores[leaders] - scores[leaders[0]])
    rows = corpus.bm25[leaders]
    columns = np.setdiff1d(rows.indices, muted)
    # A word that only its leader has lifts no other paper, and would be named as a reason.
    columns = columns[corpus.vocabulary.is_keyword[columns] & (corpus.frequencies[columns] > 1)]
    lent = (trust @ rows)[columns]
    strongest = best(lent, config.expansion_terms)
    terms = dict(zip(columns[strongest].tolist(), lent[strongest].tolist(), strict=True))
    by_terms = _signal(Weights(terms), features)
    if not features.embeddings:
        return by_terms
    by_meaning = _signal(Weights(direction=trust @ features.vectors(leaders)), features)
    return _blend(by_terms, by_meaning, config.meaning_share)


def _signal(weights: Weights, features: Features) -> Signal:
    return weights, weights.scores(features)


def _blend(first: Signal, second: Signal, second_share: float) -> Signal:
    """Their sum, with each scaled to its share of the spread."""
    a, b = (1 - second_share) / _spread(first[1]), second_share / _spread(second[1])
    return first[0] * a + second[0] * b, first[1] * np.float32(a) + second[1] * np.float32(b)


def _spread(scores: Floats) -> float:
    """The standard deviation, made safe to divide by."""
    return float(scores.std()) or float(np.abs(scores).max()) or 1.0


def _against(corpus: Corpus, unwanted: str, wanted: str, muted: Ints) -> Weights:
    """Weights that take 1 from the paper most about an unwanted subject, and add to none."""
    uses = _searchable(corpus, unwanted, muted)
    # "language models, not diffusion models" has nothing against "models".
    asked_for = _searchable(corpus, wanted, muted)
    weights: dict[int, float] = {c: n for c, n in uses.items() if c not in asked_for} or {**uses}
    return Weights(weights) * (-1 / (float(corpus.bm25_scores(weights).max(initial=0)) or 1))


def _searchable(corpus: Corpus, text: str, muted: Ints) -> Counter[int]:
    """How often the text has each column that can match."""
    columns = corpus.vocabulary.columns(tokens.terms(text))
    return Counter(columns[(corpus.frequencies[columns] > 0) & ~np.isin(columns, muted)].tolist())


def _containing(corpus: Corpus, words: str) -> Mask:
    terms = [term for term in tokens.terms(words) if term != tokens.BREAK]
    found = np.ones(len(corpus), bool)
    for term in set(terms) - tokens.STOP_WORDS:
        found &= corpus.search({term: 1}) > 0
    if len(terms) != 1 or terms[0] in tokens.STOP_WORDS:
        phrase, rows = f" {' '.join(terms)} ", np.flatnonzero(found)
        papers = corpus.papers.at(rows)
        found[rows] = [phrase in f" {' '.join(tokens.terms(paper.text))} " for paper in papers]
    return found
