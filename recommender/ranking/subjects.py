"""A reader's subjects: each written interest, and each group of the likes that are on none.

Every thumb counts under one of them.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import NamedTuple

from recommender.papers import Paper
from recommender.papers.lists import Papers
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Rated, text_fits
from recommender.ranking.grouping import closeness, group_likes
from recommender.ranking.interests import Interest, TextScores
from recommender.ranking.query.facets import Query, holds
from recommender.ranking.retrieve import evenly

LIKE = "like:"  # and a liked paper's id: the key of the group that the paper is in


@dataclass(frozen=True)
class History:
    """What a stored profile knows of its thumbs, beyond up or down."""

    filed_under: Mapping[str, str] = field(default_factory=dict)  # a subject's key, by paper
    order: Sequence[str] | None = None  # the papers rated in this collection, the latest last
    older_than_text: Collection[str] = ()  # papers that were rated before it was written
    removed: Collection[str] = ()  # the keys of groups of likes


class Thumb(NamedTuple):
    rated: Rated
    is_like: bool
    is_filed: bool = False  # under the subject that its card named
    is_stray: bool = False  # a dislike that teaches this subject, but does not count under it


@dataclass(frozen=True, eq=False)
class Subject:
    key: str
    interest: Interest | None  # None for a group of likes
    thumbs: list[Thumb] = field(default_factory=list)
    is_removed: bool = False

    @property
    def liked(self) -> list[Rated]:
        return [thumb.rated for thumb in self.thumbs if thumb.is_like]

    @property
    def founders(self) -> list[Rated]:
        """The likes that made a group. Those given under it since change neither name nor share."""
        return [thumb.rated for thumb in self.thumbs if thumb.is_like and not thumb.is_filed]

    @property
    def is_weighed(self) -> bool:
        """Whether it was read out of prose, and so may be a misreading."""
        return bool(self.interest and self.interest.facet.standing != "stated")

    @property
    def is_author(self) -> bool:
        return bool(self.interest and self.interest.facet.is_author)


def find_subjects(
    text: TextScores, thumbs: Sequence[Thumb], history: History, config: RankingConfig
) -> list[Subject]:
    """A thumb goes where its card said, or else to the subject that it is on or nearest to."""
    subjects = [Subject(interest.facet.key, interest) for interest in text.interests]
    by_key = {
        facet.key: subject
        for subject, interest in zip(subjects, text.interests, strict=True)
        for facet in (interest.facet, *interest.others)
    }
    unwanted = _unwanted_keys(text.query)
    anchors = {LIKE + t.rated.paper.id for t in thumbs if t.is_like}
    anchors -= {LIKE + paper for paper, key in history.filed_under.items() if key in anchors}
    following: list[tuple[Thumb, str]] = []
    unfiled = []
    for thumb in (thumb for thumb in thumbs if thumb.rated.paper.text.strip(" .")):  # no bare DOI
        key = history.filed_under.get(thumb.rated.paper.id, "")
        is_lost = key and key not in by_key and not key.startswith(LIKE)
        if is_lost and thumb.rated.paper.id not in history.older_than_text:
            key = text.remember(_current_key, key)
        if key in by_key:
            by_key[key].thumbs.append(thumb._replace(is_filed=True))
        elif key in anchors:
            following.append((thumb._replace(is_filed=True), key))
        elif key not in unwanted and not _is_on_former_subject(text, thumb):
            unfiled.append(thumb)

    worded = [subject for subject in subjects if not subject.is_author]
    is_sifting = _is_sifting(unfiled, history, config)
    near = config.sifting_closeness if is_sifting else config.joining_closeness
    unfiled = _file_by_text(text, worded, unfiled, config)
    subjects += _group(text, worded, [t for t in unfiled if t.is_like], history, near, config)
    holding = {LIKE + t.rated.paper.id: s for s in subjects for t in s.thumbs} if following else {}
    for thumb, key in following:
        if key in holding:
            holding[key].thumbs.append(thumb)
    learning = [subject for subject in subjects if not (subject.is_author or subject.is_removed)]
    _file_dislikes(text, learning, [t for t in unfiled if not t.is_like], history, config)
    _lend_dislikes(text, worded, [t for t in thumbs if not t.is_like], config)
    return subjects


def _current_key(text: TextScores, key: str) -> str:
    """Find the one passage with a key's words. Another collection may cut the text elsewhere."""
    facets = [*(passage.facet for passage in text.passages), *text.query.withdrawn]
    if any(facet.key == key for facet in facets):
        return key
    holding = {f.key for f in facets if holds(f.text, key) or holds(f.written, key)}
    named = {facet.key for facet in facets if facet.name == key}
    return next((min(found) for found in (named, holding) if len(found) == 1), key)


def _unwanted_keys(query: Query) -> set[str]:
    """Find the keys of the subjects that were removed or turned into refusals."""
    kept = {subject.origin for subject in query.subjects}
    removed = {facet.key for facet in query.facets if facet.is_removed}
    refused = {facet.written for facet in query.of_kind("refusal")}
    return removed | refused | {facet.key for facet in query.withdrawn if facet.key not in kept}


def _is_on_former_subject(text: TextScores, thumb: Thumb) -> bool:
    """Whether it is a like without a card, on what was a subject and has become a refusal."""
    row = thumb.rated.row
    turned = (f for f in text.query.of_kind("refusal") if f.key != f.typed(f.written))
    return thumb.is_like and row is not None and any(text.named[f][row] <= -0.5 for f in turned)


def _is_sifting(thumbs: list[Thumb], history: History, config: RankingConfig) -> bool:
    """Many dislikes show a reader who sifts one field, whose edges the text does not know."""
    ups = [t.is_like for t in thumbs if t.rated.paper.id not in history.older_than_text]
    return ups.count(False) >= max(1, config.doubted_from * ups.count(True))


def _file_by_text(
    text: TextScores, subjects: list[Subject], thumbs: list[Thumb], config: RankingConfig
) -> list[Thumb]:
    """Returns those that are on no subject's text."""
    if not (subjects and thumbs):
        return thumbs
    interests = [subject.interest for subject in subjects if subject.interest]
    fits = text_fits(text.features, interests, [thumb.rated for thumb in thumbs])
    left: list[Thumb] = []
    for thumb, nearest, fit in zip(thumbs, fits.argmax(axis=0), fits.max(axis=0), strict=True):
        (subjects[nearest].thumbs if fit >= config.on_subject else left).append(thumb)
    return left


def _group(
    text: TextScores,
    written: list[Subject],
    likes: list[Thumb],
    history: History,
    near_enough: float,
    config: RankingConfig,
) -> list[Subject]:
    """New subjects, the largest first. A group that is near a written one joins that.

    Likes that are older than the text never do: the reader may have moved on from them.
    """
    if not likes:
        return []
    groups = []
    for members, near in text.remember(group_likes, tuple(like.rated for like in likes), config):
        own = [likes[member] for member in members]
        is_older = all(like.rated.paper.id in history.older_than_text for like in own)
        if near.max(initial=0) >= near_enough and not is_older:
            written[int(near.argmax())].thumbs.extend(own)
            continue
        keys = [LIKE + like.rated.paper.id for like in own]
        removed = [key for key in keys if key in history.removed]
        groups.append(Subject((removed or keys)[0], None, own, bool(removed)))
    return groups


def _file_dislikes(
    text: TextScores,
    subjects: list[Subject],
    dislikes: list[Thumb],
    history: History,
    config: RankingConfig,
) -> None:
    """One that is far from every subject teaches the nearest, unless it is older than the text."""
    if subjects and dislikes:
        papers = tuple(dislike.rated for dislike in dislikes)
        to_subjects = text.remember(closeness, papers, founders_of(subjects, config), config)
        for dislike, near in zip(dislikes, to_subjects, strict=True):
            is_stray = bool(near.max() < config.joining_closeness)
            if not (is_stray and dislike.rated.paper.id in history.older_than_text):
                subjects[near.argmax()].thumbs.append(dislike._replace(is_stray=is_stray))


def _lend_dislikes(
    text: TextScores, subjects: list[Subject], dislikes: list[Thumb], config: RankingConfig
) -> None:
    """A paper may be on two subjects. Its twin must not stay on top by way of the other."""
    if len(subjects) > 1 and dislikes:
        interests = [subject.interest for subject in subjects if subject.interest]
        fits = text_fits(text.features, interests, [dislike.rated for dislike in dislikes])
        for subject, is_on in zip(subjects, fits >= config.on_subject, strict=True):
            own = {thumb.rated.paper.id for thumb in subject.thumbs}
            lent = (d for d in compress(dislikes, is_on) if d.rated.paper.id not in own)
            subject.thumbs.extend(dislike._replace(is_stray=True) for dislike in lent)


def founders_of(
    subjects: Sequence[Subject], config: RankingConfig
) -> tuple[tuple[Rated, ...], ...]:
    """Some of each group's."""
    groups = (subject for subject in subjects if not subject.interest)
    return tuple(tuple(evenly(group.founders, config.likes_sampled)) for group in groups)


def thumbs_on(papers: Papers, liked: Sequence[Paper], disliked: Sequence[Paper]) -> list[Thumb]:
    rated = [*((paper, True) for paper in liked), *((paper, False) for paper in disliked)]
    return [Thumb(Rated(paper, papers.locate(paper)), is_like) for paper, is_like in rated]
