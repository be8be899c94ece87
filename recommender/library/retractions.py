"""Tell a reader which of their saved papers have been retracted."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from recommender.library.library import Library
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.storage import marks

_TOLD = "told_retracted"  # a preference, whatever the collection


def untold(workspace: Workspace) -> list[Paper]:
    """Return the retracted papers on the reading list that the reader has not been told of."""
    retracted = [paper for paper in workspace.anywhere(workspace.marks.saved) if paper.retracted]
    told = workspace.common_preferences.get(_TOLD, ()) if retracted else ()
    return [paper for paper in retracted if paper.id not in told]


def note_told(workspace: Workspace, papers: Iterable[Paper]) -> None:
    with workspace.changing():
        told = {*workspace.common_preferences.get(_TOLD, ()), *(paper.id for paper in papers)}
        workspace.prefer(_TOLD, sorted(told), is_common=True)


def warning(paper: Paper, place: str = "your reading list") -> str:
    return f"“{without_math(paper.title)}”, on {place}, has been retracted or withdrawn."


@contextmanager
def watching(library: Library) -> Iterator[list[str]]:
    """Yield a list that, after the block, warns of each saved paper that was retracted in it."""
    before, warnings = _of_all_profiles(library), list[str]()
    yield warnings
    warnings += [found for found in _of_all_profiles(library) if found not in before]


def _of_all_profiles(library: Library) -> list[str]:
    every, warnings = library.profiles.all(), []
    for profile in every:
        with library.database.reading() as db:
            saved = marks.read(db, profile.id).saved
        place = f"the reading list of “{profile.name}”" if every[1:] else "your reading list"
        warnings += [warning(p, place) for p in library.papers(saved, profile.id) if p.retracted]
    return warnings
