"""The list of commands, and how their errors are told."""

import os
import sys
from importlib import import_module

import typer

from recommender.cli import options, terminal
from recommender.errors import ShortlistError

# Each command is the function of that name in that module.
_MODULES = {
    "rank": "ranking",
    "pick": "ranking",
    "search": "ranking",
    "similar": "ranking",
    "topics": "topics",
    "add": "collections",
    "refresh": "collections",
    "abstracts": "collections",
    "rename": "collections",
    "rate": "reading_list",
    "save": "reading_list",
    "export": "reading_list",
    "digest": "inbox",
    "follow": "inbox",
    "unfollow": "inbox",
    "schedule": "schedule",
    "mcp": "assistant",
    "backup": "backups",
    "restore": "backups",
    "doctor": "doctor",
    "evaluate": "evaluate",
}


def run(arguments: list[str]) -> None:
    try:
        with options.at_end:
            sys.exit(_app(arguments[0])(arguments, prog_name="shortlist", standalone_mode=False))
    except BrokenPipeError:  # the reader of the output, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ShortlistError, OSError) as error:
        terminal.tell(terminal.describe(error))
        sys.exit(1)
    except typer.TyperException as error:
        terminal.tell(error.format_message())
        sys.exit(2)


def _app(wanted: str) -> typer.Typer:
    """Load only the wanted command, which starts sooner, or all for the help and for errors."""
    app = typer.Typer(
        help="Rank research papers by your interests. With no command, opens the dashboard;"
        " Streamlit's flags, such as --server.port 8600, are passed on.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        callback=lambda: None,  # so that a single command keeps its name
    )
    for name in [wanted] if wanted in _MODULES else _MODULES:
        app.command()(getattr(import_module(f"recommender.cli.{_MODULES[name]}"), name))
    return app
