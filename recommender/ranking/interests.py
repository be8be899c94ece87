"""Score every paper by the interest text alone."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best, best_among, row
from recommender.ranking import bm25, tfidf
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.facets import Facet, Query
from recommender.ranking.query.muting import without
from recommender.ranking.semantic import Embeddings
from recommender.ranking.weights import Features, Weights
from recommender.text import spelling, tokens
from recommender.text.languages import language, without_function_words

Signal = tuple[Weights, Floats]  # with the scores that they give

FEW_WORDS = 5


@dataclass(frozen=True, eq=False)
class Interest:
    """One subject's view of the corpus. Its best papers score about 1."""

    facet: Facet
    weights: Weights
    scores: Floats
    matches: Mask
    is_far: bool = False  # papers have some of its words, but none is on it


@dataclass(frozen=True, eq=False)
class TextScores:
    features: Features
    interests: list[Interest]  # those that match some paper
    unwanted: Weights
    authors: dict[str, Floats]  # what each name adds to a paper, or takes from it
    adjustments: Floats  # for authors and for what is unwanted
    kept_out: dict[Facet, Mask]  # the papers that each excluded or required word rules out
    muted: Ints  # columns

    @cached_property
    def allowed(self) -> Mask:
        allowed = np.ones(len(self.adjustments), bool)
        for papers in self.kept_out.values():
            allowed &= ~papers
        return allowed

    @cached_property
    def remember(self) -> Callable[..., Any]:
        """As a corpus's. A thumb changes one subject, and the others need not be refined again."""
        kept = 2 * len(self.interests) + 16
        return lru_cache(kept)(lambda function, *arguments: function(self, *arguments))


def score_text(
    corpus: Corpus, embeddings: Embeddings | None, query: Query, config: RankingConfig
) -> TextScores:
    muted = corpus.vocabulary.mentioning(query.muted)
    interests = []
    for subject in (subject for subject in query.subjects if not subject.is_author):
        foreign = foreign_language(corpus, subject.text)
        plain = without(without_function_words(subject.text, foreign), query.muted)
        features = Features(corpus, None if foreign else embeddings)
        if interest := _score_interest(features, subject, plain, muted, config):
            interests.append(interest)
    # A subject that no paper is on would fill its share with whatever has one of its words.
    interests = [interest for interest in interests if not interest.is_far] or interests

    wanted, refusals = ". ".join(s.text for s in query.subjects), query.of_kind("refusal")
    against = (_against(corpus, r.text, wanted, muted) for r in refusals if not r.is_author)
    unwanted = sum(against, Weights())
    nothing = np.zeros(len(corpus), np.float32)
    authors: dict[str, Floats] = {}
    for author in (facet for facet in (*query.subjects, *refusals) if facet.is_author):
        is_theirs = having(corpus, author)
        authors[author.text] = is_theirs * np.float32(1 if author.kind == "subject" else -1)
        if author.kind == "subject":
            interests.append(Interest(author, Weights(), nothing, is_theirs))
    adjustments = sum(authors.values(), corpus.bm25_scores(unwanted.bm25))

    kept_out = {facet: having(corpus, facet) for facet in query.of_kind("excluded")}
    kept_out |= {facet: ~having(corpus, facet) for facet in query.of_kind("required")}
    features = Features(corpus, embeddings)
    return TextScores(features, interests, unwanted, authors, adjustments, kept_out, muted)


def foreign_language(corpus: Corpus, text: str) -> str:
    found = language(text)
    return found if found and found not in corpus.languages else ""


def _score_interest(
    features: Features, facet: Facet, text: str, muted: Ints, config: RankingConfig
) -> Interest | None:
    """None if no paper matches."""
    corpus, embeddings = features.corpus, features.embeddings
    uses = _searchable(corpus, text, muted)
    weights, scores = _signal(_keywords(corpus, uses, config), features)
    matches, is_far = scores > 0, not _has_most_words(corpus, text)
    if facet.siblings:  # in "diffusion, sampling", the sampling of diffusion models comes first
        others = _searchable(corpus, ", ".join(facet.siblings), muted)
        hint = _keywords(corpus, others, config) * (config.siblings_share / len(facet.siblings))
        weights, scores = weights + hint, scores + hint.scores(features)

    # Gibberish has an embedding too, and some paper is always nearest to it.
    is_readable = embeddings and (uses or embeddings.encoder.knows(text))
    if embeddings and is_readable and (direction := embeddings.encoder.embed(text)).any():
        meaning = _signal(Weights(direction=direction), features)
        cosines = meaning[1] + embeddings.centre @ direction
        matches |= cosines >= config.close_in_meaning
        is_far &= bool(cosines.max(initial=0) < config.same_in_meaning)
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
    return Interest(facet, weights * scale, scores, matches | (scores >= config.on_subject), is_far)


def _keywords(corpus: Corpus, uses: Counter[int], config: RankingConfig) -> Weights:
    if config.keywords == "tfidf":
        return Weights(tfidf=tfidf.query_vector(uses, corpus.tfidf_statistics))
    return Weights(bm25.query_weights(uses, corpus.vocabulary, config.phrase_share))


def _has_most_words(corpus: Corpus, text: str) -> bool:
    """Whether one paper has more than half of a few words."""
    if len(terms := set(tokens.content_terms(text))) > FEW_WORDS:
        return True
    columns = [column for column in map(corpus.vocabulary.column, terms) if column]
    rows = [row(corpus.postings, column)[0] for column in columns]
    return bool(rows) and np.bincount(np.concatenate(rows)).max(initial=0) > len(terms) / 2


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
    if not len(scores):  # a feed may begin with a quiet week
        return 1.0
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
    spellings = ", ".join([text, *spelling.variants(text, corpus.usage)])
    columns = corpus.vocabulary.columns(tokens.terms(spellings))
    return Counter(columns[(corpus.frequencies[columns] > 0) & ~np.isin(columns, muted)].tolist())


def having(corpus: Corpus, facet: Facet) -> Mask:
    """The papers by its author, or with its words in any spelling."""
    if facet.is_author:
        return np.isin(np.arange(len(corpus)), corpus.papers.by_author(facet.text))
    found = _containing(corpus, facet.text)
    if " " not in facet.text:
        for variant in spelling.variants(facet.text, corpus.usage):
            found |= _containing(corpus, variant)
    return found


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
