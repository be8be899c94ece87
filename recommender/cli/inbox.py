"""Commands for the weekly habit: digest, follow and unfollow."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recommender.cli import options, terminal
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.explain.messages import has_typing_error, notices
from recommender.export import digests, files, mail
from recommender.export.digests import Digest
from recommender.library import DIGEST, Workspace, editions, retractions, steering
from recommender.library.inbox import Inbox, entries, gather, troubles, why_empty
from recommender.library.search import papers_by
from recommender.papers import Paper
from recommender.papers.labels import counted, shorten

_COUNTED_AT_MOST = 1000


def digest(
    interest: options.Interest = None,
    top: Annotated[int | None, Option(min=1, help="How many papers at most.")] = None,
    format: Annotated[Literal["markdown", "html"] | None, Option()] = None,
    output: options.Output = None,
    addresses: Annotated[
        list[str] | None,
        Option("--mail", metavar="ADDRESS", help="Send it there, through SHORTLIST_SMTP_URL."),
    ] = None,
    preview: Annotated[bool, Option("--preview", help="Clear nothing.")] = False,
    undo: Annotated[bool, Option("--undo", help="Only put back what was last cleared.")] = False,
    no_model: options.NoModel = False,
    profile: options.Profile = "",
    collection: Annotated[str, Option(metavar="NAME", help="Only this collection.")] = "",
) -> None:
    """Write what the inbox holds, with reasons, and clear it. With --interest, leave it alone."""
    workspace = options.open_workspace(profile)
    library, text = workspace.library, options.joined_interests(interest) or ""
    if interest and not text.strip():
        raise ShortlistError("Nothing was done, because --interest is empty.")
    if undo:
        if preview or output or addresses:
            raise ShortlistError("Nothing was done, because --undo writes no digest.")
        editions.reopen(workspace, text)
        terminal.tell("The papers that were last cleared are back.")
        return
    if not (text or workspace.is_guided or workspace.marks.follows):
        raise ShortlistError("A digest needs --interest, or a profile with interests or likes.")
    files.check(output)
    mailer = mail.Mailer(", ".join(addresses)) if addresses else None
    only = library.collections.get(collection) if collection else None
    with terminal.showing_progress() as progress:
        inbox = gather(workspace, progress, interest=text, only=only, by_meaning=not no_model)
    if inbox.result and library.embedder.fault:
        terminal.tell(library.embedder.status(inbox.result.papers).message)
    if inbox.result and (text or workspace.is_guided):
        terminal.tell(*notices(inbox.result))

    inbox, retracted = inbox.limited_to(top) if top else inbox, retractions.untold(workspace)
    written = _digest_of(workspace, inbox, retracted)
    is_html = (format or options.format_of(output, options.HTML, "markdown")) == "html"
    is_told = (output or not mailer) and _write(written, output, is_html=is_html)
    if mailer:
        is_told = _send(written, mailer, has_news=preview or bool(inbox.arrived))
    if preview:
        return
    if is_told and retracted:
        retractions.note_told(workspace, retracted)
    # After a typing error, the digest for the mended text may name these papers again.
    is_mistyped = text and inbox.result and has_typing_error(inbox.result)
    if inbox.arrived:
        editions.close(workspace, DIGEST, inbox.spans, {} if is_mistyped else inbox.headings, text)


def _digest_of(workspace: Workspace, inbox: Inbox, retracted: list[Paper]) -> Digest:
    library, remark = workspace.library, inbox.headline
    if not inbox.arrived:
        remark = f"No papers have arrived since the last digest. {why_empty(library, inbox)}"
    names = ", ".join(inbox.arrived or [each.name for each in inbox.collections])
    return Digest(
        f"New in {shorten(names, 150)}",
        remark.strip(),
        troubles(library, inbox),
        list(map(retractions.warning, retracted)),
        {s.heading: entries(workspace, inbox, s) for s in inbox.sections if s.listed},
    )


def _write(written: Digest, output: Path | None, *, is_html: bool) -> bool:
    """Write a digest, and return True. Without papers, it leaves a file's earlier ones in place."""
    if written.sections or not (output and files.has_content(output)):
        put(digests.html(written) if is_html else digests.markdown(written), output)
        return True
    earlier = output.read_bytes()
    if (updated := digests.with_troubles(earlier, written.troubles)) != earlier:
        put(updated, output)
    outcome = "keeps its earlier papers" if updated != earlier else "was left as it is"
    terminal.tell(f"{written.summary} {output} {outcome}.")
    return False


def _send(written: Digest, mailer: mail.Mailer, *, has_news: bool) -> bool:
    if not (has_news or written.troubles or written.retractions):
        terminal.tell(f"{written.summary} No mail was sent.")
        return False
    mailer.send(digests.subject(written), digests.mail_text(written), digests.mail_html(written))
    terminal.tell(f"{written.summary} It was sent to {mailer.recipient}.")
    return True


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
