"""What a reader says about papers: thumbs, the reading list, notes and tags."""

import re
import time
from collections.abc import Iterable, Mapping, Sequence

from recommender.errors import ShortlistError
from recommender.formats.records import MAX_FIELD_LENGTH
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.papers.cleaning import tidy, without_math
from recommender.papers.identity import plain_words
from recommender.papers.labels import shorten
from recommender.storage import cache, marks, papers
from recommender.storage.marks import STATUSES

_TAG_LENGTH = 60


def read_tags(typed: Iterable[str]) -> list[str]:
    """Split typed tags at commas, as an export's keywords are."""
    parts = (tidy(part).lstrip("# ") for text in typed for part in re.split("[,;，；]", text))
    tags = list(dict.fromkeys(filter(None, parts)))
    if long := next((tag for tag in tags if len(tag) > _TAG_LENGTH), ""):
        raise ShortlistError(f"The tag “{long[:20]}…” is longer than {_TAG_LENGTH} characters.")
    return tags


def read_status(typed: str) -> str:
    status = " ".join(plain_words(typed))
    if status not in STATUSES:
        raise ShortlistError(f"“{typed[:40]}” is no status; choose among {', '.join(STATUSES)}.")
    return status


def tag(workspace: Workspace, papers: Iterable[str], tags: Sequence[str], tagged: bool) -> None:
    """Add or remove tags. One that is in use keeps its spelling, in whatever case it is typed."""
    with workspace.changing() as db:
        known = {own.casefold(): own for each in workspace.tags.values() for own in each}
        spelled = [known.setdefault(own.casefold(), own) for own in read_tags(tags)]
        for paper in papers:
            marks.set_tags(db, workspace.place(db, paper), spelled, tagged)


def set_statuses(workspace: Workspace, statuses: Mapping[str, str]) -> None:
    with workspace.changing() as db:
        now = time.time()
        for paper, status in statuses.items():
            marks.change_listing(db, workspace.place(db, paper), now, status=read_status(status))


class StaleEdit(ShortlistError):
    """The text was changed elsewhere after this edit of it began."""

    def __init__(self, what: str, stored: str) -> None:
        super().__init__(f"{what} changed elsewhere meanwhile, so your text is not stored yet.")
        self.stored = stored


def check_edit(what: str, stored: str, replacing: str | None, text: str) -> None:
    if replacing is not None and stored not in (replacing, text):
        raise StaleEdit(what, stored)


def rate(workspace: Workspace, name: str, value: int | None, subject: str = "") -> Paper:
    """Set a thumb to 1 or -1. 0 clears it, and an imported like too; None leaves that like."""
    with workspace.changing() as db:
        place = workspace.place(db, name)
        marks.rate(db, place, value, subject)
        return papers.by_keys(db, [place.key], workspace.profile.id)[0]


def save(
    workspace: Workspace,
    names: Iterable[str],
    saved: bool = True,
    subjects: Mapping[str, str] | None = None,
) -> None:
    """Save papers or take them off the list. `subjects` names what they were listed for."""
    with workspace.changing() as db:
        now = time.time()
        for name in names:
            subject = (subjects or {}).get(name, "")
            marks.change_listing(db, workspace.place(db, name), now, saved=saved, subject=subject)


def annotate(
    workspace: Workspace,
    name: str,
    *,
    status: str | None = None,
    note: str | None = None,
    replacing: str | None = None,
) -> None:
    """Set a paper's status or note; with `replacing`, only if that is still the stored note."""
    if note and len(note) > MAX_FIELD_LENGTH:
        raise ShortlistError(
            f"The note is longer than the limit of {MAX_FIELD_LENGTH:,} characters."
        )
    with workspace.changing() as db:
        place = workspace.place(db, name)
        if note is not None and (listing := workspace.marks.listings.get(place.key)):
            check_edit("This note was", listing.note, replacing, note)
        marks.change_listing(db, place, time.time(), status=status, note=note)


def add_to_note(workspace: Workspace, name: str, text: str, in_place_of: str = "") -> None:
    """Put a paragraph below the note, or in place of another, unless the note already has it."""
    with workspace.changing() as db:
        listing = workspace.marks.listings.get(workspace.place(db, name).key)
        note, text = listing.note if listing else "", text.strip()
        whole, old, new = (f"\n\n{part}\n\n" for part in (note.strip(), in_place_of, text))
        if in_place_of and old in whole:
            annotate(workspace, name, note=whole.replace(old, new if text else "\n\n", 1).strip())
        elif text and new not in whole:
            annotate(workspace, name, note=f"{note.rstrip()}\n\n{text}" if note else text)


def meant_by(workspace: Workspace, name: str) -> str:
    """Resolve an id from the command line.

    If `rank FILE` printed it, it means the paper printed.
    """
    if not (shown := cache.printed_under(workspace.library.cache_folder, name.strip())):
        return name
    with workspace.library.database.reading() as db:
        meant = {
            min(keys) if len(keys := papers.matching(db, paper)) == 1 else "": paper
            for paper in shown
        }
    if len(meant) == 1 and "" not in meant:
        return next(iter(meant))
    choices = " and ".join(
        f"“{shorten(without_math(paper.title), 50)}” "
        + (f"(use {key})" if key else "(add its file first)")
        for key, paper in meant.items()
    )
    raise ShortlistError(
        f"Nothing was changed: the id “{name}” was printed for {choices}."
        " The ids that rank prints for a stored collection are never in doubt."
    )
