"""What the reader can do in Shortlist's own components. component/events.d.ts has the same.

Each event sets a value and names its paper, profile and collection, so that one which is sent
twice or late is neither doubled nor misplaced.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter


class Change(BaseModel, strict=True):
    """An event that changes the library."""

    profile: int
    collection: int


class Rate(Change):
    type: Literal["rate"]
    id: str
    value: Literal[-1, 0, 1, "imported"]
    subject_key: str = ""  # of the subject that the card named


class Save(Change):
    type: Literal["save"]
    id: str
    value: bool
    subject: str = ""  # the name of the one on the card


class SaveAll(Change):
    type: Literal["save all"]
    value: bool
    papers: list[str]
    subjects: dict[str, str] = {}


class SetStatuses(Change):
    type: Literal["statuses"]
    value: dict[str, str]  # by paper


class SetTags(Change):
    type: Literal["tags"]
    value: bool
    changes: list[Annotated[tuple[str, list[str]], Field(strict=False)]]  # a tag, and its papers


class SetNote(Change):
    type: Literal["note"]
    id: str
    value: str
    base: str  # the text that the edit began from


class SetInterests(Change):
    type: Literal["interests"]
    value: str
    base: str


class EditSubject(Change):
    type: Literal["edit", "group"]  # one from the text, or from likes
    id: str
    value: str | None  # its wording, "" to remove it, or None to have it as at first


class Switch(Change):
    type: Literal["follow", "mute", "swap"]
    id: str  # an author, some words or a paper
    value: bool


class Separate(Change):
    type: Literal["separate"]
    value: bool
    records: list[int]
    others: list[int]


# The others change only what is shown.


class Look(BaseModel):
    type: Literal["look"]  # the drawing that follows is all that it asks for


class Return(BaseModel):
    type: Literal["return"]
    profile: int
    collection: int


class Choose(BaseModel):
    type: Literal["only", "topic"]
    value: str  # a subject's key or a topic's name; "" for none


class SelectPoints(BaseModel):
    type: Literal["points"]
    value: list[int]  # rows


class ChangeView(BaseModel):
    type: Literal["open", "close", "more", "extend", "reordered"]
    list: str
    context: str
    id: str = ""  # of the card that is opened or closed
    value: int = 0  # how many cards there are before "more", or in a section after "extend"
    section: int = 0


ChangeEvent = (
    Rate
    | Save
    | SaveAll
    | SetStatuses
    | SetTags
    | SetNote
    | SetInterests
    | EditSubject
    | Switch
    | Separate
)
ViewEvent = Look | Return | Choose | SelectPoints | ChangeView
Event = Annotated[ChangeEvent | ViewEvent, Field(discriminator="type")]

EVENT = TypeAdapter[Event](Event)
