"""Commands that rank: rank, pick, digest and schedule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender import picking
from recommender.cli import options, terminal
from recommender.cli.output import check, put
from recommender.errors import ShortlistError
from recommender.formats import plain
from recommender.formats.reader import with_distinct_ids
from recommender.formats.records import Entry
from recommender.formats.writer import FORMATS
from recommender.library import Desk, Library, digests
from recommender.library.unstored import note_printed, ranker_for
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import counted
from recommender.papers.merging import as_known, merge_duplicates
from recommender.ranking import wording
from recommender.ranking.arrays import Mask
from recommender.ranking.explanation import NO_MATCH
from recommender.ranking.interests import Method
from recommender.ranking.notices import notices
from recommender.ranking.outcome import Outcome
from recommender.ranking.reasons import Reasons
from recommender.schedule import Schedule, has_times
from recommender.sheets import calendar, pages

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
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Rank files, storing nothing, or the current collection for the current profile."""
    source = _source(files, profile, collection)
    outcome = _outcome(source, interest, method, no_model, _papers(like), _papers(dislike))
    _print(source, _entries(outcome, outcome.top(top).tolist()), format)


def pick(
    count: Annotated[int, Argument(min=1, max=picking.MAX_PICKS, help="How many papers.")],
    files: options.Files = None,
    interest: options.Interest = None,
    like: options.Like = None,
    dislike: options.Dislike = None,
    long_shots: Annotated[int, Option(min=0, help="How many of them are long shots.")] = 0,
    save: Annotated[bool, Option("--save", help="Put them on the reading list.")] = False,
    method: options.Method = "best",
    format: ListFormat = "table",
    no_model: options.NoModel = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Propose a reading list that is shared among your interests, with near-twins folded."""
    if save and files:
        raise ShortlistError("Only stored papers can be saved; add the files first.")
    source = _source(files, profile, collection)
    outcome = _outcome(source, interest, method, no_model, _papers(like), _papers(dislike))
    passed = source.passed_rows() if isinstance(source, Desk) else set()
    picks = picking.pick(outcome, count, long_shots, passed)
    names, entries = Reasons(outcome).facet_names, []
    for chosen, entry in zip(picks, _entries(outcome, [p.row for p in picks]), strict=True):
        twins = "; ".join(without_math(outcome.papers[row].title) for row in chosen.twins)
        why = (
            "Long shot. " * chosen.is_long_shot + entry.why + f". Stands for: {twins}" * bool(twins)
        )
        entries.append(replace(entry, why=why, interest=names[chosen.facet]))
    _print(source, entries, format)
    for facet, name in enumerate(names):
        terminal.tell(f"{sum(chosen.facet == facet for chosen in picks)} for {name}")
    if len(picks) < count and len(outcome.top(1)):
        terminal.tell(f"Only {len(picks)} unsaved papers match what you want.")
    if save and isinstance(source, Desk):
        source.save(entry.paper.id for entry in entries)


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
    desks = [Desk(library, reader, each) for each in covered]
    if not _has_wishes(desks[0], interest):
        raise ShortlistError("A digest needs --interest, or a profile with interests or likes.")
    text = "\n\n".join(interest) if interest else reader.interests

    sections: list[tuple[Desk, pages.DigestSection]] = []
    for desk in desks:
        named = {entry.paper.id for _, section in sections for entry in section.entries}
        is_new = digests.unseen(desk, text, named)
        sections.append((desk, _digest_section(desk, is_new, interest, top, no_model)))
    filled = [(desk, section) for desk, section in sections if section.entries]
    written = [section for _, section in filled or sections]
    if not filled and output and output.is_file():
        check(output)
        remarks = " ".join(f"{section.title}: {section.remark}" for section in written)
        terminal.tell(f"{remarks} {output} was left as it is.")
    elif (format or options.format_of(output, _HTML, "markdown")) == "html":
        put(pages.digest_page(written), output)
    else:
        put("\n".join(plain.write(s.entries, f"{s.title}: {s.remark}") for s in written), output)
    for desk, section in filled:
        # After a typing error, the digest for the mended text may name these papers again.
        is_mistyped = wording.has_typing_error(desk.shelf.index, text)
        digests.note(desk, text, [] if is_mistyped else [e.paper.id for e in section.entries])


def _digest_section(
    desk: Desk, is_new: Mask, interest: list[str] | None, top: int, no_model: bool
) -> pages.DigestSection:
    title = f"New in {desk.collection.name}"
    if not is_new.any():
        return pages.DigestSection(title, desk.why_nothing_is_new("the last digest"))
    outcome = _outcome(desk, interest, "best", no_model, within=is_new)
    entries = _entries(outcome, [row for row in outcome.top(top).tolist() if outcome.matches[row]])
    remark = f"{len(entries)} of {counted(int(is_new.sum()), 'new paper')}"
    return pages.DigestSection(title, remark if entries else f"{remark} match.", entries)


def schedule(
    interest: options.Interest = None,
    visits: Annotated[int, Option(min=0, help="Fill each poster session up to so many.")] = 8,
    time_zone: Annotated[str, Option(help="The venue's, such as Asia/Seoul; it is kept.")] = "",
    format: Annotated[Literal["table", "ics", "html"] | None, Option()] = None,
    output: options.Output = None,
    no_model: options.NoModel = False,
    profile: options.Profile = "",
    collection: options.Collection = "",
) -> None:
    """Lay the reading list out by day and session."""
    check(output)  # before the time zone is stored
    desk = options.open_desk(profile, collection)
    if not has_times(desk.shelf.papers):
        raise ShortlistError(f"The collection “{desk.collection.name}” has no session times.")
    if time_zone:
        desk.set_time_zone(time_zone)
    if not (zone := time_zone or desk.time_zone()):
        raise ShortlistError(
            "The venue's time zone is unknown; give it, as in --time-zone Asia/Seoul."
        )
    if _has_wishes(desk, interest):
        outcome = _outcome(desk, interest, "best", no_model)
    else:  # the saved papers alone, with nothing to rank or to remark on
        outcome = desk.rank(desk.shelf.by_keywords)
    plan = desk.plan(outcome, zone, visits)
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
                title = without_math(visit.paper.title) + " (suggested)" * (not visit.is_saved)
                lines.append(f"    {place:6} {title}")
            lines += [f"    ! {session.clash}"] * bool(session.clash)
    lines += ["", "Saved, without a slot here"] * bool(plan.without_slot)
    lines += [f"    {without_math(paper.title)}" for paper in plan.without_slot]
    return "\n".join(lines) + "\n"


def _has_wishes(desk: Desk, interest: list[str] | None) -> bool:
    return bool(interest or desk.profile.interests.strip() or desk.marks.rated(1))


def _source(files: list[Path] | None, profile: str, collection: str) -> Desk | list[Paper]:
    if files and (profile or collection):
        raise ShortlistError("Give files, or a stored --profile and --collection, but not both.")
    return _papers(files) if files else options.open_desk(profile, collection)


def _papers(files: list[Path] | None) -> list[Paper]:
    records = []
    for path in files or ():
        result = terminal.read(path)
        terminal.report(str(path), result)
        records += result.records
    return with_distinct_ids(merge_duplicates(records))


def _outcome(
    source: Desk | list[Paper],
    interests: list[str] | None,
    method: Method,
    no_model: bool,
    liked: Sequence[Paper] = (),
    disliked: Sequence[Paper] = (),
    within: Mask | None = None,
) -> Outcome:
    text = "\n\n".join(interests or ())
    wants_meaning = method == "best" and not no_model
    with terminal.showing_progress() as progress:
        if isinstance(source, Desk):
            ranker, notice = source.shelf.by_keywords, ""
            if wants_meaning:
                ranker, status = source.ranker(progress, [*liked, *disliked])
                notice = status.message
            text = source.profile.interests if interests is None else text
        else:
            ranker, notice = ranker_for(source, [*liked, *disliked], wants_meaning, progress)
    liked, disliked = as_known(liked, ranker.papers), as_known(disliked, ranker.papers)
    muted: list[str] = []
    if isinstance(source, Desk):
        liked += source.papers(source.marks.rated(1))
        disliked += source.papers(source.marks.rated(-1))
        muted = source.marks.muted
    outcome = Outcome(ranker, text, liked, disliked, method, muted, within)
    for message in filter(None, [notice, *notices(outcome)]):
        terminal.tell(message)
    return outcome


def _entries(outcome: Outcome, rows: list[int]) -> list[Entry]:
    return [
        Entry(
            outcome.papers[row],
            score=float(outcome.scores[row]),
            why=str(explanation) if outcome.matches[row] else NO_MATCH,
            interest=explanation.interest,
        )
        for row, explanation in zip(rows, Reasons(outcome).explain_all(rows), strict=True)
    ]


def _print(source: Desk | list[Paper], entries: list[Entry], format: str) -> None:
    if not isinstance(source, Desk):
        note_printed(entry.paper for entry in entries)
    if format != "table":
        put(FORMATS[format].write(entries))
    elif entries:
        rows = [
            (str(place), entry.paper.id, f"{entry.score:.2f}", _described(entry))
            for place, entry in enumerate(entries, 1)
        ]
        put(terminal.table(["#", "Id", "Score", "Paper"], rows, wide="Paper"))


def _described(entry: Entry) -> str:
    title = without_math(entry.paper.title) + " (derived label)" * entry.paper.title_derived
    return f"{title}\n  " + f"[{entry.interest}] " * bool(entry.interest) + entry.why
