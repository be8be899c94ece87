"""Kinds of publication. A paper holds BibTeX's name for its kind."""

import re

from recommender.papers import Paper
from recommender.papers.venues import cited_venue

# Each with its RIS type, and its names in CSL, Zotero, EndNote, PubMed and the databases.
_TYPES = {
    "article": "JOUR journalarticle articlejournal ejour jfull review reviewarticle letter j"
    " editorial magazinearticle articlemagazine mgzn articleinpress inpr researcharticle",
    "inproceedings": "CONF cpaper conferencepaper paperconference conferenceproceedings"
    " conferenceproceeding proceedingspaper proceedingsarticle conferenceabstract",
    "conference": "CONF",
    "book": "BOOK wholebook bookwhole editedbook bookedited edbook ebook monograph b",
    "incollection": "CHAP chapter bookchapter booksection echap",
    "inbook": "CHAP",
    "phdthesis": "THES dissertation dissertationthesis",
    "mastersthesis": "THES",
    "thesis": "THES",
    "techreport": "RPRT technicalreport workingpaper",
    "report": "RPRT",
    "unpublished": "UNPB manuscript unpublishedwork",
    "online": "ELEC webpage web blogpost postweblog electronic www",
    "software": "COMP computerprogram",
    "dataset": "DATA",
    "patent": "PAT",
    "misc": "GEN preprint",
    "manual": "GEN",
    "booklet": "PAMP",
    "collection": "EDBOOK",
}
ENTRY_TYPES = frozenset(_TYPES)
_BY_NAME = {
    **{name.lower(): kind for kind, names in reversed(_TYPES.items()) for name in names.split()},
    **{kind: kind for kind in _TYPES},
    "gen": "",  # what exporters write when they do not know
}


def entry_type(name: str) -> str:
    """Return BibTeX's name for a kind under any exporter's name, or nothing."""
    return _BY_NAME.get(re.sub(r"[\W_]", "", name.partition(";")[0].lower()), "")


def for_bibtex(paper: Paper) -> str:
    if paper.entry_type in ENTRY_TYPES:
        return paper.entry_type
    if not paper.venue:
        return "misc"
    if cited_venue(paper) != paper.venue:
        return "inproceedings"
    is_presented = paper.presentation or paper.poster or paper.oral
    is_proceedings = re.search(r"\b(?:conference|workshop|symposium)\b", paper.venue, re.I)
    return "inproceedings" if is_presented or is_proceedings else "article"


def for_ris(paper: Paper) -> str:
    if paper.presentation and not paper.entry_type:
        return "CONF"
    return _TYPES[for_bibtex(paper)].split()[0]
