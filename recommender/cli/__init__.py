"""The `shortlist` command."""

import atexit
import gc
import sys


def main() -> None:
    """Run the command, and load only what that needs."""
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and "." in arguments[0]):
        from recommender.ui import server

        server.run(arguments)
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"Shortlist {version('reading-list-recommender')}")
        sys.exit(0)
    # A command makes many objects and few cycles. Looking for those takes a quarter of `rank`.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from recommender.cli.commands import run

    run(arguments)
