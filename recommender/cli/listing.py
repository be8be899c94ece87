"""Commands for the reading list: save and export."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.output import put
from recommender.errors import ShortlistError
from recommender.export import pages
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import reading_list
from recommender.library.reading_list import Order, ReadingList, Selection, read_status, read_tags
from recommender.papers.cleaning import without_math
from recommender.papers.labels import counted

Format = Literal["bibtex", "ris", "csv", "markdown", "json", "html", "obsidian", "table", "ids"]
Status = Annotated[str, Option(metavar="S", help="“to read”, reading or done.")]


def save(
    ids: Annotated[
        list[str],
        Argument(metavar="ID...", help="Ids from rank, DOIs or arXiv ids; - reads standard input."),
    ],
    tag: Annotated[list[str] | None, Option(metavar="T", help="Add this tag.")] = None,
    untag: Annotated[list[str] | None, Option(metavar="T", help="Take this tag off.")] = None,
    note: Annotated[str | None, Option(metavar="N", help="In place of their notes.")] = None,
    status: Status = "",
    remove: Annotated[bool, Option("--remove", help="Take them off the list.")] = False,
    profile: options.Profile = "",
) -> None:
    """Put papers on the reading list, or change them there: all of them, or none."""
    workspace = options.open_workspace(profile)
    names = [
        name for given in ids for name in (sys.stdin.read().split() if given == "-" else [given])
    ]
    with workspace.changing() as db:
        keys = [workspace.place(db, workspace.meant_by(name)).key for name in names]
        keys, before = list(dict.fromkeys(keys)), workspace.marks.listings
        _check_known("tag", read_tags(untag or ()), chain(*workspace.tags.values()))
        workspace.save(keys, not remove)
        if status:
            reading_list.set_statuses(workspace, dict.fromkeys(keys, status))
        reading_list.tag(workspace, keys, untag or (), tagged=False)
        reading_list.tag(workspace, keys, tag or (), tagged=True)
        for key in keys if note is not None else ():
            workspace.annotate(key, note=note)
    for paper in workspace.anywhere(keys):
        earlier, title = before.get(paper.id), without_math(paper.title)
        done = "Removed" if remove else "Changed" if earlier and earlier.saved else "Saved"
        put(f"{done}: {title}\n")
        if earlier and note is not None and earlier.note not in note:
            terminal.tell(f"Its note was: {earlier.note}")
    if not keys:
        terminal.tell("No ids were given, so nothing was changed.")


def export(
    format: Annotated[Format | None, Option()] = None,
    output: options.Output = None,
    profile: options.Profile = "",
    tag: Annotated[list[str] | None, Option(metavar="T", help="Only papers with it.")] = None,
    status: Status = "",
    subject: Annotated[str, Option(metavar="NAME", help="Only papers on it.")] = "",
    collection: Annotated[str, Option(metavar="NAME", help="Only papers from it.")] = "",
    search: Annotated[str, Option(metavar="TEXT", help="Only papers with these words.")] = "",
    sort: Annotated[Order, Option()] = "saved",
    notes: Annotated[
        bool | None, Option("--notes/--no-notes", help="By default, all but html have them.")
    ] = None,
    title: Annotated[str, Option(help="Of the HTML page.")] = "Reading list",
) -> None:
    """Write the reading list or a part of it. For obsidian, --output is a folder."""
    workspace = options.open_workspace(profile)
    saved, tags = ReadingList(workspace), read_tags(tag or ())
    source = workspace.library.collection(collection).id if collection else None
    _check_known("tag", tags, saved.tags)
    if subject:
        _check_known("subject", [subject], saved.subjects.values())
    wanted = Selection(search, tags, status and read_status(status), subject, source, sort)
    entries = saved.for_export(wanted)

    by_ending = {known.extension: name for name, known in FORMATS.items()} | options.HTML
    chosen = format or options.format_of(output, by_ending, "markdown")
    if notes is None and chosen == "html" and any(entry.note for entry in entries):
        terminal.tell("Your notes are left out of the page; --notes puts them in.")
    if not (chosen != "html" if notes is None else notes):
        entries = [replace(entry, note="") for entry in entries]

    if chosen == "obsidian":
        _to_obsidian(saved, entries, output)
    else:
        put(_written(entries, chosen, title), output)
    if not saved.entries:
        terminal.tell("The reading list is empty; save papers on the page, or with pick --save.")
    elif not entries:
        terminal.tell(f"None of {counted(len(saved.entries), 'saved paper')} passes those filters.")


def _check_known(kind: str, wanted: Sequence[str], known: Iterable[str]) -> None:
    """A typing error must not pass for a change, or replace an export with an empty one."""
    names = {name.casefold(): name for name in known if name}
    for name in wanted:
        if name.casefold() not in names:
            listed = ", ".join(f"“{own}”" for own in sorted(names.values())[:50]) or "none"
            raise ShortlistError(f"No saved paper has the {kind} “{name}”; they have {listed}.")


def _to_obsidian(saved: ReadingList, entries: list[Entry], folder: Path | None) -> None:
    if not folder:
        raise ShortlistError("Name a folder in your vault, as in --output ~/Vault/Papers.")
    put(f"{saved.to_obsidian(entries, folder)}\n")


def _written(entries: list[Entry], format: str, title: str) -> str:
    match format:
        case "html":
            return pages.list_page(title, entries)
        case "ids":
            return "".join(f"{entry.paper.id}\n" for entry in entries)
        case "table":
            rows = [
                (e.paper.id, e.status, ", ".join(e.tags), without_math(e.paper.title))
                for e in entries
            ]
            return terminal.table(["Id", "Status", "Tags", "Paper"], rows, wide="Paper")
    return FORMATS[format].write(entries)
