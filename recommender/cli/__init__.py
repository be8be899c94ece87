"""The `shortlist` command."""

import sys

from recommender import settings


def main() -> None:
    """Each branch loads only what it needs."""
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("--") and "." in arguments[0]):
        _open_dashboard(arguments)
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(f"Shortlist {version('reading-list-recommender')}")
        sys.exit(0)
    from recommender.cli.commands import run

    run(arguments)


def _open_dashboard(flags: list[str]) -> None:
    """Never returns. Streamlit reads the settings that lie beside the script."""
    from recommender.ui.launch import run

    run(settings.bundle_folder() / "dashboard.py", flags)
