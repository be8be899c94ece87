"""Outside services, one module each, over one HTTP client."""

from datetime import date

from recommender.errors import ShortlistError
from recommender.progress import Progress
from recommender.sources import arxiv, conference, files, zotero
from recommender.sources.http import Fetched

__all__ = ["Fetched", "fetch", "grouped", "is_source"]

_HOW = (
    "name a conference (icml-2026), arXiv categories (arxiv:cs.LG) or ids, a PMLR volume"
    " (pmlr:267), zotero, or the web address of a file"
)


def is_source(text: str) -> bool:
    return any(module.recognises(text.strip()) for module in (arxiv, conference, zotero, files))


def grouped(names: list[str]) -> list[str]:
    """The same sources, with all arXiv ids as one, which takes one request."""
    ids = [name for name in names if arxiv.ids_in(name)]
    others = [name for name in names if name not in ids]
    return [*others, " ".join(ids)] if ids else others


def fetch(
    source: str, progress: Progress, since: date | None = None, until: date | None = None
) -> Fetched:
    """Fetch whatever `source` names. The dates are for arXiv categories."""
    source = source.strip()
    if arxiv.recognises(source):
        return arxiv.fetch(source, progress, since, until)
    for module in (conference, zotero, files):
        if module.recognises(source):
            fetched: Fetched = module.fetch(source, progress)
            return fetched
    raise ShortlistError(f"“{source[:80]}” is no file or source; {_HOW}.")
