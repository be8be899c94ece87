"""A reader's subjects: each written interest, and each group of the likes that are on none.

Every thumb counts under one of them.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from recommender.arrays import evenly_spaced
from recommender.ranking.config import RankingConfig
from recommender.ranking.examples import Example
from recommender.ranking.grouping import Grouping, Seeds
from recommender.ranking.interests import Interest, TextScores, interest_scores
from recommender.ranking.query.facets import Query, holds

LIKE = "like:"  # and a liked paper's id: the key of the group that the paper is in


@dataclass(frozen=True)
class History:
    """What a stored profile knows of its thumbs, beyond up or down."""

    filed_under: Mapping[str, str] = field(default_factory=dict)  # a subject's key, by paper
    order: Sequence[str] | None = None  # the papers rated in this collection, the latest last
    older_than_text: Collection[str] = ()  # papers that were rated before it was written
    removed: Collection[str] = ()  # the keys of groups of likes


class Thumb(NamedTuple):
    example: Example
    is_like: bool
    is_filed: bool = False  # under the subject that its card named
    is_stray: bool = False  # a dislike that this subject learns from, but that counts elsewhere

    @property
    def key(self) -> str:
        return self.example.paper.id


@dataclass(eq=False)
class Subject:
    """One thing that the reader wants: a chip on the page, and a share of the list."""

    key: str  # thumbs and removals are stored under it
    interest: Interest | None  # None for a group of likes
    history: History
    config: RankingConfig
    thumbs: list[Thumb] = field(default_factory=list)
    is_removed: bool = False
    name_group: Callable[[], str] = str  # slow, so it is called only when the name is read

    @cached_property
    def name(self) -> str:
        return self.interest.facet.name if self.interest else self.name_group()

    @property
    def is_author(self) -> bool:
        return bool(self.interest and self.interest.facet.is_author)

    @property
    def is_inferred(self) -> bool:
        """Whether it was read out of prose, and so may be a misreading."""
        return bool(self.interest and self.interest.facet.standing != "stated")

    @property
    def liked(self) -> list[Example]:
        return [thumb.example for thumb in self.thumbs if thumb.is_like]

    @property
    def size(self) -> int:
        """Count the likes that started a group. Those given on its cards do not enlarge it."""
        return sum(thumb.is_like and not thumb.is_filed for thumb in self.thumbs)

    @cached_property
    def seeds(self) -> Seeds:
        """Sample the likes that started a group, which give it its name and its centre."""
        starting = [thumb.example for thumb in self.thumbs if thumb.is_like and not thumb.is_filed]
        return tuple(evenly_spaced(starting, self.config.likes_sampled))

    @cached_property
    def likes(self) -> int:
        return sum(self._ratings.values())

    @cached_property
    def ratings(self) -> int:
        return len(self._ratings)

    @cached_property
    def strength(self) -> float:
        """Give the part of its share that it keeps: 1, or less while it is being turned down."""
        if self.ratings >= self.config.gives_up_after and not self.likes:
            return 0
        latest = self._latest
        # Counting one like more than was given keeps the first dislikes from fading it.
        liked_share = (sum(latest) + 1) / (len(latest) + 1)
        return min(1, liked_share / self.config.fades_below) ** 2

    @property
    def is_little_left(self) -> bool:
        run = self._in_order[-self.config.dry_run :]
        return self.history.order is not None and len(run) == self.config.dry_run and not any(run)

    @property
    def progress(self) -> str:
        """Say how its thumbs are going, as in "4 liked of 12 rated; 30% of the last 10"."""
        if not self.ratings:
            return "No thumbs yet"
        text, latest = f"{self.likes:,} liked of {self.ratings:,} rated", self._latest
        if not (before := self._in_order[: -len(latest)]):
            return text
        now, then = (sum(thumbs) / len(thumbs) for thumbs in (latest, before))
        trend = "as before" if now == then else f"{'up' if now > then else 'down'} from {then:.0%}"
        return f"{text}; {now:.0%} of the last {len(latest)}, {trend}"

    @cached_property
    def _ratings(self) -> dict[str, bool]:
        return {thumb.key: thumb.is_like for thumb in self.thumbs if not thumb.is_stray}

    @cached_property
    def _in_order(self) -> list[bool]:
        order = self._ratings if self.history.order is None else self.history.order
        return [self._ratings[key] for key in order if key in self._ratings]

    @property
    def _latest(self) -> list[bool]:
        """List the latest thumbs, or all where their order is unknown."""
        is_ordered = self.history.order is not None
        return self._in_order[-self.config.latest_thumbs :] if is_ordered else self._in_order


def find_subjects(
    text: TextScores, grouping: Grouping, thumbs: Sequence[Thumb], history: History
) -> list[Subject]:
    """List the written subjects and then the groups of likes, each with its thumbs.

    A thumb goes where its card said, or else to the subject that it is on or nearest to.
    """
    subjects = [Subject(i.facet.key, i, history, text.config) for i in text.interests]
    worded = [subject for subject in subjects if not subject.is_author]
    of_groups, unfiled = _file_by_card(text, subjects, thumbs, history)
    is_screening = _is_screening(unfiled, history, text.config)
    unfiled = _file_by_text(text, worded, unfiled)
    likes = [thumb for thumb in unfiled if thumb.is_like]
    subjects += _group_likes(text, grouping, worded, likes, history, is_screening)
    holding = {LIKE + t.key: s for s in subjects for t in s.thumbs} if of_groups else {}
    for thumb, key in of_groups:
        if key in holding:
            holding[key].thumbs.append(thumb)
    learning = [subject for subject in subjects if not (subject.is_author or subject.is_removed)]
    _file_dislikes(grouping, learning, [t for t in unfiled if not t.is_like], history, text.config)
    _share_dislikes(text, worded, [thumb for thumb in thumbs if not thumb.is_like])
    return subjects


def _file_by_card(
    text: TextScores, subjects: list[Subject], thumbs: Sequence[Thumb], history: History
) -> tuple[list[tuple[Thumb, str]], list[Thumb]]:
    """File the thumbs whose cards named a written subject.

    Returns those that named a group, with its key, and those that named nothing that still exists.
    """
    by_key = {
        facet.key: subject
        for subject in subjects
        if subject.interest
        for facet in (subject.interest.facet, *subject.interest.others)
    }
    unwanted = _unwanted_keys(text.query)
    group_keys = {LIKE + thumb.key for thumb in thumbs if thumb.is_like}
    group_keys -= {LIKE + paper for paper, key in history.filed_under.items() if key in group_keys}
    lost = {key for key in history.filed_under.values() if key not in by_key}
    current = {key: _current_key(text, key) for key in lost if not key.startswith(LIKE)}
    # A like without a card does not count where its subject has become a refusal.
    refused = [text.named[f] for f in text.query.of_kind("refusal") if f.key != f.typed(f.written)]
    of_groups, unfiled = [], []
    for thumb in thumbs:
        (paper, row), key = thumb.example, history.filed_under.get(thumb.key, "")
        if not (paper.own_title.strip(" .") or paper.abstract.strip(" .")):  # a bare DOI
            continue
        if key in current and paper.id not in history.older_than_text:
            key = current[key]
        is_refused = thumb.is_like and row is not None and any(r[row] <= -0.5 for r in refused)
        if key in by_key:
            by_key[key].thumbs.append(thumb._replace(is_filed=True))
        elif key in group_keys:
            of_groups.append((thumb._replace(is_filed=True), key))
        elif key not in unwanted and not is_refused:
            unfiled.append(thumb)
    return of_groups, unfiled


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


def _is_screening(thumbs: list[Thumb], history: History, config: RankingConfig) -> bool:
    """Tell by many dislikes a reader who screens one field, whose edges the text does not know."""
    ups = [thumb.is_like for thumb in thumbs if thumb.key not in history.older_than_text]
    return ups.count(False) >= max(1, config.doubted_from * ups.count(True))


def _file_by_text(text: TextScores, subjects: list[Subject], thumbs: list[Thumb]) -> list[Thumb]:
    """File each thumb under the subject whose text it fits best. Returns those that fit none."""
    if not (subjects and thumbs):
        return thumbs
    interests = [subject.interest for subject in subjects if subject.interest]
    fits = interest_scores(text.features, interests, [thumb.example for thumb in thumbs])
    nearest, is_on = fits.argmax(axis=0), fits.max(axis=0) >= text.config.on_subject
    left: list[Thumb] = []
    for thumb, number, is_on_it in zip(thumbs, nearest.tolist(), is_on.tolist(), strict=True):
        (subjects[number].thumbs if is_on_it else left).append(thumb)
    return left


def _group_likes(
    text: TextScores,
    grouping: Grouping,
    written: list[Subject],
    likes: list[Thumb],
    history: History,
    is_screening: bool,
) -> list[Subject]:
    """Make new subjects of likes, the largest first. A group near a written subject joins that.

    Likes that are older than the text never do: the reader may have moved on from them.
    """
    if not likes:
        return []
    config, groups = text.config, []
    near_enough = config.screening_closeness if is_screening else config.joining_closeness
    for members, closeness in grouping.groups(tuple(like.example for like in likes)):
        own = [likes[member] for member in members]
        is_older = all(like.key in history.older_than_text for like in own)
        if closeness.max(initial=0) >= near_enough and not is_older:
            written[int(closeness.argmax())].thumbs.extend(own)
            continue
        keys = [LIKE + like.key for like in own]
        removed = [key for key in keys if key in history.removed]
        groups.append(Subject((removed or keys)[0], None, history, config, own, bool(removed)))
    return groups


def _file_dislikes(
    grouping: Grouping,
    subjects: list[Subject],
    dislikes: list[Thumb],
    history: History,
    config: RankingConfig,
) -> None:
    """File each dislike under the nearest subject, unless it is far and older than the text."""
    if not (subjects and dislikes):
        return
    groups = tuple(subject.seeds for subject in subjects if not subject.interest)
    to_subjects = grouping.closeness(tuple(dislike.example for dislike in dislikes), groups)
    nearest, is_far = to_subjects.argmax(axis=1), to_subjects.max(axis=1) < config.joining_closeness
    for dislike, number, is_stray in zip(dislikes, nearest.tolist(), is_far.tolist(), strict=True):
        if not (is_stray and dislike.key in history.older_than_text):
            subjects[number].thumbs.append(dislike._replace(is_stray=is_stray))


def _share_dislikes(text: TextScores, subjects: list[Subject], dislikes: list[Thumb]) -> None:
    """Give a dislike to every subject that it is on, or its twin stays on top through another."""
    if len(subjects) < 2 or not dislikes:
        return
    interests = [subject.interest for subject in subjects if subject.interest]
    fits = interest_scores(text.features, interests, [dislike.example for dislike in dislikes])
    for subject, is_on in zip(subjects, (fits >= text.config.on_subject).tolist(), strict=True):
        own = {thumb.key for thumb in subject.thumbs}
        shared = (dislike for dislike in compress(dislikes, is_on) if dislike.key not in own)
        subject.thumbs.extend(dislike._replace(is_stray=True) for dislike in shared)
