"""What a backup may hold. Each version only adds to the last, so one description serves all."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, NotRequired, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from recommender.errors import ShortlistError
from recommender.formats.records import MAX_FIELD_LENGTH
from recommender.library.reading_list import Order
from recommender.papers.cleaning import tidy
from recommender.papers.labels import checked_name
from recommender.planning import schedule
from recommender.planning.picks import MAX_LONG_SHOTS, MAX_PICKS
from recommender.ranking.config import Method
from recommender.ranking.query.parser import check_length

Value = TypeVar("Value")

VERSION = 3


def _checked_by(check: Any) -> AfterValidator:
    """Make a validator of `check`, which raises for a wrong value. An empty value passes."""

    def validate(value: Value) -> Value:
        try:
            if value != "":
                check(value)
        except ShortlistError as error:
            raise ValueError(str(error)) from None
        return value

    return AfterValidator(validate)


def _check_thumb(value: int) -> None:
    if value not in (1, -1):
        raise ValueError("a rating is 1 or -1")


def _check_printable(text: str) -> None:
    if any(ord(sign) < 32 for sign in text) and tidy(text) != text:
        raise ValueError("it holds control characters")


_STRICT = with_config(ConfigDict(strict=True, extra="forbid", allow_inf_nan=False))
Text = Annotated[str, Field(max_length=MAX_FIELD_LENGTH)]
OneLine = Annotated[str, _checked_by(_check_printable)]
Url = Annotated[str, Field(pattern=r"^https?://[^\s<>\"\\{}()]+$")]
Day = Annotated[str, _checked_by(date.fromisoformat)]
Moment = Annotated[str, _checked_by(datetime.fromisoformat)]
Time = Annotated[float, Field(ge=0, lt=2**37)]  # until the year 6000


@_STRICT
class SlotEntry(TypedDict, total=False):
    session: OneLine
    room: OneLine
    board: OneLine
    start: Moment
    end: Moment


@_STRICT
class PaperEntry(TypedDict):
    id: Annotated[OneLine, Field(min_length=1)]
    title: OneLine
    abstract: NotRequired[OneLine]
    authors: NotRequired[list[OneLine]]
    year: NotRequired[Annotated[int, Field(ge=1500, le=2099)]]
    date: NotRequired[Day]
    venue: NotRequired[OneLine]
    url: NotRequired[Url]
    pdf_url: NotRequired[Url]
    links: NotRequired[list[Annotated[str, Field(pattern=r"^https?://\S+$")]]]
    doi: NotRequired[Annotated[str, Field(pattern=r"^10\.\d+/\S*$")]]
    arxiv_id: NotRequired[Annotated[str, Field(pattern=r"^[\w./-]+$")]]
    openreview_id: NotRequired[Annotated[str, Field(pattern=r"^[\w-]+$")]]
    topic: NotRequired[OneLine]
    decision: NotRequired[OneLine]
    presentation: NotRequired[Literal["oral", "spotlight", "poster"]]
    poster: NotRequired[SlotEntry]
    oral: NotRequired[SlotEntry]
    posters_elsewhere: NotRequired[list[SlotEntry]]
    orals_elsewhere: NotRequired[list[SlotEntry]]
    title_derived: NotRequired[bool]
    citation_key: NotRequired[OneLine]
    entry_type: NotRequired[OneLine]
    volume: NotRequired[OneLine]
    issue: NotRequired[OneLine]
    pages: NotRequired[OneLine]
    publisher: NotRequired[OneLine]
    editors: NotRequired[list[OneLine]]
    name_parts: NotRequired[list[Annotated[list[OneLine], Field(min_length=3, max_length=3)]]]
    # Since version 3.
    retracted: NotRequired[bool]
    preprint_version: NotRequired[Annotated[int, Field(ge=1, le=999)]]
    edition: NotRequired[OneLine]
    place: NotRequired[OneLine]
    isbn: NotRequired[OneLine]
    institutions: NotRequired[list[OneLine]]
    track: NotRequired[OneLine]
    code_url: NotRequired[Url]
    publication_types: NotRequired[list[OneLine]]
    mesh_terms: NotRequired[list[OneLine]]


@_STRICT
class ListingEntry(TypedDict):
    saved: bool
    status: Literal["to read", "reading", "done"]
    note: Text
    subject: NotRequired[Text]
    changed_at: NotRequired[Time]


@_STRICT
class RatingEntry(TypedDict):
    subject: Text
    changed_at: Time


@_STRICT
class ShownEntry(TypedDict):
    place: OneLine
    subject: Text
    shown_at: Time


Span = Annotated[list[Time], Field(min_length=2, max_length=2)]


@_STRICT
class EditionEntry(TypedDict):
    place: OneLine
    interest: Text
    closed_at: Time
    spans: dict[str, Span]  # by the collection's name
    listed: dict[str, Text]  # each paper's heading


@_STRICT
class LikedImport(TypedDict):
    name: OneLine
    origin: OneLine
    until: Day
    papers: list[str]


@_STRICT
class FollowEntry(TypedDict):
    author: OneLine
    changed_at: Time


@_STRICT
class SubjectEntry(TypedDict):
    name: Text
    origin: Literal["text", "likes", "added"]
    wording: Text
    removed: bool
    changed_at: Time


@_STRICT
class TakenMark(TypedDict):
    at: int  # when it was made, in milliseconds
    value: Text


@_STRICT
class Preferences(TypedDict, total=False):
    """The settings that a backup holds, for one collection or, under "", for all."""

    method: Method
    picks: Annotated[int, Field(ge=1, le=MAX_PICKS)]
    long_shots: Annotated[int, Field(ge=0, le=MAX_LONG_SHOTS)]
    visits: Annotated[int, Field(ge=0, le=schedule.MAX_VISITS)]
    time_zone: Annotated[str, _checked_by(schedule.check_zone)]
    topics: list[Text]
    areas: list[Text]
    presentations: list[Text]  # and other kinds of paper
    sessions: list[Text]
    author: Text
    institution: Text
    days: Annotated[list[Day], Field(max_length=2)]
    only_new: bool
    show_saved: bool
    reading_list: Literal["all", "to read", "reading", "done", "ratings"]  # up to version 2
    order: Order
    grouped: bool
    looked_into: Text
    compared_with: Text
    digests: dict[str, Span]  # up to version 2
    told_retracted: list[Text]
    sent_to_zotero: dict[Text, Text]  # each paper's key there, if Zotero told it
    notes_due_in_zotero: list[Text]
    sheet_marks: dict[Text, TakenMark]  # by its kind, phone and paper


@_STRICT
class Backup(TypedDict):
    """One profile's backup. Papers are named by their ids in `papers`."""

    format: str
    version: Annotated[int, Field(ge=1)]
    name: Annotated[str, Field(min_length=1), _checked_by(checked_name)]
    interests: Annotated[str, _checked_by(check_length)]
    muted: list[Text]
    ratings: dict[str, Annotated[int, _checked_by(_check_thumb)]]  # the latest last
    reading_list: dict[str, ListingEntry]
    libraries: list[LikedImport]
    papers: list[PaperEntry]
    # Since version 2.
    interests_changed_at: NotRequired[Time]
    rated: NotRequired[dict[str, RatingEntry]]
    cleared: NotRequired[list[str]]  # imported likes that no longer count
    tags: NotRequired[dict[str, list[OneLine]]]
    swaps: NotRequired[dict[str, Time]]
    shown: NotRequired[dict[str, ShownEntry]]  # up to version 2
    follows: NotRequired[list[FollowEntry]]
    subjects: NotRequired[list[SubjectEntry]]
    preferences: NotRequired[dict[str, Preferences]]  # by the collection's name
    # Since version 3.
    editions: NotRequired[list[EditionEntry]]  # the oldest first


def validated(content: object) -> Backup:
    try:
        backup = TypeAdapter(Backup).validate_python(content)
    except ValidationError as errors:
        error = errors.errors()[0]
        cause = error["msg"].removeprefix("Value error, ").rstrip(".")
        found = "" if error["type"] == "missing" else f" ({ascii(error['input'])[:60]})"
        raise _wrong(error["loc"], f"{found}: {cause[0].lower()}{cause[1:]}") from None

    known: set[str] = set()
    for position, paper in enumerate(backup["papers"]):
        if paper["id"] in known:
            raise _wrong(("papers", position, "id"), ": another paper has that id")
        known.add(paper["id"])
    sections: dict[str, Any] = dict(backup)
    names = ("ratings", "reading_list", "rated", "cleared", "tags", "swaps", "shown")
    naming: list[tuple[tuple[int | str, ...], Any]] = [((n,), sections.get(n, ())) for n in names]
    naming += [(("libraries", n), i["papers"]) for n, i in enumerate(backup["libraries"])]
    naming += [(("editions", n), e["listed"]) for n, e in enumerate(backup.get("editions", ()))]
    for place, keys in naming:
        for key in keys:
            if key not in known:
                raise _wrong((*place, key), ": the backup holds no paper with that id")
    return backup


def _wrong(place: tuple[int | str, ...], cause: str) -> ShortlistError:
    steps = (f"item {step + 1}" if isinstance(step, int) else step[:40] for step in place)
    return ShortlistError(
        f"Nothing was restored, because the backup is wrong at {' → '.join(steps)}{cause}."
    )
