"""Start Streamlit from the `shortlist` command."""

from pathlib import Path

from streamlit.web import cli


def run(script: Path, flags: list[str]) -> None:
    cli.main(["run", str(script), *flags], prog_name="shortlist")
