"""Give each subject its share of the first places: in the list, the picks and the digest."""

from collections import Counter, deque
from collections.abc import Callable, Iterator

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best_among
from recommender.ranking.config import RankingConfig
from recommender.ranking.score import Scores
from recommender.ranking.subjects import Subject, affinities


def diversify(scores: Scores, subjects: list[Subject], config: RankingConfig) -> dict[int, float]:
    """What to add to some papers' scores, by row, so that the scores fall in a balanced order."""
    if len(subjects) < 2:
        return {}
    values, among = scores.relevance, scores.listed & scores.matches
    by_score = deque(best_among(values, among, config.balanced_places + 1).tolist())
    balance, previous = {}, float(values[by_score[0]]) + 0.1 if by_score else 0.0
    for row, _ in interleave(scores, subjects, among, config):
        if row == by_score[0]:
            previous = float(values[row])
        else:  # halfway between the paper before it and the best one that it passes
            previous = (previous + float(values[by_score[0]])) / 2
            balance[row] = previous - float(values[row])
        if row in by_score:
            by_score.remove(row)
    return balance


def interleave(
    scores: Scores,
    subjects: list[Subject],
    among: Mask,
    config: RankingConfig,
    accept: Callable[[int, int | None], bool] = lambda row, subject: True,
) -> Iterator[tuple[int, int | None]]:
    """Papers in order, each with the subject that it serves, if any.

    The best paper comes next, unless a subject is a whole paper behind its share of the places so
    far. A paper that `accept` turns down takes no place.
    """
    by_score = best_among(scores.relevance, among, 4 * config.balanced_places)
    own = _papers_of(subjects, scores, by_score, among, config)
    subject_of = {row: number for number, rows in enumerate(own) for row in rows}
    *queues, rest = (deque(rows) for rows in (*own, by_score.tolist()))
    dues = _dues(subjects, scores, config).tolist()
    served, seen, place = [0] * len(subjects), set[int](), 0
    while place < config.balanced_places:
        for queue in (rest, *queues):
            while queue and queue[0] in seen:
                queue.popleft()
        if not rest:
            return
        debts = [dues[place][n] - served[n] if queue else 0 for n, queue in enumerate(queues)]
        owed = [queue[0] for n, queue in enumerate(queues) if debts[n] == max(debts) >= 1]
        row = max(owed, key=scores.relevance.__getitem__, default=rest[0])
        seen.add(row)
        if accept(row, subject := subject_of.get(row)):
            yield row, subject
            place += 1
            if subject is not None:
                served[subject] += 1


def _papers_of(
    subjects: list[Subject], scores: Scores, by_score: Ints, among: Mask, config: RankingConfig
) -> list[list[int]]:
    """Each subject's own papers, best first, from the top of the list and of each interest."""
    tops = (best_among(i.scores, among, config.balanced_places) for i in scores.text.interests)
    rows = np.unique(np.concatenate([by_score, *tops]))
    if not len(rows):
        return [[] for _ in subjects]
    owed = affinities(subjects, scores, rows, config)
    # A paper must earn its place through one subject, and not through a bit of each.
    merit = np.minimum(owed.max(axis=1), scores.relevance[rows])
    order = best_among(merit, merit > -np.inf, len(rows))
    owners = owed[order].argmax(axis=1)
    return [rows[order][owners == number].tolist() for number in range(len(subjects))]


def _dues(subjects: list[Subject], scores: Scores, config: RankingConfig) -> Floats:
    """How many papers each subject (columns) is owed by each place (rows)."""
    places = np.arange(1, config.balanced_places + 1)
    late = np.where(places > config.head_start, places, 0)
    written = len(scores.text.interests)
    groups, likes = len(subjects) - written, sum(len(subject.likes) for subject in subjects)
    # Groups of likes take from the written interests as their likes deserve, a third at most.
    inferred = sum(len(subject.likes) for subject in subjects[written:]) / max(1, likes)
    guaranteed = config.guaranteed if scores.feedback else 1
    for_written = guaranteed * (1 - min(inferred, 1 / 3)) if written else 0
    lines = Counter(interest.facet.line or interest.facet for interest in scores.text.interests)
    dues = []
    for subject in subjects:
        if subject.interest:
            waits = written == 1 and _is_disputed(scores, config)
            on_its_line = lines[subject.interest.facet.line or subject.interest.facet]
            dues.append((late if waits else places) * for_written / len(lines) / on_its_line)
        else:  # inferred, and so perhaps wrong; the list rounds their share down
            even = (guaranteed - for_written) / groups
            due = late * min(even, len(subject.likes) / likes)
            dues.append(np.floor(due) if config.head_start else due)
    return np.floor(np.array(dues).T + 0.5)


def _is_disputed(scores: Scores, config: RankingConfig) -> bool:
    """Whether a thumb down says that the first interest's words are not quite what is wanted."""
    if not (feedback := scores.feedback):
        return False
    disliked = feedback.interest_scores[0, len(feedback.liked) :]
    return bool((disliked >= config.on_subject).any())
