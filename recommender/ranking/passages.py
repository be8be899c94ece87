"""Let the papers say which passages of a text are subjects, and how much each weighs.

"Speculative decoding" has papers that are about it, and that the rest of the text finds too.
"I spent last summer at a chip company" has neither. No rule of grammar has to know that.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.ranking.config import RankingConfig
from recommender.ranking.features import Features, Signal, Weights
from recommender.ranking.matching import Match, keywords
from recommender.ranking.query.facets import Facet
from recommender.text import tokens

_ANY_TOPICALITY = 0.01  # for words that too few papers have to tell
_SATURATED = 6  # brings BM25 to the scale of cosines, for a text that the model reads only in part


@dataclass(eq=False)
class Weighed:
    """A subject: its clearest passage, and then any others that find the same papers."""

    passages: list[Match]
    weight: float  # from 0 to 1
    signal: Signal
    best_papers: set[int]
    is_far: bool  # papers have some of its words, but none is on it

    @property
    def facet(self) -> Facet:
        return self.passages[0].facet


def context(features: Features, passages: Sequence[Match], config: RankingConfig) -> Signal:
    """Score by all that is wanted at once, which tells one sense of "circuits" from another."""
    uses = Counter[int]()
    passages = [p for p in passages if p.facet.standing != "doubted"] or passages
    for passage in passages:
        uses.update(passage.uses)
    signal = Signal.of(keywords(features.corpus, uses, config, is_prose=True), features)
    directions = [
        passage.direction * np.float32(passage.uses.total() * _closeness(passage, config))
        for passage in passages
        if passage.direction is not None
    ]
    if directions:
        meaning = Signal.of(Weights(direction=np.sum(directions, axis=0)), features)
        signal = signal.blended(meaning, config.meaning_share)
    return signal


def in_context(subject: Weighed, whole: Signal, config: RankingConfig) -> Signal:
    """Mix in the whole text. The less evidence a subject has, the more that chooses its papers."""
    if subject.facet.standing == "stated":
        return subject.signal.blended(whole, config.stated_context_share)
    share = config.context_share + (1 - subject.weight) * config.weak_context_share
    return subject.signal.blended(whole, share)


def weigh(
    passages: Sequence[Match], withdrawn: Sequence[Match], whole: Signal, config: RankingConfig
) -> tuple[list[Weighed], list[Weighed]]:
    """Find the subjects, in the order of the text, and the other passages, the likeliest first.

    A passage that finds the papers of a withdrawn subject is neither.
    """
    evidence = {passage: _evidence(passage, whole, config) for passage in passages}
    most = max((e for p, e in evidence.items() if p.facet.standing != "doubted"), default=0) or 1
    # In a few typed lines, a mention beside what was asked for never has full weight.
    is_asked = any(passage.facet.standing in ("stated", "asked") for passage in passages)
    gone = [_alone(passage, 0, config) for passage in withdrawn]
    subjects: list[Weighed] = []
    others: list[Weighed] = []
    for passage in sorted(passages, key=lambda p: (p.facet.standing != "stated", -evidence[p])):
        standing, weight = passage.facet.standing, math.sqrt(evidence[passage] / most)
        least = {"stated": 1, "asked": config.asked_weight}.get(standing, 0)
        highest = config.mentioned_weight if is_asked and passage.facet.line and not least else 1
        own = _alone(passage, min(max(weight, least), highest), config)
        is_clear = weight >= config.least_weight and not own.is_far and standing != "doubted"
        same = next((s for s in (*gone, *subjects) if _are_alike(s, own, config)), None)
        if same and is_clear and standing != "stated" and not passage.facet.is_item:
            same.passages.append(passage)
            same.signal = same.signal.plus(own.signal)
        elif least or (is_clear and len(subjects) < config.most_subjects):
            subjects.append(own)
        else:
            others.append(own)
    others.sort(
        key=lambda other: (
            other.is_far,
            other.facet.standing == "background",
            -_closeness(other.passages[0], config),
        )
    )
    if others and not (subjects or gone):  # the best that there is
        subjects.append(_alone(others.pop(0).passages[0], 1, config))
    return sorted(subjects, key=lambda subject: passages.index(subject.passages[0])), others


def _alone(passage: Match, weight: float, config: RankingConfig) -> Weighed:
    signal = passage.signal.standardised().scaled(weight**2)
    best_papers = set(passage.best_papers(2 * config.feedback_papers).tolist())
    is_far, standing = passage.is_far, passage.facet.standing
    if standing != "stated":  # prose has words that no one paper has all of
        cosine = _cosine(passage, config)
        is_distant = not best_papers or (cosine is not None and cosine < config.close_in_meaning)
        is_far = is_distant and (is_far or standing != "asked")
    return Weighed([passage], weight, signal, best_papers, is_far)


def _are_alike(first: Weighed, second: Weighed, config: RankingConfig) -> bool:
    shared = first.best_papers & second.best_papers
    return len(shared) > config.same_best_papers * len(second.best_papers)


def _evidence(passage: Match, whole: Signal, config: RankingConfig) -> float:
    """Multiply how close its best papers are by how well they score for the whole text."""
    if not len(rows := passage.best_papers(config.feedback_papers)):
        return 0
    agreement = float(whole.scores[rows].mean() - whole.scores.mean())
    prior = config.background_weight if passage.facet.standing == "background" else 1
    return prior * _closeness(passage, config) * max(0, agreement)


def _closeness(passage: Match, config: RankingConfig) -> float:
    """Multiply how topical its words are by how near its best papers come to all of it."""
    corpus, rows = passage.features.corpus, passage.best_papers(config.feedback_papers)
    if not len(rows):
        return 0
    if (cosine := _cosine(passage, config)) is not None:
        nearness = max(0, cosine - config.unrelated_meaning)
    else:  # on the scale of a cosine: a word that no paper has counts against it most
        terms = dict.fromkeys(tokens.content_terms(passage.facet.text), 1)
        length = math.hypot(*map(corpus.idf, terms)) or 1
        nearness = float(corpus.search(terms)[rows].mean()) / length / _SATURATED
    topicality = max(map(corpus.usage.topicality, passage.uses), default=0)
    return math.sqrt(_ANY_TOPICALITY + topicality) * nearness


def _cosine(passage: Match, config: RankingConfig) -> float | None:
    if passage.direction is None or not len(rows := passage.best_papers(config.feedback_papers)):
        return None
    return float((passage.features.vectors(rows) @ passage.direction).mean())
