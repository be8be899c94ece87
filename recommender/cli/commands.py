"""The list of commands, and how their errors are told."""

import os
import sys

import typer

from recommender.cli import (
    backups,
    collections,
    evaluate,
    inbox,
    options,
    ranking,
    reading_list,
    terminal,
)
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
    ranking.search,
    collections.add,
    collections.refresh,
    collections.abstracts,
    collections.rename,
    collections.rate,
    reading_list.save,
    reading_list.export,
    inbox.digest,
    inbox.follow,
    inbox.unfollow,
    ranking.schedule,
    backups.backup,
    backups.restore,
    evaluate.evaluate,
):
    app.command()(command)


def run(arguments: list[str]) -> None:
    try:
        with options.at_end:
            sys.exit(app(arguments, prog_name="shortlist", standalone_mode=False))
    except BrokenPipeError:  # the reader of the output, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ShortlistError, OSError) as error:
        terminal.tell(terminal.describe(error))
        sys.exit(1)
    except typer.TyperException as error:
        terminal.tell(error.format_message())
        sys.exit(2)
