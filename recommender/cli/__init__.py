"""The `shortlist` command."""

import os
import sys
from importlib.metadata import version

import typer

from recommender import settings
from recommender.cli import evaluating, keeping, ranking, terminal
from recommender.errors import ShortlistError

app = typer.Typer(
    help="Rank research papers by your interests. With no command, opens the dashboard;"
    " Streamlit's flags, such as --server.port 8600, are passed on.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    ranking.rank,
    ranking.pick,
    keeping.add,
    keeping.refresh,
    keeping.rate,
    keeping.export,
    ranking.digest,
    ranking.schedule,
    keeping.backup,
    keeping.restore,
    evaluating.evaluate,
):
    app.command()(command)


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and "." in arguments[0]):
        _open_dashboard(arguments)
    if arguments == ["--version"]:
        print(f"Shortlist {version('reading-list-recommender')}")
        sys.exit(0)
    try:
        sys.exit(app(arguments, prog_name="shortlist", standalone_mode=False))
    except BrokenPipeError:  # the reader of the output, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ShortlistError, OSError) as error:
        terminal.tell(terminal.describe(error))
        sys.exit(1)
    except typer.TyperException as error:
        terminal.tell(error.format_message())
        sys.exit(2)


def _open_dashboard(flags: list[str]) -> None:
    """Never returns. Streamlit reads the settings that lie beside the script."""
    from recommender.ui.launch import run

    run(settings.bundle_folder() / "dashboard.py", flags)
