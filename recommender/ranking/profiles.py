"""Which thumbs teach which profile, and which subjects each profile scores for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recommender.arrays import Mask
from recommender.ranking.config import RankingConfig
from recommender.ranking.correction import correct
from recommender.ranking.feedback import Profile, refine
from recommender.ranking.interests import Interest, TextScores
from recommender.ranking.subjects import Subject, Thumb


class Taught(NamedTuple):
    profile: Profile
    subjects: list[int]  # their numbers


def teach(
    text: TextScores,
    subjects: Sequence[Subject],
    thumbs: Sequence[Thumb],
    within: Mask,
    config: RankingConfig,
) -> list[Taught]:
    """Each written subject has a profile of its own, and so has a group once its cards are rated.

    The other groups learn together, since a paper that is like several is the better for it.
    """

    def profile(interest: Interest | None, own: Sequence[Thumb]) -> Profile:
        if interest and not own:
            return Profile(interest, interest.scores, interest.matches, text.features)
        liked, disliked = (tuple(t.rated for t in own if t.is_like == up) for up in (True, False))
        if interest and interest.facet.standing != "stated":
            corrected: Profile = text.remember(correct, interest, liked, disliked, config)
            return corrected
        is_partial = liked and len(within) > config.scored_whole
        is_author = interest and interest.facet.is_author
        among = within.tobytes() if is_partial and not is_author else None
        refined: Profile = text.remember(refine, interest, liked, disliked, among, config)
        return refined

    if not len(within):
        return []
    if not subjects:
        dislikes = [thumb for thumb in thumbs if not thumb.is_like]
        return [Taught(profile(None, dislikes), [])] if dislikes else []

    taught, together = [], []
    for number, subject in enumerate(subjects):
        if subject.interest or any(thumb.is_filed for thumb in subject.thumbs):
            taught.append(Taught(profile(subject.interest, subject.thumbs), [number]))
        else:
            together.append(number)
    if pooled := [thumb for number in together for thumb in subjects[number].thumbs]:
        taught.append(Taught(profile(None, pooled), together))
    likes = sum(thumb.is_like for thumb in pooled)
    for number in together:
        # So small a group hardly moves what they learn together, and would have no papers.
        if len(subjects[number].liked) < config.small_group * likes:
            own = Taught(profile(None, subjects[number].thumbs), [number])
            taught.append(_lowered(own, config.small_group_score))
    if any(subject.is_weighed for subject in subjects):  # whose first places go by score
        return [t if t.profile.interest else _lowered(t, config.small_group_score) for t in taught]
    return taught


def _lowered(taught: Taught, share: float) -> Taught:
    own = taught.profile
    return taught._replace(profile=replace(own, scores=own.scores * share, scale=own.scale * share))
