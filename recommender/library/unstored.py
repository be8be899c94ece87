"""Ranking papers that are not in the library. Only caches are written."""

from collections.abc import Iterable, Sequence

from recommender import settings
from recommender.library.semantics import Semantics
from recommender.library.shelf import Shelf
from recommender.library.worker import Worker
from recommender.papers import Paper
from recommender.ranking.ranker import Ranker
from recommender.sources import Progress
from recommender.storage import printed


def ranker_for(
    papers: Sequence[Paper], rated: Sequence[Paper], with_meaning: bool, progress: Progress
) -> tuple[Ranker, str]:
    """A ranker, and a notice if it had to fall back to keywords."""
    cache_folder = settings.data_folder() / "cache"
    shelf = Shelf(papers, [0.0] * len(papers), cache_folder)
    if not with_meaning:
        return shelf.by_keywords, ""
    ranker, status = Semantics(cache_folder, Worker()).now(shelf, rated, progress)
    return ranker, status.message


def note_printed(papers: Iterable[Paper]) -> None:
    """So that `rate` takes these ids for these papers, and for no stored one that shares an id."""
    printed.remember(settings.data_folder() / "cache", papers)
