"""PDFs from the hosts that offer them to programs.

A paper's link comes from outside, so it only names a file there: the address is made here.
OpenReview and bioRxiv keep programs out, and so do most publishers.
"""

import re
from typing import NamedTuple

from recommender.background import Progress
from recommender.papers import Paper
from recommender.papers.identity import find_arxiv_id
from recommender.sources import arxiv_search, http
from recommender.sources.http import FetchError

# Each with the pattern of its links, and its variable and address.
_HOSTS = [
    (
        re.compile(r"https?://proceedings\.mlr\.press/(v\d+/(?:[\w-]+/)?[\w-]+\.pdf)", re.A),
        ("PMLR", "https://proceedings.mlr.press"),
    ),
    (
        re.compile(
            r"https://raw\.githubusercontent\.com/(mlresearch/v\d+/main/assets/[\w-]+/[\w-]+\.pdf)",
            re.A,
        ),
        ("PMLR", "https://raw.githubusercontent.com"),
    ),
    (
        re.compile(r"https?://aclanthology\.org/(\w[\w.-]*\.pdf)", re.A),
        ("ACL", "https://aclanthology.org"),
    ),
]


class Offer(NamedTuple):
    url: str
    name: str  # tells it from every other, in a file's name
    pace: http.Pace


def offer(paper: Paper) -> Offer | None:
    """Find where a program may fetch a paper: as it was published, or else as a preprint."""
    for pattern, (service, address) in _HOSTS:
        if found := pattern.fullmatch(paper.pdf_link):
            name = found[1].rpartition("/")[2].removesuffix(".pdf")
            pace = http.Pace(service, arxiv_search.PACE.seconds)
            return Offer(f"{http.base_url(service, address)}/{found[1]}", name[:60], pace)
    if not (number := find_arxiv_id(paper.arxiv_id, bare=True)):
        return None
    url = f"{http.base_url('ARXIV', 'https://export.arxiv.org')}/pdf/{number}"
    return Offer(url, number.replace("/", "-"), arxiv_search.PACE)


def fetch(offer: Offer, progress: Progress, doing: str) -> bytes:
    content = http.get(offer.url, progress, doing, pace=offer.pace, stays_on_host=True)
    if b"%PDF-" not in content[:1024]:
        raise FetchError(f"{offer.pace.service} sent something other than a PDF", 200)
    return content
