"""Commands that rank: rank, pick, search, digest and schedule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.output import check, put
from recommender.errors import ShortlistError
from recommender.export import pages
from recommender.formats import plain
from recommender.formats.folders import read_papers
from recommender.formats.reader import with_distinct_ids
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import (
    NO_MATCH,
    Library,
    Method,
    Request,
    Result,
    Waiting,
    Workspace,
    digests,
    has_typing_error,
    notices,
    understood,
)
from recommender.library.adding import require_papers
from recommender.library.parsed_files import Parsed, parse_once
from recommender.library.search import BY_TITLE
from recommender.library.search import search as search_library
from recommender.library.unstored import Unstored
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import counted
from recommender.papers.merging import merge_duplicates
from recommender.planning import picks
from recommender.planning.schedule import Schedule

ListFormat = Annotated[Literal["table", "json", "csv", "markdown", "bibtex", "ris"], Option()]
_HTML = {"html": "html", "htm": "html"}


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
    _print(source, _entries(result, result.top(top).tolist()), format)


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
    for one, entry in zip(chosen, _entries(result, [one.row for one in chosen]), strict=True):
        why = f"Long shot. {entry.why}" if one.is_long_shot else entry.why
        if twins := [without_math(twin.title) for twin in result.papers.at(one.twins)]:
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
        source.save(entry.paper.id for entry in entries)


def search(
    text: Annotated[list[str], Argument(metavar="TEXT", help="A subject, a title or an author.")],
    top: options.Top = 20,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    wait: options.Wait = False,
) -> None:
    """Search every collection. No profile is read, and nothing is stored."""
    library = Library()
    with terminal.showing_progress() as progress:
        waiting = Waiting(progress, for_all=wait)
        found = search_library(
            library, " ".join(text), top, method, by_meaning=not no_model, waiting=waiting
        )
    if library.embedder.fault:
        terminal.tell(library.embedder.status(found.result.papers).message)
    terminal.tell(*understood(found.result))
    if not found.hits:
        terminal.tell("No paper matches that search.", *notices(found.result)[1:])
    rows = [hit.row for hit in found.hits if hit.row is not None]
    ranked = dict(zip(rows, _entries(found.result, rows), strict=True))
    entries = [
        replace(ranked[row] if row is not None else Entry(paper, why=BY_TITLE), score=score)
        for paper, score, row in found.hits
    ]
    _print(None, entries, format)


def digest(
    interest: options.Interest = None,
    top: options.Top = 10,
    format: Annotated[Literal["markdown", "html"] | None, Option()] = None,
    output: options.Output = None,
    no_model: options.NoModel = False,
    profile: options.Profile = "",
    collection: Annotated[str, Option(metavar="NAME", help="Only this collection.")] = "",
) -> None:
    """Write each collection's best papers that arrived since the last digest, with reasons."""
    library = Library()
    reader = library.profile(profile)
    covered = [library.collection(collection)] if collection else digests.covered(library)
    workspaces = [Workspace(library, reader, each) for each in covered]
    if not _is_guided(workspaces[0], interest):
        raise ShortlistError("A digest needs --interest, or a profile with interests or likes.")
    text = "\n\n".join(interest) if interest else reader.interests

    sections: list[tuple[Workspace, pages.DigestSection]] = []
    mistyped = set()
    for workspace in workspaces:
        named = {entry.paper.id for _, section in sections for entry in section.entries}
        is_new = digests.unseen(workspace, text, named)
        section = pages.DigestSection(f"New in {workspace.collection.name}", "")
        if is_new.any():
            result = _ranked(workspace, workspace.request(text, within=is_new), "best", no_model)
            entries = _entries(result, [r for r in result.top(top).tolist() if result.matches[r]])
            remark = f"{len(entries)} of {counted(int(is_new.sum()), 'new paper')}"
            section = replace(
                section, remark=remark if entries else f"{remark} match.", entries=entries
            )
            if has_typing_error(result):
                mistyped.add(workspace)
        else:
            section = replace(section, remark=workspace.why_nothing_is_new("the last digest"))
        sections.append((workspace, section))
    filled = [(workspace, section) for workspace, section in sections if section.entries]
    written = [section for _, section in filled or sections]
    if not filled and output and output.is_file():
        check(output)
        remarks = " ".join(f"{section.title}: {section.remark}" for section in written)
        terminal.tell(f"{remarks} {output} was left as it is.")
    elif (format or options.format_of(output, _HTML, "markdown")) == "html":
        put(pages.digest_page(written), output)
    else:
        put("\n".join(plain.write(s.entries, f"{s.title}: {s.remark}") for s in written), output)
    for workspace, section in filled:
        # After a typing error, the digest for the mended text may name these papers again.
        keys = [] if workspace in mistyped else [entry.paper.id for entry in section.entries]
        digests.note(workspace, text, keys)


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
    if _is_guided(workspace, interest):
        result = _ranked(workspace, workspace.request(_text(interest)), "best", no_model)
    else:  # the saved papers alone, with nothing to rank or to remark on
        result = workspace.rank(workspace.request(), by_meaning=False)
    plan = workspace.plan(result, zone, visits)
    writers: dict[str, Callable[[Schedule], str | bytes]] = {
        "table": _schedule_table,
        "ics": calendar.calendar,
        "html": pages.schedule_page,
    }
    chosen = format or options.format_of(output, {"ics": "ics"} | _HTML, "table")
    put(writers[chosen](plan), output)
    if not plan.sessions:
        terminal.tell("Nothing is planned yet; give --interest, or save papers with pick --save.")


def _schedule_table(plan: Schedule) -> str:
    lines = [f"{plan.title}, in {plan.zone} time"]
    for day, sessions in plan.days():
        lines += ["", day]
        for session in sessions:
            lines.append(f"  {session.hours}  {session.name}  {session.room}".rstrip())
            for visit in session.visits:
                place = "Talk" if session.kind == "talk" else session.place(visit)
                remark = "" if visit.is_saved else " (suggested)"
                lines.append(f"    {place:6} {without_math(visit.paper.title)}{remark}")
            if session.clash:
                lines.append(f"    ! {session.clash}")
    if plan.without_slot:
        lines += ["", "Saved, without a slot here"]
    lines += [f"    {without_math(paper.title)}" for paper in plan.without_slot]
    return "\n".join(lines) + "\n"


def _is_guided(workspace: Workspace, interest: list[str] | None) -> bool:
    return bool(interest or workspace.profile.interests.strip() or workspace.marks.rated(1))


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
    papers, remarks = parse_once(files, _parse)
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
    return result


def _entries(result: Result, rows: list[int]) -> list[Entry]:
    return [
        Entry(
            result.papers[row],
            score=float(result.totals[row]),
            why=str(explanation) if result.matches[row] else NO_MATCH,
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
    return f"{without_math(entry.paper.title)}{label}\n  {subject}{entry.why}"
