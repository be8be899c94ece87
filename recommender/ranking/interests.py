"""Score every paper by the interest text alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.examples import Example
from recommender.ranking.features import Embeddings, Features, Signal, Weights
from recommender.ranking.matching import (
    SMALL_COLLECTION,
    Match,
    Muted,
    aboutness,
    expanded,
    filtered_by,
    match_passage,
    papers_with,
)
from recommender.ranking.passages import Weighed, context, in_context, weigh
from recommender.ranking.query import keyphrases
from recommender.ranking.query.facets import Facet, Query, wanted_terms
from recommender.sparse import stack


@dataclass(frozen=True, eq=False)
class Interest:
    """The written part of a subject, with every paper's score for it. The best get about 1."""

    facet: Facet
    # "RL for chemistry" has one for each side, and a paper gets the lower score. Most have one.
    signals: list[Signal]
    scores: Floats
    matches: Mask
    is_far: bool = False  # papers have some of its words, but none is on it
    weight: float = 1  # how much evidence there is that it is wanted
    others: tuple[Facet, ...] = ()  # passages that find the same papers, and so are part of it

    def weights_at(self, row: int) -> Weights:
        """Give the weights that make this paper's score."""
        return min(self.signals, key=lambda signal: signal.scores[row]).weights


@dataclass(frozen=True, eq=False)
class TextScores:
    features: Features
    query: Query  # as it was weighed: only the passages that are subjects are among its facets
    passages: list[Match]
    interests: list[Interest]  # those that match some paper
    named: dict[Facet, Floats]  # what each author and each refusal adds to a paper, or takes
    kept_out: dict[Facet, Mask]  # the papers that each filter and each +/- word rules out
    muted: Ints  # columns
    config: RankingConfig

    @cached_property
    def adjustments(self) -> Floats:
        return sum(self.named.values(), np.zeros(len(self.features.corpus), np.float32))

    @cached_property
    def allowed(self) -> Mask:
        allowed = np.ones(len(self.adjustments), bool)
        for papers in self.kept_out.values():
            allowed &= ~papers
        return allowed


def score_text(
    corpus: Corpus, embeddings: Embeddings | None, query: Query, config: RankingConfig
) -> TextScores:
    """Weigh the passages of a text, and score every paper for each subject among them."""
    features = Features(corpus, embeddings)
    muted = Muted(query.muted, corpus.vocabulary.mentioning(query.muted))

    passages = [
        match_passage(features, subject, muted, config, query.siblings(subject))
        for subject in query.subjects
        if not subject.is_author
    ]
    withdrawn = [match_passage(features, facet, muted, config) for facet in query.withdrawn]
    whole = context(features, passages, config)
    subjects, others = weigh(passages, withdrawn, whole, config)
    renamed = _renamed([subject.facet for subject in subjects], corpus)
    # The items of one typed line have each other as siblings, and no further context.
    wanted = (passage.facet for passage in passages if passage.facet.standing != "doubted")
    has_context = len({facet.line if facet.is_typed else facet for facet in wanted}) > 1
    interests = []
    for subject in subjects:
        signal = in_context(subject, whole, config) if has_context else subject.signal
        if interest := _interest(subject, signal, muted, config):
            interests.append(replace(interest, facet=renamed[interest.facet]))
    # A subject that no paper is on would fill its share with whatever has one of its words.
    interests = [interest for interest in interests if not interest.is_far] or interests

    named = _named(corpus, query)
    nothing = Signal.of(Weights(), features)
    authors = (facet for facet in query.subjects if facet.is_author)
    interests += [
        Interest(author, [nothing], nothing.scores, named[author] > 0) for author in authors
    ]
    kept_out = {facet: papers_with(corpus, facet) for facet in query.of_kind("excluded")}
    kept_out |= {facet: ~papers_with(corpus, facet) for facet in query.of_kind("required")}
    kept_out |= filtered_by(corpus.papers, query.constraints)

    unchosen = {passage.facet for passage in passages} - renamed.keys()
    set_aside = (replace(o.facet, standing="aside") if o.is_far else o.facet for o in others)
    weighed = replace(
        query,
        facets=tuple(renamed.get(f, f) for f in query.facets if f not in unchosen),
        left_out=(*set_aside, *query.left_out),
    )
    return TextScores(
        features, weighed, passages, interests, named, kept_out, muted.columns, config
    )


def _renamed(subjects: list[Facet], corpus: Corpus) -> dict[Facet, Facet]:
    """Give each a name that no earlier one has."""
    renamed, taken = {}, set[str]()
    for subject in subjects:
        renamed[subject] = subject
        if subject.name.lower() in taken:
            other = keyphrases.name(subject.text, corpus, taken=taken)
            renamed[subject] = replace(subject, keyphrase=other)
        taken.add(renamed[subject].name.lower())
    return renamed


def _interest(
    subject: Weighed, signal: Signal, muted: Muted, config: RankingConfig
) -> Interest | None:
    """Widen a subject by its best papers, and scale it to them. None if no paper matches."""
    first, *others = subject.passages
    matches = np.logical_or.reduce([passage.matches for passage in subject.passages])
    if not matches.any():
        return None
    crossed = first.facet.sides if len(matches) >= SMALL_COLLECTION else []
    sides = [match_passage(first.features, side, muted, config) for side in crossed]
    if not (sides and all(side.matches.any() for side in sides)):
        sides = [replace(first, signal=signal, matches=matches)]
    signals = [_to_best([expanded(side, muted, config)], side.matches, config)[0] for side in sides]
    signals = _to_best(signals, matches, config)
    scores = _lowest(signals)
    matches |= scores >= config.on_subject
    joined = tuple(other.facet for other in others)
    return Interest(first.facet, signals, scores, matches, subject.is_far, subject.weight, joined)


def _to_best(signals: list[Signal], matches: Mask, config: RankingConfig) -> list[Signal]:
    """Scale them alike, so that the best papers get 1 by the lowest of them."""
    scores = _lowest(signals)
    top = float(scores[best_among(scores, matches, config.feedback_papers)].mean())
    return [signal.scaled(1 / top) for signal in signals] if top > 1e-6 else signals


def _lowest(signals: list[Signal]) -> Floats:
    return np.asarray(np.min([signal.scores for signal in signals], axis=0))


def _named(corpus: Corpus, query: Query) -> dict[Facet, Floats]:
    """Add 1 to a wanted author's papers, and take up to 1 from those that are refused."""
    wanted = wanted_terms(query.subjects)
    named: dict[Facet, Floats] = {}
    for facet in (*query.subjects, *query.of_kind("refusal")):
        if facet.is_author:
            named[facet] = papers_with(corpus, facet) * np.float32(
                1 if facet.kind == "subject" else -1
            )
        elif facet.kind == "refusal":
            named[facet] = -aboutness(corpus, facet.text, wanted)
    return named


def interest_scores(
    features: Features, interests: Sequence[Interest], rated: Sequence[Example]
) -> Floats:
    """Score papers (columns) by each interest (rows). They may be from outside the corpus."""
    rows = [row or 0 for _, row in rated]
    fits = np.array([interest.scores[rows] for interest in interests])
    if outside := [place for place, (_, row) in enumerate(rated) if row is None]:
        papers = [rated[place].paper for place in outside]
        terms, vectors = features.of_papers(papers, [None] * len(papers))
        width = len(features.corpus.vocabulary)
        bm25 = stack([(own.columns, own.bm25) for own in terms], width)
        tfidf = stack([(own.columns, own.tfidf) for own in terms], width)

        def scores(weights: Weights) -> Floats:
            found = bm25[:, list(weights.bm25)] @ np.array(list(weights.bm25.values()))
            found += weights.meaning_parts(vectors, features.centre)
            return np.asarray(found if weights.tfidf is None else found + tfidf @ weights.tfidf)

        for own, interest in zip(fits, interests, strict=True):
            own[outside] = np.min([scores(signal.weights) for signal in interest.signals], axis=0)
    return fits
