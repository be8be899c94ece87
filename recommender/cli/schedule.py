"""The schedule command."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from recommender.cli import options, terminal
from recommender.cli.options import joined_interests
from recommender.cli.ranking import ranked
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.export import calendar, sheet
from recommender.export.files import check, has_content
from recommender.library import scheduling
from recommender.papers.retractions import marked_title
from recommender.planning.schedule import Schedule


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
    marks: Annotated[
        Path | None, Option(metavar="FILE", help="Only take back the marks from a phone's sheet.")
    ] = None,
) -> None:
    """Lay the reading list out by day and session."""
    check(output)  # before the time zone is stored
    workspace = options.open_workspace(profile, collection)
    if marks:
        from recommender.library import sheet_marks  # slow to load

        with options.open_file(options.expanded([marks])[0]) as file:
            report = sheet_marks.take(workspace, [file.read()])
        if report.unknown:
            raise ShortlistError(str(report))
        put(f"{report}\n")
        return
    if not workspace.papers.has_times:
        raise ShortlistError(f"The collection “{workspace.collection.name}” has no session times.")
    cities = workspace.papers.cities
    time_zone = cities.get(city.title(), time_zone)
    if (city and city.title() not in cities) or (
        cities and not time_zone + scheduling.time_zone(workspace)
    ):
        raise ShortlistError(
            f"The conference meets in {', '.join(cities)}; choose one with --city."
            if cities
            else "The conference meets in one city only, so leave --city out."
        )
    if time_zone:
        scheduling.set_time_zone(workspace, time_zone)
    if not (zone := time_zone or scheduling.time_zone(workspace)):
        raise ShortlistError(
            "The venue's time zone is unknown; give it, as in --time-zone Asia/Seoul."
        )
    if interest or workspace.is_guided:
        result = ranked(workspace, workspace.request(joined_interests(interest)), "best", no_model)
    else:  # the saved papers alone, with nothing to rank or to remark on
        result = workspace.rank(workspace.request(), by_meaning=False)
    plan = scheduling.plan(workspace, result, zone, visits)
    writers: dict[str, Callable[[Schedule], str | bytes]] = {
        "table": _schedule_table,
        "ics": calendar.calendar,
        "html": lambda plan: sheet.page(scheduling.sheet(workspace, result, plan)),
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
                remark = "" if visit.is_saved else " (suggested)"
                lines.append(f"    {session.place(visit):6} {marked_title(visit.paper)}{remark}")
            if session.clash:
                lines.append(f"    ! {session.clash}")
    if plan.without_slot:
        lines += ["", "Saved, without a slot here"]
    lines += [f"    {marked_title(paper)}" for paper in plan.without_slot]
    return "\n".join(lines) + "\n"
