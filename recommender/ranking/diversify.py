"""Give each subject its share of the first places: in the list, the picks and the digest."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from recommender.arrays import Mask, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.progress import Progress
from recommender.ranking.score import Scores

_LEAD = 1e-6


def diversify(
    scores: Scores, progress: Sequence[Progress], config: RankingConfig
) -> dict[int, float]:
    """What to add to some papers' scores, by row, so that the scores fall in a balanced order."""
    if len(scores.subjects) < 2:
        return {}
    values, among = scores.relevance, scores.listed & scores.matches
    rows = [row for row, _ in interleave(scores, progress, among, config)]
    among[rows] = False
    balance, following = {}, float(values[among].max(initial=-np.inf))
    for row in reversed(rows):  # each is raised just above the one after it, if it must be
        following = max(float(values[row]), following + _LEAD)
        if following > values[row]:
            balance[row] = following - float(values[row])
    return balance


def interleave(
    scores: Scores,
    progress: Sequence[Progress],
    among: Mask,
    config: RankingConfig,
    accept: Callable[[int, int], bool] = lambda row, subject: True,
) -> Iterator[tuple[int, int]]:
    """Papers in order, each with its subject. One that `accept` turns down takes no place.

    The written subjects and the groups of likes, as one, take turns by the Sainte-Laguë method.
    """
    queues, shares = _queues(scores, among, config), _shares(scores, progress, config)
    written, served = len(scores.text.interests), [0] * len(queues)
    # Where a subject may be a misreading, the first places go to the best papers, whatever theirs.
    competing = {n for n, subject in enumerate(scores.subjects) if subject.is_weighed and shares[n]}
    competing |= set(range(written, len(queues)) if competing else ())
    unshared = (
        config.unshared_after_likes if any(p.likes for p in progress) else config.unshared_places
    )

    def next_score(subject: int) -> float:
        return round(float(scores.relevance[queues[subject][0]]), 5)

    def next_group(groups: list[int]) -> int:
        """That with the best paper: at first of all that do not fade, later of those behind."""
        place, whole = sum(served[written:]) + 1, sum(shares[group] for group in groups)
        owed = {g: round(place * shares[g] / whole - served[g], 9) for g in groups}
        if sum(served) < config.head_start:
            due = [g for g in groups if progress[g].strength == 1 or owed[g] > 0.5]
        else:
            due = [g for g in groups if owed[g] >= 1] or [g for g in groups if owed[g] > 0]
        return max(due or groups, key=next_score)

    while sum(served) < config.balanced_places and any(queues):
        waiting = [subject for subject, queue in enumerate(queues) if queue]
        claims = {s: shares[s] / (served[s] + 0.5) for s in waiting if s < written}
        if groups := [subject for subject in waiting if subject >= written]:
            together = sum(shares[group] for group in groups)
            claims[next_group(groups)] = together / (sum(served[written:]) + 0.5)
        subject = max(claims, key=lambda s: (round(claims[s], 9), s < written, next_score(s)))
        if sum(served) < unshared and subject in competing:
            subject = max((s for s in waiting if s in competing), key=next_score)
        if accept(row := queues[subject].popleft(), subject):
            yield row, subject
            served[subject] += 1


def papers_left(scores: Scores, subject: int, among: Mask) -> bool:
    """Whether any of these is on the subject's own text. Thumbs alone would always find more."""
    if not (interest := scores.subjects[subject].interest):
        return True
    is_on = interest.facet.is_author or interest.scores >= scores.config.on_subject
    return bool((among & interest.matches & is_on).any())


def _queues(scores: Scores, among: Mask, config: RankingConfig) -> list[deque[int]]:
    """Each subject's papers, best first."""
    tops = []
    for number, (profile, subjects) in enumerate(scores.taught):
        own = scores.is_on_subject & (scores.best_profile == number)
        if profile.interest and profile.interest.facet.is_author:
            own = profile.matches
        count = 2 * config.balanced_places * min(4, len(subjects))
        tops.append(best_among(scores.relevance, among & own, count))
    rows = np.array(sorted({row for top in tops for row in top.tolist()}), int)
    owners, likeness = scores.claims(rows)
    # A paper must earn a group's place through that group, and not through a bit of each.
    order = np.argsort(-scores.relevance[rows] - likeness, kind="stable")
    rows, owners = rows[order], owners[order]
    return [
        deque(rows[owners == subject].tolist() if papers_left(scores, subject, among) else ())
        for subject in range(len(scores.subjects))
    ]


def _shares(scores: Scores, progress: Sequence[Progress], config: RankingConfig) -> list[float]:
    """Give each line of text a share by its weight, and each group one by its size.

    The subjects of one line split its share. A like confirms a subject, which then has full weight.
    """
    interests = scores.text.interests
    lines = Counter(interest.facet.line or interest.facet for interest in interests)
    shares = [
        (1 if own.likes else i.weight) / len(lines) / lines[i.facet.line or i.facet]
        for i, own in zip(interests, progress, strict=False)
    ]
    sizes = [len(group.founders) for group in scores.subjects[len(interests) :]]
    for_groups = min(config.groups_share, 1 / max(1, len(interests)))  # as much as one of them
    shares += [for_groups * size / sum(sizes) for size in sizes]
    return [share * own.strength for share, own in zip(shares, progress, strict=True)]
