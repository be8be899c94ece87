"""Commands for single papers and the reading list: rate, save and export."""

import sys
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.export import files, pages, related_work
from recommender.formats.records import Entry, by_subject
from recommender.formats.registry import FORMATS
from recommender.library import (
    Waiting,
    Workspace,
    marking,
    reading_list,
    retractions,
)
from recommender.library.marking import read_status, read_tags
from recommender.library.reading_list import ListFilter, Order, ReadingList
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title

ExportFormat = Literal[
    "bibtex", "ris", "csv", "markdown", "json", "html", "obsidian", "zotero", "pdfs", "table", "ids"
]
_FOR_OTHERS = {"html": "the page", "bibtex": "the BibTeX"}  # have no notes by default
Status = Annotated[str, Option(metavar="S", help="“to read”, reading or done.")]


def rate(
    paper: Annotated[str, Argument(metavar="ID", help="An id from rank, a DOI or an arXiv id.")],
    thumb: Annotated[Literal["up", "down", "clear"], Argument()],
    profile: options.Profile = "",
) -> None:
    """Give a paper a thumb, or clear its thumb or imported like."""
    value, done = {"up": (1, "Liked"), "down": (-1, "Disliked"), "clear": (0, "Cleared")}[thumb]
    workspace = options.open_workspace(profile)
    rated = marking.rate(workspace, marking.meant_by(workspace, paper), value)
    put(f"{done}: {marked_title(rated)}\n")


def save(
    ids: Annotated[
        list[str],
        Argument(metavar="ID...", help="Ids from rank, DOIs or arXiv ids; - reads standard input."),
    ],
    tag: Annotated[list[str] | None, Option(metavar="T", help="Add this tag.")] = None,
    untag: Annotated[list[str] | None, Option(metavar="T", help="Take this tag off.")] = None,
    note: Annotated[str | None, Option(metavar="TEXT", help="Add this to their notes.")] = None,
    replace_note: Annotated[
        str | None, Option(metavar="TEXT", help="Put this in place of their notes.")
    ] = None,
    status: Status = "",
    remove: Annotated[bool, Option("--remove", help="Take them off the list.")] = False,
    profile: options.Profile = "",
) -> None:
    """Put papers on the reading list, or change them there: all of them, or none."""
    if note is not None and replace_note is not None:
        raise ShortlistError("Give --note or --replace-note, but not both.")
    workspace = options.open_workspace(profile)
    names = [
        name for given in ids for name in (sys.stdin.read().split() if given == "-" else [given])
    ]
    with workspace.changing() as db:
        keys = [workspace.place(db, marking.meant_by(workspace, name)).key for name in names]
        keys, before = list(dict.fromkeys(keys)), workspace.marks.listings
        _check_known("tag", read_tags(untag or ()), chain(*workspace.tags.values()))
        marking.save(workspace, keys, not remove)
        if status:
            marking.set_statuses(workspace, dict.fromkeys(keys, status))
        marking.tag(workspace, keys, untag or (), tagged=False)
        marking.tag(workspace, keys, tag or (), tagged=True)
        for key in keys:
            if note is not None:
                marking.add_to_note(workspace, key, note)
            elif replace_note is not None:
                marking.annotate(workspace, key, note=replace_note)
    for paper in workspace.anywhere(keys):
        earlier, title = before.get(paper.id), marked_title(paper)
        done = "Removed" if remove else "Changed" if earlier and earlier.saved else "Saved"
        put(f"{done}: {title}\n")
        if earlier and replace_note is not None and earlier.note not in replace_note:
            terminal.tell(f"Its note was: {earlier.note}")
    if not keys:
        terminal.tell("No ids were given, so nothing was changed.")


def export(
    format: Annotated[ExportFormat | None, Option()] = None,
    output: options.Output = None,
    profile: options.Profile = "",
    tag: Annotated[list[str] | None, Option(metavar="T", help="Only papers with it.")] = None,
    status: Status = "",
    subject: Annotated[str, Option(metavar="NAME", help="Only papers on it.")] = "",
    collection: Annotated[str, Option(metavar="NAME", help="Only papers from it.")] = "",
    search: Annotated[str, Option(metavar="TEXT", help="Only papers with these words.")] = "",
    sort: Annotated[Order, Option()] = "saved",
    group: Annotated[
        Literal["subject"] | None,
        Option(help="List them under headings. In Markdown, as a skeleton of related work."),
    ] = None,
    notes: Annotated[
        bool | None,
        Option(
            "--notes/--no-notes",
            help="By default, html and bibtex have no notes, ratings or statuses.",
        ),
    ] = None,
    title: Annotated[str, Option(help="Of the HTML page.")] = "Reading list",
) -> None:
    """Write the reading list or a part of it. For obsidian and pdfs, --output is a folder."""
    files.check(output)
    workspace = options.open_workspace(profile)
    tags = read_tags(tag or ())
    saved = ReadingList(workspace, Waiting(terminal.tell_of_model))
    source = workspace.library.collections.get(collection).id if collection else None
    _check_known("tag", tags, saved.tags)
    if subject:
        _check_known("subject", [subject], saved.subjects.values())
    wanted = ListFilter(
        search, tags, status and read_status(status), subject, source, sort, bool(group)
    )
    entries = saved.for_export(wanted)

    by_ending = {known.extension: name for name, known in FORMATS.items()} | options.HTML
    chosen = format or options.format_of(output, by_ending, "markdown")
    why_empty = _why_empty(saved, entries)
    if why_empty and files.has_content(output):
        raise ShortlistError(f"{why_empty} {output} was left as it is.")
    if notes is None and chosen in _FOR_OTHERS and any(entry.note for entry in entries):
        terminal.tell(f"Your notes are left out of {_FOR_OTHERS[chosen]}; --notes puts them in.")
    if not (chosen not in _FOR_OTHERS if notes is None else notes):
        entries = reading_list.without_notes(entries, chosen)

    terminal.tell(*(retractions.warning(entry.paper) for entry in entries if entry.paper.retracted))
    if chosen == "obsidian":
        put(f"{saved.to_obsidian(entries, _folder(output, 'in your vault', '~/Vault/Papers'))}\n")
    elif chosen == "pdfs":
        _get_pdfs(entries, _folder(output, "for them", "~/Papers"))
    elif chosen == "zotero":
        _send_to_zotero(workspace, entries, output)
    else:
        put(_written(entries, chosen, title, is_grouped=wanted.is_grouped), output)
    if why_empty:
        terminal.tell(why_empty)


def _why_empty(saved: ReadingList, entries: Sequence[Entry]) -> str:
    if not saved.entries:
        return "The reading list is empty; save papers on the page, or with pick --save."
    if not entries:
        return f"None of {counted(len(saved.entries), 'saved paper')} passes those filters."
    return ""


def _check_known(kind: str, wanted: Sequence[str], known: Iterable[str]) -> None:
    """Refuse unknown names, lest a typing error pass for a change or empty an export."""
    names = {name.casefold(): name for name in known if name}
    for name in wanted:
        if name.casefold() not in names:
            listed = ", ".join(f"“{own}”" for own in sorted(names.values())[:50]) or "none"
            raise ShortlistError(f"No saved paper has the {kind} “{name}”; they have {listed}.")


def _folder(output: Path | None, which: str, example: str) -> Path:
    if not output:
        raise ShortlistError(f"Name a folder {which}, as in --output {example}.")
    return output


def _get_pdfs(entries: list[Entry], folder: Path) -> None:
    from recommender.library import pdf_folder  # slow to load, for rate and save

    with terminal.showing_progress() as progress:
        report = pdf_folder.save([entry.paper for entry in entries], folder, progress)
    for missing in report.missing:
        cause = f" ({missing.cause})" if missing.cause else ""
        put(f"{missing.link or '(no link)'}  {marked_title(missing.paper)}{cause}\n")
    _end_with(str(report), is_complete=report.is_complete)


def _send_to_zotero(workspace: Workspace, entries: list[Entry], output: Path | None) -> None:
    from recommender.library import to_zotero  # slow to load, for rate and save

    if output:
        raise ShortlistError("Zotero gets the papers directly; for a file, give --format ris.")
    if entries:
        with terminal.showing_progress() as progress:
            report = to_zotero.send(workspace, entries, progress)
        _end_with(str(report), is_complete=report.is_complete)


def _end_with(report: str, *, is_complete: bool) -> None:
    if not is_complete:
        raise ShortlistError(report)
    put(f"{report}\n")


def _written(entries: list[Entry], format: str, title: str, *, is_grouped: bool) -> str:
    match format:
        case "html":
            return pages.list_page(title, entries, is_grouped=is_grouped)
        case "markdown" if is_grouped:
            return related_work.skeleton(entries)
        case "ids":
            return "".join(f"{entry.paper.id}\n" for entry in entries)
        case "table" if is_grouped:
            return "\n".join(f"{name}\n{_table(own)}" for name, own in by_subject(entries).items())
        case "table":
            return _table(entries)
    return FORMATS[format].write(entries)


def _table(entries: list[Entry]) -> str:
    rows = [(e.paper.id, e.status, ", ".join(e.tags), marked_title(e.paper)) for e in entries]
    return terminal.table(["Id", "Status", "Tags", "Paper"], rows, wide="Paper")
