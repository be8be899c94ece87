"""Commands that change the library."""

import os
import re
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option

from recommender.background import Progress
from recommender.cli import options, terminal
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.formats import folders
from recommender.formats.columns import FIELDS, Columns
from recommender.formats.headers import meaning
from recommender.formats.reader import ReadResult
from recommender.library import Damaged, Fetched, Receipt, adding, fetching, looking_up, retractions
from recommender.library.reading import read_to_add
from recommender.papers.retractions import marked_title

_DAY = ["%Y-%m-%d"]


def add(
    items: Annotated[
        list[str],
        Argument(
            metavar="FILE_OR_SOURCE...",
            help="Files, PDFs or folders; or icml-2026, acl-2026, arxiv:cs.LG,stat.ML,"
            " biorxiv:CATEGORY, medrxiv:CATEGORY, pubmed:QUERY, orcid:ID, DOIs, arXiv ids,"
            " pmlr:267, zotero, a URL.",
        ),
    ],
    like: Annotated[bool, Option("--like", help="Add them as papers that you like.")] = False,
    to: Annotated[str, Option(metavar="NAME", help="The collection to add to or make.")] = "",
    since: Annotated[datetime | None, Option(formats=_DAY, help="A feed's first day.")] = None,
    until: Annotated[datetime | None, Option(formats=_DAY, help="A feed's last day.")] = None,
    title_column: Annotated[str | None, Option(help="The header above the titles.")] = None,
    abstract_column: Annotated[str | None, Option(help="The header above the abstracts.")] = None,
    profile: options.Profile = "",
    repeated_titles: Annotated[
        bool, Option("--repeated-titles", help="The titles repeat, and are right.")
    ] = False,
    column: Annotated[
        list[str] | None,
        Option(metavar="FIELD=HEADER", help="The header above any field, such as authors=Who."),
    ] = None,
    encoding: Annotated[
        str, Option(metavar="NAME", help="The files' encoding, such as windows-1250.")
    ] = "",
) -> None:
    """Add papers to the library, and print a receipt. Files given together share a collection."""
    if like and to:
        raise ShortlistError("Liked papers belong to a profile, so --like does not go with --to.")
    chosen = {"title": title_column, "abstract": abstract_column}
    columns = {field: header for field, header in chosen.items() if header is not None}
    columns |= dict(map(_field_and_header, column or ()))
    days = fetching.Days(since.date() if since else None, until.date() if until else None)
    library = options.open_library()
    profile_id = library.profile(profile).id

    wanted = [item for item in items if _is_source(item)]
    files = options.expanded(item for item in items if item not in wanted)
    with terminal.showing_progress() as progress, retractions.watching(library) as warnings:
        read = partial(_read, columns, encoding, library.folder, progress)
        pdfs = [path for path in files if folders.is_pdf(path.name) and path.is_file()]
        arrivals = [_arrival(p, read(p), repeated_titles) for p in files if p not in pdfs]
        arrivals = adding.with_pdfs(arrivals, [folders.file_at(p, p.name) for p in pdfs], progress)
        arrivals += [fetching.fetch(source, progress, days) for source in fetching.grouped(wanted)]
        receipts = library.add(arrivals, profile_id, into=to, as_liked=like, progress=progress)
    arrivals.clear()  # their memory is needed for the index
    for receipt in receipts:
        _print_receipt(receipt)
        if receipt.collection:
            with terminal.showing_progress() as progress:
                library.members(receipt.collection, progress)
    terminal.tell(*warnings)
    if not all(receipt.is_complete for receipt in receipts):
        raise Exit(1)


def _field_and_header(choice: str) -> tuple[str, str]:
    name, equals, header = choice.partition("=")
    if not equals or (field := meaning(name)[0]) not in FIELDS:
        raise ShortlistError(f"--column takes FIELD=HEADER, with one of: {', '.join(FIELDS)}.")
    return field, header


def _read(
    columns: Columns, encoding: str, scratch: Path, progress: Progress, path: Path
) -> ReadResult:
    if path.is_dir():
        return folders.read_folder(folders.files_in(path), columns, encoding, progress)
    return terminal.read(path, lambda file: read_to_add(file, columns, scratch, progress, encoding))


def _arrival(path: Path, result: ReadResult, titles_may_repeat: bool) -> Fetched:
    name = path.resolve().name if path.is_dir() else path.name  # of "." too
    try:
        return adding.from_file(name, result, titles_may_repeat=titles_may_repeat)
    except adding.Question as question:
        headers = ", ".join(f"“{header[:40]}”" for header in question.headers[:40])
        raise ShortlistError(
            f"{question} Nothing was added; choose among {headers} with --title-column,"
            " or confirm with --repeated-titles."
        ) from None


def _is_source(item: str) -> bool:
    """A bare word that is no file is taken for a source, whose error then lists the kinds."""
    is_bare_word = re.fullmatch(r"\w[\w:-]*", item)
    return bool(fetching.is_source(item) or is_bare_word) and not os.path.exists(item)  # noqa: PTH110


def refresh(
    collection: Annotated[str, Option(metavar="NAME", help="Only this collection.")] = "",
) -> None:
    """Fetch what is new from every source in the library."""
    library = options.open_library()
    only = library.collection(collection).id if collection else None
    due = [s for s in library.imports() if s.is_source and only in (None, s.collection)]
    if not due:
        raise ShortlistError("There is no source to refresh; add one, such as arxiv:cs.LG.")
    all_went_well = True
    for source in due:
        try:
            with terminal.showing_progress() as progress, retractions.watching(library) as warnings:
                receipt = library.refresher.refresh(source, progress)
            _print_receipt(receipt)
            terminal.tell(*warnings)
            all_went_well &= receipt.is_complete
        except Damaged:
            raise
        except ShortlistError as error:
            terminal.tell(f"{source.name}: {error}")
            all_went_well = False
    if not all_went_well:
        raise Exit(1)


def abstracts(
    liked: Annotated[bool, Option("--liked", help="Of the papers added as liked.")] = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Ask OpenAlex for a collection's missing abstracts. It sees those papers' DOIs or titles."""
    workspace = options.open_workspace(profile, collection)
    library = workspace.library
    with terminal.showing_progress() as progress, retractions.watching(library) as warnings:
        delivery = looking_up.abstracts(workspace, progress, liked=liked)
        (receipt,) = library.store([delivery], progress)
    _print_receipt(receipt)
    terminal.tell(*warnings)
    if not receipt.is_complete:
        raise Exit(1)


def _print_receipt(receipt: Receipt) -> None:
    put(f"{receipt}\n")
    terminal.report_first_papers(receipt)
    terminal.tell(*terminal.remarks(receipt.name, receipt))
    terminal.report_merges(receipt)


def rate(
    paper: Annotated[str, Argument(metavar="ID", help="An id from rank, a DOI or an arXiv id.")],
    thumb: Annotated[Literal["up", "down", "clear"], Argument()],
    profile: options.Profile = "",
) -> None:
    """Give a paper a thumb, or clear its thumb or imported like."""
    value, done = {"up": (1, "Liked"), "down": (-1, "Disliked"), "clear": (0, "Cleared")}[thumb]
    workspace = options.open_workspace(profile)
    put(f"{done}: {marked_title(workspace.rate(workspace.meant_by(paper), value))}\n")


def rename(
    collection: Annotated[str, Argument(metavar="COLLECTION")],
    name: Annotated[str, Argument(metavar="NEW_NAME")],
) -> None:
    """Give a collection another name."""
    library = options.open_library()
    old = library.collection(collection)
    library.rename_collection(old.id, name)
    put(f"“{old.name}” is now “{adding.checked_name(name)}”.\n")
