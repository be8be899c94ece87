"""Outside services, one module each, over one HTTP client."""

from types import ModuleType

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.reader import Batch
from recommender.sources import (
    acl,
    arxiv,
    arxiv_search,
    biorxiv,
    conference,
    crossref,
    files,
    http,
    journal_feed,
    openalex,
    pubmed,
    zotero,
)
from recommender.sources.feeds import Days

# The first that recognises a source fetches it. Feeds grow daily, and are fetched by days.
_FEEDS = (arxiv, biorxiv, pubmed, crossref)
_LISTS = (arxiv_search, openalex, conference, acl, zotero, journal_feed, files)
_HOW = (
    "name a conference (icml-2026, acl-2026), categories (arxiv:cs.LG, biorxiv:genomics,"
    " medrxiv:oncology), pubmed:QUERY, a journal (issn:NUMBER, feed:URL), orcid:ID, a DOI,"
    " an arXiv id, pmlr:267, zotero, or the web address of a file"
)


def is_source(text: str) -> bool:
    return any(module.recognises(text.strip()) for module in (*_FEEDS, *_LISTS))


def kind(source: str) -> str:
    """Say what kind of source this is, in words that tell nothing of the reader's interests."""
    return str(_module(source).kind(source))


def probe(source: str) -> http.Probe:
    """Make a small request for a stored source."""
    found: http.Probe = _module(source).probe(source)
    return found


def grouped(names: list[str]) -> list[str]:
    """Join all arXiv ids into one source and all DOIs into another, which saves requests."""
    ids = [name for name in names if arxiv_search.ids_in(name)]
    dois = [name for name in names if name not in ids and openalex.dois_in(name)]
    others = [name for name in names if name not in ids + dois]
    return [*others, *(" ".join(group) for group in (ids, dois) if group)]


def fetch(source: str, progress: Progress, days: Days | None = None) -> Batch:
    """Fetch whatever `source` names."""
    module = _module(source := source.strip())
    when = [days or Days()] if module in _FEEDS else []
    fetched: Batch = module.fetch(source, progress, *when)
    return fetched


def _module(source: str) -> ModuleType:
    for module in (*_FEEDS, *_LISTS):
        if module.recognises(source):
            return module
    raise ShortlistError(f"“{source[:80]}” is no file or source; {_HOW}.")
