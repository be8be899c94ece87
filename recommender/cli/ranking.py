"""Commands that rank: rank, pick, search and schedule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.export import pages
from recommender.export.files import check, has_content
from recommender.formats.folders import read_papers
from recommender.formats.reader import with_distinct_ids
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import (
    Method,
    Request,
    Result,
    Waiting,
    Workspace,
    left_out_as_retracted,
    notices,
    search_notices,
    understood,
)
from recommender.library.adding import require_papers
from recommender.library.parsed_files import Parsed, parse_once
from recommender.library.search import BY_TITLE
from recommender.library.search import search as search_library
from recommender.library.unstored import Unstored
from recommender.papers import Paper
from recommender.papers.duplicates.merging import merge_duplicates
from recommender.papers.retractions import marked_title
from recommender.planning import picks
from recommender.planning.schedule import Schedule

ListFormat = Annotated[Literal["table", "json", "csv", "markdown", "bibtex", "ris"], Option()]


def rank(
    files: options.Files = None,
    interest: options.Interest = None,
    like: options.Like = None,
    dislike: options.Dislike = None,
    top: options.Top = 20,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Rank files, storing nothing, or the current collection for the current profile."""
    source = _source(files, profile, collection)
    request = source.request(_text(interest), _papers(like), _papers(dislike))
    result = _ranked(source, request, method, no_model, wait, tells_reading=True)
    _print(source, entries_of(result, result.top(top).tolist()), format)


def pick(
    count: Annotated[int, Argument(min=1, max=picks.MAX_PICKS, help="How many papers.")],
    files: options.Files = None,
    interest: options.Interest = None,
    like: options.Like = None,
    dislike: options.Dislike = None,
    long_shots: Annotated[int, Option(min=0, help="How many of them are long shots.")] = 0,
    save: Annotated[bool, Option("--save", help="Put them on the reading list.")] = False,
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
    request = source.request(_text(interest), _papers(like), _papers(dislike))
    result = _ranked(source, request, method, no_model, wait, tells_reading=True)
    passed = source.passed_over() if isinstance(source, Workspace) else []
    chosen = picks.pick(result, count, long_shots, result.papers.rows_of(passed))
    names, entries = result.explainer.subject_names, []
    for one, entry in zip(chosen, entries_of(result, [one.row for one in chosen]), strict=True):
        why = f"Long shot. {entry.why}" if one.is_long_shot else entry.why
        if twins := [marked_title(twin) for twin in result.papers.at(one.twins)]:
            why += f". Stands for: {'; '.join(twins)}"
        entries.append(
            replace(entry, why=why, interest=names[one.subject], subject=names[one.subject])
        )
    _print(source, entries, format)
    for subject, name in enumerate(names):
        terminal.tell(f"{sum(one.subject == subject for one in chosen)} for {name}")
    if len(chosen) < count and len(result.top(1)):
        terminal.tell(f"Only {len(chosen)} unsaved papers match what you want.")
    if save and isinstance(source, Workspace):
        subjects = {entry.paper.id: entry.subject for entry in entries}
        source.save(subjects, subjects=subjects)


def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="A subject, a title or an author.")],
    top: options.Top = 20,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
) -> None:
    """Search every collection. No profile is read, and nothing is stored."""
    library = options.open_library()
    with terminal.showing_progress() as progress:
        waiting = Waiting(progress, for_all=wait)
        found = search_library(
            library, " ".join(text), top, method, by_meaning=not no_model, waiting=waiting
        )
    if library.embedder.fault:
        terminal.tell(library.embedder.status(found.result.papers).message)
    terminal.tell(*understood(found.result))
    if not found.hits:
        terminal.tell(*search_notices(found.result))
    rows = [hit.row for hit in found.hits if hit.row is not None]
    ranked = dict(zip(rows, entries_of(found.result, rows), strict=True))
    entries = [
        replace(ranked[row] if row is not None else Entry(paper, why=BY_TITLE), score=score)
        for paper, score, row in found.hits
    ]
    _print(None, entries, format)


def schedule(
    interest: options.Interest = None,
    visits: Annotated[int, Option(min=0, help="Fill each poster session up to so many.")] = 8,
    time_zone: Annotated[str, Option(help="The venue's, such as Asia/Seoul; it is kept.")] = "",
    format: Annotated[Literal["table", "ics", "html"] | None, Option()] = None,
    output: options.Output = None,
    no_model: options.NoModel = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
    city: Annotated[str, Option(help="Yours, where it meets in several; it is kept.")] = "",
) -> None:
    """Lay the reading list out by day and session."""
    from recommender.export import calendar  # slow to load

    check(output)  # before the time zone is stored
    workspace = options.open_workspace(profile, collection)
    if not workspace.papers.has_times:
        raise ShortlistError(f"The collection “{workspace.collection.name}” has no session times.")
    cities = workspace.papers.cities
    time_zone = cities.get(city.title(), time_zone)
    if (city and city.title() not in cities) or (cities and not time_zone + workspace.time_zone()):
        raise ShortlistError(
            f"The conference meets in {', '.join(cities)}; choose one with --city."
            if cities
            else "The conference meets in one city only, so leave --city out."
        )
    if time_zone:
        workspace.set_time_zone(time_zone)
    if not (zone := time_zone or workspace.time_zone()):
        raise ShortlistError(
            "The venue's time zone is unknown; give it, as in --time-zone Asia/Seoul."
        )
    if interest or workspace.is_guided:
        result = _ranked(workspace, workspace.request(_text(interest)), "best", no_model)
    else:  # the saved papers alone, with nothing to rank or to remark on
        result = workspace.rank(workspace.request(), by_meaning=False)
    plan = workspace.plan(result, zone, visits)
    writers: dict[str, Callable[[Schedule], str | bytes]] = {
        "table": _schedule_table,
        "ics": calendar.calendar,
        "html": pages.schedule_page,
    }
    chosen = format or options.format_of(output, {"ics": "ics"} | options.HTML, "table")
    nothing = "Nothing is planned yet; give --interest, or save papers with pick --save."
    if not plan.sessions and has_content(output):
        raise ShortlistError(f"{nothing} {output} was left as it is.")
    put(writers[chosen](plan), output)
    if not plan.sessions:
        terminal.tell(nothing)


def _schedule_table(plan: Schedule) -> str:
    lines = [f"{plan.title}, in {plan.zone} time"]
    for day, sessions in plan.days():
        lines += ["", day]
        for session in sessions:
            lines.append(f"  {session.hours}  {session.name}  {session.room}".rstrip())
            for visit in session.visits:
                place = "Talk" if session.kind == "talk" else session.place(visit)
                remark = "" if visit.is_saved else " (suggested)"
                lines.append(f"    {place:6} {marked_title(visit.paper)}{remark}")
            if session.clash:
                lines.append(f"    ! {session.clash}")
    if plan.without_slot:
        lines += ["", "Saved, without a slot here"]
    lines += [f"    {marked_title(paper)}" for paper in plan.without_slot]
    return "\n".join(lines) + "\n"


def _source(files: list[Path] | None, profile: str, collection: str) -> Workspace | Unstored:
    if files and (profile or collection):
        raise ShortlistError("Give files, or a stored --profile and --collection, but not both.")
    if files:
        return Unstored(_papers(files))
    workspace = options.open_workspace(profile, collection)
    with terminal.showing_progress() as progress:
        workspace.library.open(workspace.collection.id, progress)
    return workspace


def _papers(files: list[Path] | None) -> list[Paper]:
    if not files:
        return []
    papers, remarks = parse_once(options.expanded(files), _parse)
    terminal.tell(*remarks)
    return papers


def _parse(files: Sequence[Path]) -> Parsed:
    records: list[Paper] = []
    remarks = []
    for path in files:
        result = read_papers(path) if path.is_dir() else terminal.read(path)
        require_papers(str(path), result)
        records += result.records
        remarks += terminal.remarks(str(path), result)
    return Parsed(with_distinct_ids(merge_duplicates(records)), remarks)


def _text(interests: list[str] | None) -> str | None:
    return None if interests is None else "\n\n".join(interests)


def _ranked(
    source: Workspace | Unstored,
    request: Request,
    method: Method,
    no_model: bool,
    wait: bool = False,
    tells_reading: bool = False,
) -> Result:
    """Also tells the reader what they should know about the result."""
    with terminal.showing_progress() as progress:
        waiting = Waiting(progress, for_all=wait)
        result = source.rank(request, method, by_meaning=not no_model, waiting=waiting)
    if source.embedder.fault:
        terminal.tell(source.embedder.status(result.papers).message)
    terminal.tell(*(understood(result) if tells_reading else ()), *notices(result))
    if len(result.top(1)) and (retracted := left_out_as_retracted(result)):
        terminal.tell(f"{retracted}; search finds such papers.")
    return result


def entries_of(result: Result, rows: list[int]) -> list[Entry]:
    return [
        Entry(
            result.papers[row],
            score=float(result.totals[row]),
            why=str(explanation),
            interest=explanation.interest,
            subject=explanation.subject,
        )
        for row, explanation in zip(rows, result.explainer.explain(rows), strict=True)
    ]


def _print(source: Workspace | Unstored | None, entries: list[Entry], format: str) -> None:
    if isinstance(source, Unstored):
        source.note_printed(entry.paper for entry in entries)
    if format != "table":
        put(FORMATS[format].write(entries))
    elif entries:
        rows = [
            (str(place), entry.paper.id, f"{entry.score:.2f}", _described(entry))
            for place, entry in enumerate(entries, 1)
        ]
        put(terminal.table(["#", "Id", "Score", "Paper"], rows, wide="Paper"))


def _described(entry: Entry) -> str:
    label = " (derived label)" if entry.paper.title_derived else ""
    subject = f"[{entry.interest}] " if entry.interest else ""
    return f"{marked_title(entry.paper)}{label}\n  {subject}{entry.why}"
