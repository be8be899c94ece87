"""Commands for the weekly habit: digest, follow and unfollow."""

from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.ranking import entries_of
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.explain.messages import has_typing_error, notices
from recommender.export import files, pages
from recommender.formats import plain
from recommender.formats.records import Entry
from recommender.library import Waiting, Workspace, editions, retractions, steering
from recommender.library.inbox import (
    FOLLOWED,
    Inbox,
    Section,
    gather,
    headings,
    troubles,
    why_empty,
)
from recommender.library.search import papers_by
from recommender.papers.labels import counted, shorten

_COUNTED_AT_MOST = 1000


def digest(
    interest: options.Interest = None,
    top: Annotated[
        int | None, Option(min=1, help="How many papers in all, and not ten for each subject.")
    ] = None,
    format: Annotated[Literal["markdown", "html"] | None, Option()] = None,
    output: options.Output = None,
    no_model: options.NoModel = False,
    profile: options.Profile = "",
    collection: Annotated[str, Option(metavar="NAME", help="Only this collection.")] = "",
) -> None:
    """Write what the inbox holds, with reasons, and clear it."""
    workspace = options.open_workspace(profile)
    library, text = workspace.library, options.joined_interests(interest or None)
    if not (interest or workspace.is_guided or workspace.marks.follows):
        raise ShortlistError("A digest needs --interest, or a profile with interests or likes.")
    files.check(output)
    only = library.collections.get(collection) if collection else None
    with terminal.showing_progress() as progress:
        waiting = Waiting(progress)
        inbox = gather(workspace, waiting, interests=text, only=only, by_meaning=not no_model)
    if inbox.result and library.embedder.fault:
        terminal.tell(library.embedder.status(inbox.result.papers).message)
    if inbox.result and (interest or workspace.is_guided):
        terminal.tell(*notices(inbox.result))

    listed = inbox.best(in_all=top)
    names = ", ".join(inbox.arrived or [each.name for each in inbox.collections])
    title, remark = f"New in {shorten(names, 150)}", inbox.headline(listed)
    if not inbox.arrived:
        remark = (
            f"No papers have arrived since the last digest. {why_empty(library, inbox)}".strip()
        )
    retracted = retractions.untold(workspace)
    remark = " ".join([remark, *troubles(library, inbox), *map(retractions.warning, retracted)])
    sections = {section.heading: _entries(workspace, inbox, section) for section in listed}
    if not listed and output and output.is_file():
        terminal.tell(f"{title}: {remark} {output} was left as it is.")
        retracted = []  # the next digest that is written tells of them
    elif (format or options.format_of(output, options.HTML, "markdown")) == "html":
        put(pages.digest_page(title, remark, sections), output)
    else:
        parts = (plain.write(entries, heading) for heading, entries in sections.items())
        put("\n".join([plain.write([], f"{title}: {remark}"), *parts]), output)
    if retracted:
        retractions.note_told(workspace, retracted)
    if inbox.arrived:
        # After a typing error, the digest for the mended text may name these papers again.
        is_mistyped = interest and inbox.result and has_typing_error(inbox.result)
        named = {} if is_mistyped else headings(listed)
        editions.close(
            workspace, "digest", inbox.interests, inbox.until, named, is_trial=bool(interest)
        )


def _entries(workspace: Workspace, inbox: Inbox, section: Section) -> list[Entry]:
    if inbox.result and section.heading != FOLLOWED:
        return entries_of(inbox.result, section.rows)
    return [
        Entry(paper, why=f"By {', '.join(steering.marks_on(paper, workspace.marks.follows))}")
        for paper, _ in section.papers
    ]


def follow(
    name: Annotated[list[str] | None, Argument(metavar="[NAME]")] = None,
    profile: options.Profile = "",
) -> None:
    """Have an author's new papers in the inbox and the digest. With no name, list the followed."""
    workspace = options.open_workspace(profile)
    if not name:
        put("".join(f"{author}\n" for author in workspace.marks.follows))
        return
    for author in steering.follow(workspace, *_names(name)):
        put(f"Following {author}.\n")
        known = len(papers_by(workspace.library, author, _COUNTED_AT_MOST))
        more = " or more" if known == _COUNTED_AT_MOST else ""
        terminal.tell(f"The library has {counted(known, 'paper')}{more} under that name.")
        if steering.is_surname(author):
            terminal.tell(steering.SURNAME_ALONE)


def unfollow(
    name: Annotated[list[str], Argument(metavar="NAME")], profile: options.Profile = ""
) -> None:
    """Stop following an author."""
    for author in steering.unfollow(options.open_workspace(profile), *_names(name)):
        put(f"No longer following {author}.\n")


def _names(arguments: list[str]) -> list[str]:
    """Join a name's words, unless each argument is a whole name in quotes."""
    return arguments if all(" " in each.strip() for each in arguments) else [" ".join(arguments)]
