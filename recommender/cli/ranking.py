"""Commands that rank: rank, pick, search and similar."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.options import joined_interests
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.explain.explainer import Explainer
from recommender.explain.messages import (
    left_out_as_retracted,
    notices,
    search_notices,
    steering_notices,
    understood,
)
from recommender.formats.records import Entry
from recommender.importing.inputs import UnclearColumns
from recommender.library import Method, Request, Result, Waiting, Workspace, marking
from recommender.library.filters import constraints
from recommender.library.relevance import entries_found, entries_of
from recommender.library.search import search as search_library
from recommender.library.similar import similar as rank_similar
from recommender.library.unstored import ParsedFiles, Unstored, parse_once
from recommender.papers import Paper
from recommender.papers.duplicates.merging import merge_duplicates
from recommender.papers.retractions import marked_title
from recommender.planning import picks

ListFormat = Annotated[Literal["table", "json", "csv", "markdown", "bibtex", "ris"], Option()]


def rank(
    files: options.Files = None,
    interest: options.Interest = None,
    like: options.Like = None,
    dislike: options.Dislike = None,
    top: options.Top = 20,
    kind: options.Kind = None,
    institution: options.Institution = None,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Rank files, storing nothing, or the current collection for the current profile."""
    source = _source(files, profile, collection)
    request = source.request(joined_interests(interest), _papers(like), _papers(dislike))
    request = replace(request, constraints=constraints(kind, institution))
    result = ranked(source, request, method, no_model, wait, tells_reading=True)
    _print(source, entries_of(result, result.top(top).tolist()), format)


def pick(
    count: Annotated[int, Argument(min=1, max=picks.MAX_PICKS, help="How many papers.")],
    files: options.Files = None,
    interest: options.Interest = None,
    like: options.Like = None,
    dislike: options.Dislike = None,
    long_shots: Annotated[int, Option(min=0, help="How many of them are long shots.")] = 0,
    save: Annotated[bool, Option("--save", help="Put them on the reading list.")] = False,
    kind: options.Kind = None,
    institution: options.Institution = None,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Propose a reading list that is shared among your interests, with near-twins folded."""
    if save and files:
        raise ShortlistError("Only stored papers can be saved; add the files first.")
    source = _source(files, profile, collection)
    request = source.request(joined_interests(interest), _papers(like), _papers(dislike))
    request = replace(request, constraints=constraints(kind, institution))
    result = ranked(source, request, method, no_model, wait, tells_reading=True)
    passed = source.marks.passed_over if isinstance(source, Workspace) else []
    chosen = picks.pick(result, count, long_shots, result.papers.rows_of(passed))
    entries = []
    for one, entry in zip(chosen, entries_of(result, [one.row for one in chosen]), strict=True):
        why = f"Long shot. {entry.why}" if one.is_long_shot else entry.why
        if twins := [marked_title(twin) for twin in result.papers.at(one.twins)]:
            why += f". Stands for: {'; '.join(twins)}"
        entries.append(replace(entry, why=why, subject=one.subject.name))
    _print(source, entries, format)
    for subject in result.subjects:
        terminal.tell(f"{sum(one.subject is subject for one in chosen)} for {subject.name}")
    if len(chosen) < count and len(result.top(1)):
        terminal.tell(f"Only {len(chosen)} unsaved papers match what you want.")
    if save and isinstance(source, Workspace):
        subjects = {entry.paper.id: entry.subject for entry in entries}
        marking.save(source, subjects, subjects=subjects)


def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="A subject, a title or an author.")],
    top: options.Top = 20,
    kind: options.Kind = None,
    institution: options.Institution = None,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
) -> None:
    """Search every collection. No profile is read, and nothing is stored."""
    library, filters = options.open_library(), constraints(kind, institution)
    with terminal.showing_progress() as progress:
        waiting = Waiting(progress, for_all=wait)
        found = search_library(
            library, " ".join(text), top, method, filters, by_meaning=not no_model, waiting=waiting
        )
    if library.embedder.fault:
        terminal.tell(library.embedder.status(found.result.papers).message)
    terminal.tell(*understood(found.result))
    if not found.hits:
        terminal.tell(*search_notices(found.result))
    _print(None, entries_found(found), format)


def similar(
    paper: Annotated[str, Argument(metavar="ID", help="A stored paper's id, DOI or arXiv id.")],
    interest: Annotated[list[str] | None, Option(help="Words that steer it: “for video”.")] = None,
    top: options.Top = 20,
    kind: options.Kind = None,
    institution: options.Institution = None,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """List the current collection's papers that are most like one paper."""
    workspace = options.open_workspace(profile, collection)
    steering, filters = joined_interests(interest) or "", constraints(kind, institution)
    with terminal.showing_progress() as progress:
        workspace.library.opener.open(workspace.collection.id, progress)
        result, steered = rank_similar(
            workspace,
            workspace.paper_named(paper),
            steering,
            {},
            filters,
            method,
            by_meaning=not no_model,
            waiting=Waiting(progress, for_all=wait),
        )
    rows = [row for row in result.top(top).tolist() if result.matches[row]]
    terminal.tell(*steering_notices(result, steered))
    _print(workspace, entries_of(result, rows, Explainer.of_similar(result, steered)), format)


def _source(files: list[Path] | None, profile: str, collection: str) -> Workspace | Unstored:
    if files and (profile or collection):
        raise ShortlistError("Give files, or a stored --profile and --collection, but not both.")
    if files:
        return Unstored(_papers(files))
    workspace = options.open_workspace(profile, collection)
    with terminal.showing_progress() as progress:
        workspace.library.opener.open(workspace.collection.id, progress)
    return workspace


def _papers(files: list[Path] | None) -> list[Paper]:
    if not files:
        return []
    papers, remarks = parse_once(options.expanded(files), _parse)
    terminal.tell(*remarks)
    return papers


def _parse(files: Sequence[Path]) -> ParsedFiles:
    from recommender.formats.folders import read_papers  # slow to load
    from recommender.formats.reader import read_file, with_distinct_ids

    records: list[Paper] = []
    remarks = []
    for path in files:
        if path.is_dir():
            result = read_papers(path)
        else:
            with options.open_file(path) as file:
                result = read_file(file)
        if result.question and not result.records:
            raise UnclearColumns(str(path), result.question, is_readable=False)
        result.require_papers(str(path))
        records += result.records
        remarks += terminal.remarks(str(path), result.problems, result.warnings)
    return ParsedFiles(with_distinct_ids(merge_duplicates(records)), remarks)


def ranked(
    source: Workspace | Unstored,
    request: Request,
    method: Method,
    no_model: bool,
    wait: bool = False,
    tells_reading: bool = False,
) -> Result:
    """Rank the papers, and tell the reader what they should know about the result."""
    with terminal.showing_progress() as progress:
        waiting = Waiting(progress, for_all=wait)
        result = source.rank(request, method, by_meaning=not no_model, waiting=waiting)
    if source.opened.embedder.fault:
        terminal.tell(source.opened.embedder.status(result.papers).message)
    terminal.tell(*(understood(result) if tells_reading else ()), *notices(result))
    if len(result.top(1)) and (retracted := left_out_as_retracted(result)):
        terminal.tell(f"{retracted}; search finds such papers.")
    return result


def _print(source: Workspace | Unstored | None, entries: list[Entry], format: str) -> None:
    if isinstance(source, Unstored):
        source.note_printed(entry.paper for entry in entries)
    if format != "table":
        from recommender.formats.registry import FORMATS  # slow to load

        put(FORMATS[format].write(entries))
    elif entries:
        has_several = len({entry.subject for entry in entries} - {""}) > 1
        rows = [
            (str(place), entry.paper.id, f"{entry.score:.2f}", _described(entry, has_several))
            for place, entry in enumerate(entries, 1)
        ]
        put(terminal.table(["#", "Id", "Score", "Paper"], rows, wide="Paper"))


def _described(entry: Entry, with_subject: bool) -> str:
    label = " (derived label)" if entry.paper.title_derived else ""
    subject = f"[{entry.subject}] " if with_subject and entry.subject else ""
    return f"{marked_title(entry.paper)}{label}\n  {subject}{entry.why}"
