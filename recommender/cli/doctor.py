"""The command that checks the library, the model and the sources."""

from typer import Exit

from recommender.cli import options, terminal
from recommender.library import Library
from recommender.library.doctor import examine, report


def doctor() -> None:
    """Check the library, the model and each source in use. The report has nothing private."""
    with terminal.showing_progress() as progress:
        findings = examine(_open_library, progress)
    terminal.put(report(findings))
    if any(finding.state == "FAILED" for finding in findings):
        raise Exit(1)


def _open_library() -> Library:
    """Open it without the usual snapshot at the end, whose errors would name paths."""
    library = Library()
    options.at_end.callback(library.database.close)
    return library
