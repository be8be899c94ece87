"""Find the papers that have no abstract, for the reader to have them looked up."""

import numpy as np

from recommender.arrays import Ints
from recommender.importing.inputs import Destination, MissingAbstracts
from recommender.library.workspace import Workspace
from recommender.papers import Paper

_MOST_AT_ONCE = 5000


def count(workspace: Workspace, *, liked: bool) -> int:
    """Count them in the collection, or among the papers that were added as liked."""
    return len(_likes(workspace) if liked else _rows(workspace))


def to_add(workspace: Workspace, *, liked: bool) -> tuple[list[MissingAbstracts], Destination]:
    """Give the arguments for `Library.add` that look them up."""
    if liked:
        return [MissingAbstracts(_likes(workspace))], Destination(workspace.profile.id, True)
    papers = workspace.papers.at(np.random.permutation(_rows(workspace))[:_MOST_AT_ONCE])
    return [MissingAbstracts(papers)], Destination(into=workspace.collection.name)


def _likes(workspace: Workspace) -> list[Paper]:
    return [
        paper for paper in workspace.anywhere(workspace.marks.imported_likes) if not paper.abstract
    ]


def _rows(workspace: Workspace) -> Ints:
    return np.flatnonzero(workspace.papers.with_labels(lambda labels: labels.lacks_abstract))
