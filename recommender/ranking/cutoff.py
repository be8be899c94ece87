"""Which papers are worth a look.

A score is relative to the best papers at hand, and some paper is the best even in a week with
nothing on the subject. So a paper also needs evidence that does not depend on the others.
"""

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among, evenly_spaced
from recommender.papers import Paper
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Example, Examples
from recommender.ranking.features import Features
from recommender.ranking.matching import FEW_WORDS
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject
from recommender.text import spelling, tokens


def worth_a_look(result: Result) -> dict[Subject, list[int]]:
    """List the rows of each subject's papers that are worth a look, best first."""
    config, found = result.config, {}
    for subject in result.subjects:
        least = config.least_score_by_likes if subject.liked else config.least_score
        is_good = result.fit + result.text.adjustments >= least
        own = result.listed & result.papers_on(subject) & is_good
        rows = best_among(result.relevance, own, int(own.sum()))
        if len(rows) and not subject.is_author:
            rows = rows[_has_evidence(result.text.features, subject, rows, config)]
        found[subject] = rows.tolist()
    return found


def _has_evidence(features: Features, subject: Subject, rows: Ints, config: RankingConfig) -> Mask:
    """Mark the papers that have a subject's words or meaning, or are close to a liked paper."""
    found, examples = np.zeros(len(rows), bool), evenly_spaced(subject.liked, config.likes_sampled)
    vectors = features.vectors(rows)
    if subject.interest:
        text, standing = subject.interest.facet.text, subject.interest.facet.standing
        for wording in (text, *spelling.variants(text, features.corpus.usage)):
            found |= _share_of_words(features, wording, rows) >= config.most_words
        meaning = features.embeddings and features.embeddings.encoder.embed(text)
        if isinstance(meaning, np.ndarray) and meaning.any():
            found |= vectors @ meaning >= config.same_in_meaning
        elif standing != "mentioned" and len(set(tokens.content_terms(text))) > FEW_WORDS:
            # No paper has most of so many words. A mention, which may be small talk, needs them.
            examples.append(Example(Paper("", abstract=text), None))
    if examples:
        like = Examples.of(features, examples)
        if like.vectors.any():  # among papers of another field, shared words mislead
            found |= (vectors @ like.vectors.T).max(axis=1) >= config.same_subject_meaning
        else:
            found |= Examples.at(features, rows).closeness(like, config).max(axis=1) >= 1
    return found


def _share_of_words(features: Features, text: str, rows: Ints) -> Floats:
    """Measure how much of a text's words each paper has.

    A rare word counts for more, and one that no paper has for most.
    """
    corpus = features.corpus
    weights = {term: corpus.idf(term) for term in tokens.content_terms(text)}
    had = sum(weight * (corpus.search({term: 1})[rows] > 0) for term, weight in weights.items())
    return np.asarray(had / (sum(weights.values()) or 1))
