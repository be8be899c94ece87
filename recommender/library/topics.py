"""A workspace's topics: those that are ready, starting the others, and a subject's groups."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.background import Progress
from recommender.embedding.embedder import Waiting
from recommender.errors import ShortlistError
from recommender.index.open_collection import MOST_PREPARED
from recommender.library.library import Library
from recommender.library.workspace import Workspace
from recommender.ranking.corpus import Corpus
from recommender.ranking.result import Result
from recommender.ranking.subjects import Subject
from recommender.topics import MAP_SIZE
from recommender.topics.finder import Topics, topics_name
from recommender.topics.subtopics import Subtopic, papers_on, subtopics


def mappable(workspace: Workspace) -> Workspace:
    """Return the workspace to map: of a sample, if the collection is too large for memory."""
    if isinstance(workspace.opened.corpus, Corpus):
        return workspace
    place = workspace.library, workspace.profile, workspace.collection
    return Workspace(*place, MAP_SIZE, workspace.joined)


def groups_of(
    workspace: Workspace, result: Result, subjects: Sequence[Subject]
) -> tuple[Ints, list[Subtopic]]:
    """Find the papers that are on some subjects, and divide them into groups."""
    allowed = np.ones(len(result.papers), bool)
    for facet, papers in result.text.kept_out.items():
        if facet.kind != "filter" or not workspace.joined:  # the other may not tell its orals
            allowed &= ~papers
    rows = papers_on(result, subjects, allowed)
    name = subjects[0].name if len(subjects) == 1 else ""
    return rows, subtopics(result.text.features, workspace.opened.terminology, rows, name)


def worked_out(workspace: Workspace, waiting: Waiting | None, progress: Progress) -> Topics:
    """Wait for the topics. With `waiting` they go by meaning too, if every paper is embedded."""
    library, papers = workspace.library, workspace.papers
    if not papers:
        raise ShortlistError(f"“{workspace.collection.name}” has no papers.")
    if waiting and library.uses_meaning():
        workspace.opened.prepare_meaning(waiting)
    progress("Finding the topics", None)
    embeddings = library.embedder.complete(papers)
    vectors = embeddings.vectors[:-1] if embeddings else None
    return library.topics.find(_name(workspace), workspace.opened.sample, vectors)


def topics_of(workspace: Workspace) -> Topics | None:
    return workspace.library.topics.get(_name(workspace))


def prepare_topics(workspace: Workspace, *, awaited: bool = False) -> None:
    """Start to work out the topics; those of a large collection only if they are `awaited`."""
    library, size = workspace.library, len(workspace.papers)
    if size and (awaited or size <= MOST_PREPARED):
        joined = workspace.joined.id if workspace.joined else 0
        place = library.folder, workspace.collection.id, workspace.sample, joined
        opener = partial(_open, *place, bool(_model_version(workspace)))
        library.topics.start(_name(workspace), opener, awaited=awaited)


def _name(workspace: Workspace) -> str:
    return topics_name(workspace.papers.fingerprint, _model_version(workspace))


def _model_version(workspace: Workspace) -> str:
    """Return the model's version if every paper is embedded, or else nothing."""
    embedder = workspace.library.embedder
    is_ready = workspace.library.uses_meaning() and embedder.complete(workspace.papers)
    return embedder.store.version if is_ready and embedder.store else ""


def _open(
    folder: Path, collection: int, sample: int, joined: int, with_meaning: bool
) -> tuple[Corpus, Floats | None]:
    library = Library(folder)
    opened = library.opener.open(collection, sample=sample, joined=joined)
    if with_meaning:
        opened.prepare_meaning(Waiting(for_all=True))
    embeddings = library.embedder.complete(opened.papers)
    return opened.sample, embeddings.vectors[:-1] if embeddings else None
