"""A workspace's topics: those that are ready, and starting the others."""

from functools import partial
from pathlib import Path

from recommender.arrays import Floats
from recommender.embedding.embedder import Waiting
from recommender.index.open_collection import MOST_PREPARED
from recommender.library.library import Library
from recommender.library.workspace import Workspace
from recommender.ranking.corpus import Corpus
from recommender.topics import MAP_SIZE
from recommender.topics.finder import Topics, topics_name


def mappable(workspace: Workspace) -> Workspace:
    """Return the workspace to map: of a sample, if the collection is too large for memory."""
    if isinstance(workspace.opened.corpus, Corpus):
        return workspace
    return Workspace(workspace.library, workspace.profile, workspace.collection, MAP_SIZE)


def topics_of(workspace: Workspace) -> Topics | None:
    return workspace.library.topics.get(_name(workspace))


def prepare_topics(workspace: Workspace, *, awaited: bool = False) -> None:
    """Start to work out the topics; those of a large collection only if they are `awaited`."""
    library, size = workspace.library, len(workspace.papers)
    if size and (awaited or size <= MOST_PREPARED):
        place = library.folder, workspace.collection.id, workspace.sample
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
    folder: Path, collection: int, sample: int, with_meaning: bool
) -> tuple[Corpus, Floats | None]:
    library = Library(folder)
    opened = library.opener.open(collection, sample=sample)
    if with_meaning:
        opened.prepare_meaning(Waiting(for_all=True))
    embeddings = library.embedder.complete(opened.papers)
    return opened.sample, embeddings.vectors[:-1] if embeddings else None
