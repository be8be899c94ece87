"""Give each subject its share of the first places: in the list, the picks and the digest."""

from collections import Counter, deque
from collections.abc import Callable, Iterator

import numpy as np

from recommender.arrays import Mask, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject

_LEAD = 1e-6


def diversify(result: Result) -> dict[int, float]:
    """Find what to add to some papers' scores, by row, so that they fall in a balanced order."""
    if len(result.subjects) < 2:
        return {}
    values, among = result.relevance, result.listed & result.matches
    rows = [row for row, _ in interleave(result, among, result.config)]
    among[rows] = False
    balance, following = {}, float(values[among].max(initial=-np.inf))
    for row, value in zip(rows[::-1], values[rows[::-1]].tolist(), strict=True):
        following = max(value, following + _LEAD)  # just above the one after it, if it must rise
        if following > value:
            balance[row] = following - value
    return balance


def interleave(
    result: Result,
    among: Mask,
    config: RankingConfig,
    accept: Callable[[int, Subject], bool] = lambda row, subject: True,
) -> Iterator[tuple[int, Subject]]:
    """Yield papers in order, each with its subject. One that `accept` turns down takes no place.

    The written subjects and the groups of likes, as one, take turns by the Sainte-Laguë method.
    """
    queues, shares = _queues(result, among, config), _shares(result, config)
    written = [subject for subject in queues if subject.interest]
    groups = [subject for subject in queues if not subject.interest]
    served, places, group_places = dict.fromkeys(queues, 0), 0, 0
    # Where a subject may be a misreading, the first places go to the best papers, whatever theirs.
    competing = [subject for subject in written if subject.is_inferred and shares[subject]]
    competing += groups if competing else []
    has_likes = any(subject.likes for subject in queues)
    unshared = config.unshared_after_likes if has_likes else config.unshared_places

    def next_score(subject: Subject) -> float:
        return queues[subject][0][1]

    def next_group(waiting: list[Subject], whole: float) -> Subject:
        """Take the best paper's group: at first of all that do not fade, then of those behind."""
        owed = {
            g: round((group_places + 1) * shares[g] / (whole or 1) - served[g], 9) for g in waiting
        }
        if places < config.head_start:
            due = [g for g in waiting if g.strength == 1 or owed[g] > 0.5]
        else:
            due = [g for g in waiting if owed[g] >= 1] or [g for g in waiting if owed[g] > 0]
        return max(due or waiting, key=next_score)

    while places < config.balanced_places and any(queues.values()):
        claims = {s: shares[s] / (served[s] + 0.5) for s in written if queues[s]}
        if waiting := [group for group in groups if queues[group]]:
            together = sum(shares[group] for group in waiting)
            claims[next_group(waiting, together)] = together / (group_places + 0.5)
        subject = max(claims, key=lambda s: (round(claims[s], 9), bool(s.interest), next_score(s)))
        if places < unshared and subject in competing:
            subject = max((s for s in competing if queues[s]), key=next_score)
        if accept(row := queues[subject].popleft()[0], subject):
            yield row, subject
            served[subject] += 1
            places, group_places = places + 1, group_places + (not subject.interest)


def _queues(
    result: Result, among: Mask, config: RankingConfig
) -> dict[Subject, deque[tuple[int, float]]]:
    """List each subject's papers with their scores, best first."""
    tops = [np.zeros(0, int)]
    for number, model in enumerate(result.models):
        own = result.is_on_subject & (result.best_model == number)
        if model.interest and model.interest.facet.is_author:
            own = model.matches
        count = 2 * config.balanced_places * min(4, len(model.subjects))
        tops.append(best_among(result.relevance, among & own, count))
    rows = np.unique(np.concatenate(tops))
    owners, likeness = result.assign(rows)
    # A paper must earn a group's place through that group, and not through a bit of each.
    order = np.argsort(-result.relevance[rows] - likeness, kind="stable")
    queues = {}
    for position, subject in enumerate(result.subjects):
        own = rows[order[(owners[order] == position) & result.has_papers_left(subject, among)]]
        scores = result.relevance[own].round(5)
        queues[subject] = deque(zip(own.tolist(), scores.tolist(), strict=True))
    return queues


def _shares(result: Result, config: RankingConfig) -> dict[Subject, float]:
    """Give each line of text a share by its weight, and each group one by its size.

    The subjects of one line split its share. A like confirms a subject, which then has full weight.
    """
    interests = result.text.interests
    lines = Counter(interest.facet.line or interest.facet for interest in interests)
    for_groups = min(config.groups_share, 1 / max(1, len(interests)))  # as much as one of them
    grouped = sum(subject.size for subject in result.subjects if not subject.interest)

    def share(subject: Subject) -> float:
        if not (interest := subject.interest):
            return for_groups * subject.size / grouped
        weight = 1 if subject.likes else interest.weight
        return weight / len(lines) / lines[interest.facet.line or interest.facet]

    return {subject: share(subject) * subject.strength for subject in result.subjects}
