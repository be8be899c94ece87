"""Options that several commands share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from recommender import library
from recommender.library import Library, Workspace

HTML = {"html": "html", "htm": "html"}  # by a file's ending

Files = Annotated[
    list[Path] | None,
    Argument(metavar="[FILE]...", help="Files of papers; with none, a stored collection."),
]
Interest = Annotated[
    list[str] | None,
    Option(
        help="What you want to read; repeat it for several interests. Stands in for the profile's."
    ),
]
Like = Annotated[list[Path] | None, Option(metavar="FILE", help="A file of papers that you like.")]
Dislike = Annotated[
    list[Path] | None, Option(metavar="FILE", help="A file of papers that you do not.")
]
Method = Annotated[library.Method, Option(help="How to rank.")]
NoModel = Annotated[bool, Option("--no-model", help="Rank by keywords only.")]
Wait = Annotated[
    bool, Option("--wait", help="Embed every paper first, and not only the best matches.")
]
Top = Annotated[int, Option(min=1, help="How many papers to list.")]
Output = Annotated[
    Path | None, Option(metavar="FILE", help="Write here. Its ending chooses the default format.")
]
Profile = Annotated[str, Option(metavar="NAME", help="Not the current profile, but this one.")]
Collection = Annotated[
    str, Option(metavar="NAME", help="Not the current collection, but this one.")
]


def format_of(output: Path | None, by_ending: Mapping[str, str], usual: str) -> str:
    """The format that a file's name asks for."""
    return by_ending.get(output.suffix[1:].lower(), usual) if output else usual


def open_workspace(profile: str, collection: str = "") -> Workspace:
    opened = Library()
    return Workspace(opened, opened.profile(profile), opened.collection(collection))
