"""Take the ticks, thumbs and notes of a phone's sheet into a profile, each of them once."""

import re
from base64 import b64decode
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from recommender.errors import ShortlistError
from recommender.formats.decoding import decode
from recommender.formats.records import MARKS_HEADING, MARKS_START
from recommender.library import marking
from recommender.library.backup_format import TakenMark
from recommender.library.workspace import Workspace
from recommender.papers.labels import counted, shorten

SEEN = "seen"  # the tag that a tick becomes
_TAKEN = "sheet_marks"  # a preference, whatever the collection

Value = TypeVar("Value")
Thumb = Literal[-1, 0, 1]


class _Mark(BaseModel, Generic[Value]):
    value: Value
    at: int = Field(gt=0, lt=2**53)  # in milliseconds, by the phone's clock
    was: Thumb  # the thumb that the sheet was made with


class _Marked(BaseModel):
    title: str
    thumb: _Mark[Thumb] | None = None
    seen: _Mark[Literal[0, 1]] | None = None
    note: _Mark[str] | None = None


class _Sent(BaseModel):
    profile: str
    device: str = Field(max_length=40)
    papers: dict[str, _Marked]


@dataclass
class Report:
    taken: Counter[str] = field(default_factory=Counter)  # by the kind of mark
    overruled: int = 0  # thumbs
    unknown: list[str] = field(default_factory=list)  # titles

    def __str__(self) -> str:
        counts = [counted(count, kind) for kind, count in self.taken.items() if count]
        text = f"Took {', '.join(counts)}." if counts else "These marks hold nothing new."
        if self.overruled:
            text += f" Kept {counted(self.overruled, 'thumb')} that you changed here since."
        if self.unknown:
            text += (
                f" The library lacks {counted(len(self.unknown), 'marked paper')}, such as"
                f" “{shorten(self.unknown[0], 60)}”; add the conference, and bring the marks again."
            )
        return text


def take(workspace: Workspace, given: Sequence[str | bytes]) -> Report:
    """Take all marks in some texts and files, or none if any cannot be read."""
    texts = (own if isinstance(own, str) else decode(own).text for own in given)
    report, sendings = Report(), [sent for text in texts for sent in _read(text)]
    others = {profile.name for profile in workspace.library.profiles.all()} - {
        workspace.profile.name
    }
    if owner := next((sent.profile for sent in sendings if sent.profile in others), ""):
        raise ShortlistError(f"These are the marks of the profile “{owner}”; choose it first.")
    with workspace.changing() as db:
        taken = dict(workspace.common_preferences.get(_TAKEN, {}))
        for sent in sendings:
            for name, marked in sent.papers.items():
                try:
                    key = workspace.place(db, name).key
                except ShortlistError:
                    report.unknown.append(marked.title)
                    continue
                _Joining(workspace, key, f"{sent.device} {name}", taken, report).join(marked)
        workspace.prefer(_TAKEN, taken, is_common=True)
    return report


def _read(text: str) -> list[_Sent]:
    """Read each block of marks, whatever a mail or a chat has put around it and its lines."""
    if not (blocks := re.split(MARKS_START, text)[1:]):
        raise ShortlistError(
            f"These are no marks from a sheet, which start with “{MARKS_HEADING}”;"
            " save or copy them at the sheet's foot."
        )
    try:
        return [_Sent.model_validate_json(b64decode(b.partition(")")[0].encode())) for b in blocks]
    except ValueError:
        raise ShortlistError(
            "Nothing was taken, because the marks are cut short or changed; copy them whole,"
            " or save them as a file."
        ) from None


@dataclass
class _Joining:
    """Joins one paper's marks from one phone with what the profile says now."""

    workspace: Workspace
    key: str
    origin: str
    taken: dict[str, TakenMark]  # each mark as it was last taken
    report: Report

    def join(self, marked: _Marked) -> None:
        if marked.thumb and (earlier := self._earlier("thumb", marked.thumb)) is not None:
            self._thumb(marked.thumb, int(earlier or marked.thumb.was))
        if marked.seen and (earlier := self._earlier("seen", marked.seen)) is not None:
            self._tick(marked.seen, was_ticked=earlier == "1")
        if marked.note and (earlier := self._earlier("note", marked.note)) is not None:
            self._note(marked.note.value.strip(), earlier.strip())

    def _earlier(self, kind: str, mark: _Mark[Value]) -> str | None:
        """Note a mark as taken, and return the value taken before it. None if it is not new."""
        name = f"{kind} {self.origin}"
        earlier = self.taken.get(name, TakenMark(at=0, value=""))
        if mark.at <= earlier["at"]:
            return None
        self.taken[name] = TakenMark(at=mark.at, value=str(mark.value))
        return earlier["value"]

    def _thumb(self, thumb: _Mark[Thumb], earlier: int) -> None:
        """Set a thumb. Clocks decide only if it was changed on both sides."""
        marks = self.workspace.marks
        if (here := marks.thumbs.get(self.key, 0)) == thumb.value:
            return
        is_changed_here = here not in (thumb.was, earlier)
        if is_changed_here and (
            thumb.value == thumb.was or marks.rated_at.get(self.key, 0) > thumb.at / 1000
        ):
            self.report.overruled += 1
        else:
            marking.rate(self.workspace, self.key, thumb.value)
            self.report.taken["thumb"] += 1

    def _tick(self, tick: _Mark[Literal[0, 1]], *, was_ticked: bool) -> None:
        """Tag a paper, and save it unless it is disliked or was taken off the list later."""
        if (is_ticked := bool(tick.value)) == was_ticked:
            return
        marks = self.workspace.marks
        is_overruled = (own := marks.listings.get(self.key)) and own.changed_at > tick.at / 1000
        if is_ticked and not is_overruled and marks.thumbs.get(self.key) != -1:
            marking.save(self.workspace, [self.key])
        marking.tag(self.workspace, [self.key], [SEEN], is_ticked)
        self.report.taken["tick"] += 1

    def _note(self, text: str, earlier: str) -> None:
        """Add a note, in place of its earlier wording if that still stands as it came."""
        if text == earlier:
            return
        marking.add_to_note(self.workspace, self.key, text, in_place_of=earlier)
        if text:
            marking.save(self.workspace, [self.key])  # or the note would be out of sight
        self.report.taken["note"] += 1
