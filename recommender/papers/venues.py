"""What a paper's venue, or its page on a conference's site, says about it."""

import re
from dataclasses import replace

from recommender.papers.paper import Paper

CONFERENCE_SITES = {
    "ICML": "icml.cc",
    "NeurIPS": "neurips.cc",
    "ICLR": "iclr.cc",
    "CVPR": "cvpr.thecvf.com",
}
_CONFERENCES = {site: name for name, site in CONFERENCE_SITES.items()}
_CONFERENCE_PAGE = re.compile(r"https?://(?:www\.)?([a-z.]+)/virtual/(20\d\d)/")
_PREPRINTS = re.compile(r"rxiv|preprint|\bcorr\b|ssrn|working paper", re.I)


def is_preprint_server(venue: str) -> bool:
    return bool(_PREPRINTS.search(venue))


def with_conference(paper: Paper) -> Paper:
    """A conference's own files do not repeat its name and year in every row."""
    for link in (paper.url, *paper.links):
        if (page := _CONFERENCE_PAGE.match(link)) and page[1] in _CONFERENCES:
            return replace(
                paper,
                venue=paper.venue or _CONFERENCES[page[1]],
                year=paper.year or int(page[2]),
                entry_type=paper.entry_type or "inproceedings",
            )
    return paper
