"""Which papers are worth a look.

Some paper is the best even in a week with nothing on the subject, and all are good in a feed made
for it. So a paper is worth a look if it stands out from the others, or is plainly on the subject.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Floats, Mask, best_among, evenly_spaced
from recommender.papers import Paper
from recommender.ranking.corpus import Corpus
from recommender.ranking.examples import Example, Examples
from recommender.ranking.features import Features
from recommender.ranking.interests import Interest
from recommender.ranking.matching import FEW_WORDS
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject
from recommender.text import spelling, tokens

_REFUSED = -0.5  # what a refusal takes from a paper that is about it, at the least
_ALL_WORDS = 0.99  # as a share, allowing for rounding


def worth_a_look(result: Result) -> dict[Subject, list[int]]:
    """List the rows of each subject's papers that are worth a look, best first.

    A paper that is worth it for several goes under the subject that its card names.
    """
    worthy = {}
    for subject in result.subjects:
        found = _like_the_likes(result, subject)
        if subject.interest and subject.is_author:
            found |= subject.interest.matches
        elif subject.interest:
            written = _Written.of(result, subject, subject.interest)
            found |= _plainly_on(result, written) | _standing_out(result, written)
        worthy[subject] = found & result.listed & (result.text.adjustments > _REFUSED)

    at_home = {subject: own & result.papers_on(subject) for subject, own in worthy.items()}
    taken, rows = np.logical_or.reduce(list(at_home.values())), {}
    for subject, found in worthy.items():
        rows[subject] = _in_order(result, at_home[subject] | (found & ~taken))
        taken = taken | found
    return rows


def worth_a_visit(result: Result) -> list[int]:
    """List the rows that are worth a look and near their subject's best, in the list's order."""
    found, least = np.zeros(len(result.papers), bool), result.config.worth_a_visit
    for subject, rows in worth_a_look(result).items():
        found[rows] |= subject.is_author or result.fit[rows] >= least
        if (interest := subject.interest) and not subject.is_author:
            # Dislikes lower all of a subject's papers, and a weak subject has few worth a look.
            is_near = (
                result.listed & (interest.scores >= least) & (result.text.adjustments > _REFUSED)
            )
            found[rows] |= is_near[rows]
            found |= _in_titles(result.corpus, interest.facet.text, is_near, _ALL_WORDS)
    return list(best_among(result.totals, found, int(found.sum())).tolist())


def nearest(result: Result) -> dict[Subject, list[int]]:
    """List the rows of the papers that match each subject better than the others, best first."""
    found = {}
    for subject in result.subjects:
        is_its = result.papers_on(subject)
        for number, model in enumerate(result.models):
            if subject is next(iter(model.subjects), None):
                is_its |= (result.best_model == number) & ~result.is_on_subject & model.matches
        found[subject] = _in_order(result, is_its & result.listed)
    return found


def _in_order(result: Result, papers: Mask) -> list[int]:
    return list(best_among(result.relevance, papers, int(papers.sum())).tolist())


class _Written(NamedTuple):
    """How the papers answer a written subject."""

    interest: Interest
    scores: Floats  # the best get about the subject's weight
    standard: Floats  # the same in standard deviations above the mean
    cosines: Floats | None  # with its nearest passage, where the model can read that

    @classmethod
    def of(cls, result: Result, subject: Subject, interest: Interest) -> Self:
        model = next(model for model in result.models if subject in model.subjects)
        # Thumbs take over from the text as they add up, so one thumb down hides no subject.
        trust = subject.ratings / (subject.ratings + result.config.near_misses)
        scores = (1 - trust) * interest.scores + trust * model.scores
        standard = (scores - scores.mean()) / (scores.std() or 1)

        keys = {facet.key for facet in (interest.facet, *interest.others)}
        passages = (passage for passage in result.text.passages if passage.facet.key in keys)
        directions = [passage.direction for passage in passages if passage.direction is not None]
        cosines = None
        if directions and result.embeddings:
            cosines = np.max([result.embeddings.cosines(each) for each in directions], axis=0)
        return cls(interest, interest.weight * scores, interest.weight * standard, cosines)


def _standing_out(result: Result, subject: _Written) -> Mask:
    """Find the papers with a high standard score.

    A week with nothing on the subject has such papers too. It shows in that even the best of them
    are far in meaning, and the bar then rises.
    """
    config, interest = result.config, subject.interest
    matching = result.listed & (subject.scores >= interest.weight * config.on_subject)
    if subject.cosines is None:
        found = matching & (subject.standard >= config.standing_out_by_words)
        return _sharing_many_words(result, interest.facet.text, found)
    count = math.ceil(config.leading_share * result.listed.sum())
    cosines = subject.cosines[best_among(subject.standard, matching, count)]
    if cosines.max(initial=0) < config.close_in_meaning:  # a rare word in another sense
        return np.zeros(len(matching), bool)
    shortfall = max(0, config.usual_meaning - float(cosines.mean()))
    return matching & (subject.standard >= config.standing_out + config.quiet_slope * shortfall)


def _sharing_many_words(result: Result, text: str, among: Mask) -> Mask:
    """Find the papers that are close to a long passage. Of a few words, one would be enough."""
    found, rows = np.zeros(len(among), bool), np.flatnonzero(among)
    if len(rows) and len(set(tokens.content_terms(text))) > FEW_WORDS:
        features = Features(result.corpus, None)
        passage = Examples.of(features, [Example(Paper("", abstract=text), None)])
        found[rows] = Examples.at(features, rows).closeness(passage, result.config)[:, 0] >= 1
    return found


def _plainly_on(result: Result, subject: _Written) -> Mask:
    """Find the papers with a subject in their titles, and good ones with its words or meaning."""
    corpus, config, text = result.corpus, result.config, subject.interest.facet.text
    is_good = subject.scores >= config.least_score
    found = np.zeros(len(corpus), bool)
    if subject.cosines is not None:
        found |= is_good & (subject.cosines >= config.plain_meaning)
    shares = [
        _share_of_words(corpus, own) for own in (text, *spelling.variants(text, corpus.usage))
    ]
    found |= is_good & (np.max(shares, axis=0) >= config.most_words)

    least = config.most_words / subject.interest.weight
    return found | _in_titles(corpus, text, result.listed & ~found & (shares[0] >= least), least)


def _in_titles(corpus: Corpus, text: str, among: Mask, least: float) -> Mask:
    """Find the papers whose titles have so large a share of a text's words."""
    found, rows = np.zeros(len(among), bool), np.flatnonzero(among)
    words = _weighed_words(corpus, text)
    titles = (set(tokens.terms(paper.own_title)) for paper in corpus.papers.at(rows))
    found[rows] = [sum(words.get(term, 0) for term in title) >= least for title in titles]
    return found


def _share_of_words(corpus: Corpus, text: str) -> Floats:
    """Measure how much of a text's words each paper has."""
    words = _weighed_words(corpus, text)
    had = (share * (corpus.search({term: 1}) > 0) for term, share in words.items())
    return sum(had, np.zeros(len(corpus), np.float32))


def _weighed_words(corpus: Corpus, text: str) -> dict[str, float]:
    """Share 1 among a text's words. A rare one gets more, and one that no paper has gets most."""
    idfs = {term: corpus.idf(term) for term in tokens.content_terms(text)}
    return {term: idf / (sum(idfs.values()) or 1) for term, idf in idfs.items()}


def _like_the_likes(result: Result, subject: Subject) -> Mask:
    """Find the papers that score near the subject's best, and are close to one of its likes."""
    features, config = result.text.features, result.config
    found = result.listed & result.papers_on(subject) & (result.fit >= config.least_score_by_likes)
    if not (subject.liked and len(rows := np.flatnonzero(found))):
        return np.zeros(len(found), bool)
    likes = Examples.of(features, evenly_spaced(subject.liked, config.likes_sampled))
    papers = Examples.at(features, rows)
    if likes.vectors.any():  # among papers of another field, shared words mislead
        found[rows] = (papers.vectors @ likes.vectors.T).max(axis=1) >= config.same_subject_meaning
    else:
        found[rows] = papers.closeness(likes, config).max(axis=1) >= 1
    return found
