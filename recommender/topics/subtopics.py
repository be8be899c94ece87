"""Divide one subject's papers into groups, each under a name that is true of most of them.

The names come first. A name is good if the papers that use it are alike in other ways too, and the
papers that use none then join the group that they are most like.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best, best_among
from recommender.ranking.features import Features
from recommender.ranking.naming import SubjectName, distinctive_terms
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject
from recommender.text import tokens
from recommender.topics.names import Candidates

TYPICAL = 2  # papers that stand for a group
_LEAST, _MOST = 3, 10  # groups
_COVERED = 0.85  # of the subject's papers, at least
_CORE = 0.4  # of the best papers' score
_FEWEST, _MOST_PAPERS = 30, 2000  # of a subject
_SPECIFICITY = 0.15  # how much it counts that papers outside the subject seldom use a name
_ANY_NAME = 0.1  # what it is worth that a paper has a name at all, beside its likeness of up to 1
_PULL = 0.7  # of a group on its papers on the map, beside 1 for their likeness

Groups = dict[tuple[int, ...], Mask]  # each one's papers, by the numbers of its names


@dataclass(frozen=True, eq=False)
class Subtopic:
    name: str
    rows: Ints  # in a subject's groups, the most typical first


def papers_on(result: Result, subjects: Sequence[Subject], allowed: Mask) -> Ints:
    """Find the `allowed` papers that are clearly on any of some subjects.

    Without subjects, they are all that a filter leaves, as for "position papers".
    """
    if not (subjects or allowed.all()):
        return np.flatnonzero(allowed & ~result.retracted)[:_MOST_PAPERS]
    cores = (
        _core(result, subject, allowed)[: _MOST_PAPERS // len(subjects)] for subject in subjects
    )
    return np.unique(np.concatenate([np.zeros(0, int), *cores]))


def _core(result: Result, subject: Subject, allowed: Mask) -> Ints:
    if interest := subject.interest:  # by its text, so that thumbs move no paper in or out
        scores, is_on = interest.scores + interest.facet.is_author, interest.matches
    else:
        scores, is_on = result.relevance, result.papers_on(subject)
    is_on = is_on & allowed & ~result.retracted & (scores >= result.config.on_subject)
    count = max(int((is_on & (scores >= _CORE)).sum()), _FEWEST)
    return best_among(scores, is_on, count)


def subtopics(
    features: Features, terminology: list[SubjectName], rows: Ints, subject: str
) -> list[Subtopic]:
    """Divide a subject's papers into three to ten groups, the largest first; none if too few."""
    if len(rows) < 2 * _LEAST:
        return []
    candidates = Candidates.among(features.corpus, terminology, rows)
    said = distinctive_terms(features.corpus, tokens.terms(subject))
    likeness = _likeness(features, rows)
    groups = _paired(_named_groups(candidates, likeness, said), likeness)
    if len(groups) < 2:
        return []
    found = []
    for names, members in _with_nameless(groups, likeness).items():
        own = np.flatnonzero(members)
        # Those that have the name are the first to stand for it.
        typical = likeness[np.ix_(own, own)].mean(axis=1) + groups[names][own]
        name = " · ".join(map(candidates.spelled, names))
        found.append(Subtopic(name, rows[own[best(typical, len(own))]]))
    return sorted(found, key=lambda subtopic: -len(subtopic.rows))


def places(features: Features, rows: Ints, groups: Sequence[Subtopic]) -> Floats:
    """Lay a subject's papers out by themselves: on the collection's map most share one spot."""
    from recommender.topics.clusters import lay_out  # slow to load

    likeness = _likeness(features, rows) + np.eye(len(rows)) / 2
    likeness /= np.linalg.norm(likeness, axis=1, keepdims=True)
    return lay_out(np.column_stack([likeness, *(np.isin(rows, g.rows) * _PULL for g in groups)]))


def _likeness(features: Features, rows: Ints) -> Floats:
    """Measure how alike each two papers are, in what sets them apart within the subject."""

    def centred(products: Floats) -> Floats:
        means = products.mean(axis=0)
        products = products - means - means[:, None] + means.mean()
        lengths = np.sqrt(np.maximum(np.diag(products), 1e-9))
        return np.asarray(products / lengths / lengths[:, None])

    words, vectors = features.corpus.tfidf[rows], features.vectors(rows)
    likeness = centred((words @ words.T).toarray())
    if features.embeddings:
        likeness = (likeness + centred(vectors @ vectors.T)) / 2
    np.fill_diagonal(likeness, 0)
    return likeness


def _named_groups(candidates: Candidates, likeness: Floats, own: frozenset[str]) -> Groups:
    """Choose names one by one, each for how much better it fits its papers than those before."""
    weights, uses, papers = candidates.weights, candidates.uses, len(likeness)
    to_others = likeness @ weights / np.maximum(weights.sum(axis=0) - weights, 1e-9)
    is_narrower = np.array([not name.meaning <= own for name in candidates.names], bool)
    is_narrower &= uses.sum(axis=0) > 1
    fit = uses * is_narrower * np.maximum(to_others + _ANY_NAME, 0) * candidates.aptness
    precision = candidates.mentions / [name.papers + 2 for name in candidates.names]
    fit *= precision**_SPECIFICITY
    # A name that most of the papers have is a last resort, and one that few others have, such as
    # "SAEs" for sparse autoencoders, the very last.
    lateness = (candidates.mentions > papers / 2) * (1 + (precision > 1 / 2))
    wanted = min(max(int(papers**0.5), _LEAST), _MOST)
    chosen: dict[int, Floats] = {}
    so_far = np.zeros(papers)
    while len(chosen) < 2 * _MOST and (len(chosen) < wanted or (so_far > 0).mean() < _COVERED):
        # Once there are names enough, a further one is only for the papers that lack any.
        is_open = np.ones(papers, bool) if len(chosen) < wanted else so_far == 0
        gains = np.maximum(fit - so_far[:, None], 0) * is_open[:, None]
        gain = gains.sum(axis=0) * ((gains > 0).sum(axis=0) > 1)
        if not gain.any():
            break
        name = int((gain * (lateness == lateness[gain > 0].min())).argmax())
        chosen[name] = fit[:, name] * is_open
        so_far = np.maximum(so_far, chosen[name])
        fit[:, candidates.like(name, own)] = 0
    groups = {(name,): (own_fit == so_far) & (so_far > 0) for name, own_fit in chosen.items()}
    return {names: members for names, members in groups.items() if members.sum() > 1}


def _paired(groups: Groups, likeness: Floats) -> Groups:
    """Join the smallest groups with the most alike, two by two, until they are few enough."""
    groups = dict(groups)
    while len(groups) > _MOST:
        smallest, *others = sorted(
            (n for n in groups if len(n) == 1), key=lambda n: groups[n].sum()
        )
        to_it = likeness[groups[smallest]].mean(axis=0)
        partner = max(others, key=lambda names: to_it[groups[names]].mean())
        groups[partner + smallest] = groups.pop(partner) | groups.pop(smallest)
    return groups


def _with_nameless(groups: Groups, likeness: Floats) -> Groups:
    """Add papers that have no name to the group most like them, as long as most there have it."""
    named = np.array(list(groups.values()))
    closeness = named @ likeness / named.sum(axis=1, keepdims=True)
    members, room = named.copy(), named.sum(axis=1) - 1
    closeness[:, named.any(axis=0)] = -np.inf
    for place in np.argsort(-closeness, axis=None, kind="stable"):
        group, paper = np.unravel_index(place, closeness.shape)
        if members.any(axis=0).mean() >= _COVERED or closeness[group, paper] == -np.inf:
            break
        if room[group] and not members[:, paper].any():
            members[group, paper], room[group] = True, room[group] - 1
    return dict(zip(groups, members, strict=True))
