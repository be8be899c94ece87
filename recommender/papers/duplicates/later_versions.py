"""Know a paper again when it is published, even under a new title and with a new abstract.

That is too little to merge two records on, but enough to point the reader to the earlier one.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from recommender.papers import names
from recommender.papers.duplicates.evidence import Evidence
from recommender.papers.identity import find_doi, plain_words
from recommender.papers.paper import Paper
from recommender.papers.venues import is_preprint_server

# Of the shorter text's long words. At ICML 2026, 4 of 502 pairs by one first author have it.
_REWRITTEN = 0.4
_JOINING = {"with", "from", "after", "among", "using", "study"}


class Earlier:
    """The papers that a reader has been shown."""

    def __init__(self, papers: Iterable[Paper] = ()) -> None:
        self._by_doi: dict[str, Paper] = {}
        self._by_first_author: dict[str, list[Paper]] = defaultdict(list)
        for paper in papers:
            self._add(paper)

    def admit(self, paper: Paper) -> bool:
        """Add a paper and return True, unless a DOI shows that it was seen as another."""
        if self._linked(paper):
            return False
        self._add(paper)
        return True

    def version_of(self, paper: Paper) -> Paper | None:
        """Find another paper that this one may be a version of."""
        namesakes = (other for name in _surnames(paper) for other in self._by_first_author[name])
        return self._linked(paper) or next((o for o in namesakes if are_versions(paper, o)), None)

    def _linked(self, paper: Paper) -> Paper | None:
        linked = (self._by_doi[doi] for doi in _dois(paper) if doi in self._by_doi)
        return next((other for other in linked if other.id != paper.id), None)

    def _add(self, paper: Paper) -> None:
        self._by_doi |= dict.fromkeys(_dois(paper), paper)
        for surname in _surnames(paper):
            self._by_first_author[surname].append(paper)


def are_versions(first: Paper, second: Paper) -> bool:
    """Recognise a preprint and its publication, by first author, subject and shared words."""
    if _is_preprint(first) == _is_preprint(second):
        return False
    if not _is_among(first.authors[0], second.authors[:1]):
        return False
    # Studies of one kind share their stock wording, and "Y. Wang" is many people.
    title_fit = max(_title_fit(first, second), _title_fit(second, first))
    has_coauthor = any(_is_among(name, second.authors[1:]) for name in first.authors[1:10])
    is_related = title_fit >= 0.5 or (has_coauthor and title_fit > 0)
    return is_related and shared_words(first, second) >= _REWRITTEN


def _is_among(name: str, authors: Sequence[str]) -> bool:
    return bool(names.matching(name, authors))


def _title_fit(paper: Paper, other: Paper) -> float:
    """Measure the share of a paper's title words that the other has anywhere."""
    title = _long_words(paper.title) - _JOINING
    return len(title & _long_words(other.text)) / max(1, len(title))


def _long_words(text: str) -> set[str]:
    return {word for word in plain_words(text) if len(word) > 3}


def shared_words(first: Paper, second: Paper) -> float:
    """Measure the words that two papers share; if either lacks an abstract, in their titles."""
    has_abstracts = first.abstract and second.abstract
    texts = (paper.text if has_abstracts else paper.own_title for paper in (first, second))
    ours, theirs = map(_long_words, texts)
    fewest = min(len(ours), len(theirs)) if has_abstracts else len(ours | theirs)
    return len(ours & theirs) / max(1, fewest)


def _is_preprint(paper: Paper) -> bool:
    """Tell whether a record is of a preprint. A published paper may have an arXiv id too."""
    return is_preprint_server(paper.venue) if paper.venue else Evidence(paper).is_preprint


def _surnames(paper: Paper) -> set[str]:
    return names.surnames(paper.authors[0]) if paper.authors else set()


def _dois(paper: Paper) -> set[str]:
    """Gather a paper's DOI and that of its publication, to which a preprint server links."""
    dois = (find_doi(link) for link in paper.links if "doi.org/" in link)
    return {paper.doi, *dois} - {""}
