"""Commands that fill collections: add, refresh, abstracts and rename."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from recommender import sources
from recommender.cli import options, terminal
from recommender.cli.terminal import PROBLEMS_SHOWN, put, tell
from recommender.errors import ShortlistError
from recommender.formats import folders
from recommender.formats.columns import FIELDS, field_of
from recommender.formats.records import ReadOptions
from recommender.importing.inputs import (
    Destination,
    File,
    Folder,
    Input,
    Refresh,
    Source,
)
from recommender.importing.receipts import Receipt
from recommender.library import (
    Damaged,
    Library,
    missing_abstracts,
    retractions,
)
from recommender.papers import labels
from recommender.papers.cleaning import without_math
from recommender.sources import arxiv_search

_DAY = ["%Y-%m-%d"]
_MERGES_SHOWN = 5


def add(
    items: Annotated[
        list[str],
        Argument(
            metavar="FILE_OR_SOURCE...",
            help="Files, PDFs or folders; or icml-2026, acl-2026, arxiv:cs.LG,stat.ML,"
            " biorxiv:CATEGORY, medrxiv:CATEGORY, pubmed:QUERY, issn:NUMBER, feed:URL, orcid:ID,"
            " DOIs, arXiv ids, pmlr:267, zotero, a URL.",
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
        Option(
            metavar="FIELD=HEADER",
            help="The header above any field, such as authors=Who; for one tab, Autumn!title=What.",
        ),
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
    wanted = [item for item in items if _is_source(item)]
    paths = options.expanded(item for item in items if item not in wanted)
    inputs = [_input(path, ReadOptions(columns, encoding, repeated_titles)) for path in paths]
    days = since.date() if since else None, until.date() if until else None
    inputs += [Source(name, *days) for name in sources.grouped(wanted)]
    library = options.open_library()
    destination = Destination(library.profiles.get(profile).id, like, to)
    # arXiv often fails for single papers, which must not cost the others.
    by_id: list[Input] = [
        i for i in inputs if isinstance(i, Source) and arxiv_search.ids_in(i.name)
    ]
    others = [given for given in inputs if given not in by_id]
    if False in [_add(library, part, destination) for part in (others, by_id) if part]:
        raise Exit(1)


def _add(library: Library, inputs: Sequence[Input], destination: Destination) -> bool:
    """Add the inputs, and print their receipts. Returns whether all that was asked for came."""
    with terminal.showing_progress() as progress, retractions.watching(library) as warnings:
        receipts = library.add(inputs, destination, progress)
    for receipt in receipts:
        _print_receipt(receipt)
    terminal.tell(*warnings)
    return all(receipt.is_complete for receipt in receipts)


def _field_and_header(choice: str) -> tuple[str, str]:
    name, equals, header = choice.partition("=")
    part, mark, name = name.rpartition("!")
    if not equals or (field := field_of(name)[0]) not in FIELDS:
        raise ShortlistError(f"--column takes FIELD=HEADER, with one of: {', '.join(FIELDS)}.")
    return part + mark + field, header


def _input(path: Path, read_options: ReadOptions) -> Input:
    if path.is_dir():
        return Folder(path.resolve().name, folders.files_in(path), read_options)
    return File(path.name, partial(options.open_file, path), read_options)


def _is_source(item: str) -> bool:
    """Tell a source from a file.

    A bare word that is no file is taken for a source, whose error then lists the kinds.
    """
    is_bare_word = re.fullmatch(r"\w[\w:-]*", item)
    return bool(sources.is_source(item) or is_bare_word) and not os.path.exists(item)  # noqa: PTH110


def refresh(
    collection: Annotated[str, Option(metavar="NAME", help="Only this collection.")] = "",
) -> None:
    """Fetch what is new from every source in the library."""
    library = options.open_library()
    only = library.collections.get(collection).id if collection else None
    due = [s for s in library.imports.all() if s.is_source and only in (None, s.collection)]
    if not due:
        raise ShortlistError("There is no source to refresh; add one, such as arxiv:cs.LG.")
    all_went_well = True
    for source in due:
        try:
            all_went_well &= _add(library, [Refresh(source)], Destination())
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
    if not _add(workspace.library, *missing_abstracts.to_add(workspace, liked=liked)):
        raise Exit(1)


def _print_receipt(receipt: Receipt) -> None:
    put(f"{receipt}\n")
    _report_first_papers(receipt)
    terminal.tell(*terminal.remarks(receipt.name, receipt.problems, receipt.warnings))
    _report_merges(receipt)


def rename(
    collection: Annotated[str, Argument(metavar="COLLECTION")],
    name: Annotated[str, Argument(metavar="NEW_NAME")],
) -> None:
    """Give a collection another name."""
    library = options.open_library()
    old = library.collections.get(collection)
    library.collections.rename(old.id, name)
    put(f"“{old.name}” is now “{labels.checked_name(name)}”.\n")


def _report_first_papers(receipt: Receipt) -> None:
    for paper in receipt.first_papers:
        tell(f"- {' | '.join(filter(None, labels.glance(paper)))}")


def _report_merges(receipt: Receipt) -> None:
    """Name the first merges, and past those only the ones whose titles differ."""
    differing = sum(merge.title != merge.other_title for merge in receipt.merges)
    shown = min(PROBLEMS_SHOWN, max(_MERGES_SHOWN, differing))  # a receipt has those first
    for merge in receipt.merges[:shown]:
        title, other = without_math(merge.title), without_math(merge.other_title)
        origin = merge.other_import or "your saved and rated papers"
        tell(f"{receipt.name}: “{title}” merged with “{other}” from {origin}.")
    if (more := len(receipt.merges) - shown) > 0:
        tell(f"{receipt.name}: and {more:,} more merges.")
