"""Write papers and notes as Zotero's items, which both of its interfaces take."""

from html import escape
from typing import Any

from recommender.formats import entry_types
from recommender.formats.records import Entry
from recommender.papers import Paper
from recommender.papers.cleaning import lines_of, without_math
from recommender.papers.kinds import code_link
from recommender.papers.name_parts import Name, is_east_asian
from recommender.papers.venues import cited_venue, is_preprint, with_conference

Item = dict[str, Any]

_BY_RIS_TYPE = {
    "JOUR": "journalArticle",
    "CONF": "conferencePaper",
    "BOOK": "book",
    "EDBOOK": "book",
    "CHAP": "bookSection",
    "THES": "thesis",
    "RPRT": "report",
    "UNPB": "manuscript",
    "ELEC": "webpage",
    "COMP": "computerProgram",
    "DATA": "dataset",
    "PAT": "patent",
}
# Each type's fields, under CSL's names. Zotero reads the others from Extra by those names.
_IN_PAGES = {"volume": "volume", "page": "pages"}
_IMPRINT = {"publisher": "publisher", "publisher-place": "place", "ISBN": "ISBN"}
_FIELDS = {
    "journalArticle": _IN_PAGES
    | {"container-title": "publicationTitle", "issue": "issue", "DOI": "DOI"},
    "conferencePaper": _IN_PAGES | _IMPRINT | {"container-title": "proceedingsTitle", "DOI": "DOI"},
    "preprint": {"container-title": "repository", "number": "archiveID", "DOI": "DOI"},
    "book": _IMPRINT | {"volume": "volume", "edition": "edition"},
    "bookSection": _IN_PAGES | _IMPRINT | {"container-title": "bookTitle", "edition": "edition"},
    "thesis": {"publisher": "university", "publisher-place": "place"},
    "report": {"publisher": "institution", "publisher-place": "place", "issue": "reportNumber"},
    "webpage": {"container-title": "websiteTitle"},
    "dataset": {"publisher": "repository", "DOI": "DOI"},
    "document": {"publisher": "publisher"},
}
_MAKERS = {"computerProgram": "programmer", "patent": "inventor"}
_WITH_EDITORS = {"journalArticle", "conferencePaper", "preprint", "book", "bookSection", "document"}


def item(entry: Entry) -> Item:
    paper = with_conference(entry.paper)
    kind = _item_type(paper)
    own, values = _FIELDS.get(kind, {}), _citation(paper, kind)
    extra = {
        "arXiv": paper.arxiv_id,
        **{name: value for name, value in values.items() if name not in own},
        "Citation Key": entry.citation_key,
        "PDF": paper.pdf_link,
        "Code": code_link(paper),
        "Subject": entry.subject,
        "Status": "Retracted" if paper.retracted else "",
    }
    editor = "editor" if kind in _WITH_EDITORS else "contributor"
    roles = ((_MAKERS.get(kind, "author"), paper.authors), (editor, paper.editors))
    fields = {
        "itemType": kind,
        "title": without_math(paper.title),
        "creators": [_creator(role, paper.parts_of(n)) for role, names in roles for n in names],
        "abstractNote": without_math(paper.abstract),
        "issueDate" if kind == "patent" else "date": paper.date or str(paper.year or ""),
        "url": paper.link,
        **{field: values[name] for name, field in own.items()},
        "extra": "\n".join(f"{name}: {value}" for name, value in extra.items() if value),
    }
    return {name: value for name, value in fields.items() if value}


def note(entry: Entry) -> str:
    """Write the reader's note in HTML, as Zotero keeps notes."""
    return "".join(f"<p>{escape(line)}</p>" for line in lines_of(entry.note) if line)


def _item_type(paper: Paper) -> str:
    kind = _BY_RIS_TYPE.get(entry_types.for_ris(paper), "document")
    may_be_preprint = kind in ("journalArticle", "manuscript", "webpage", "document")
    return "preprint" if is_preprint(paper) and may_be_preprint else kind


def _citation(paper: Paper, kind: str) -> dict[str, str]:
    is_on_arxiv = kind == "preprint" and paper.arxiv_id
    return {
        "container-title": "arXiv" if is_on_arxiv else cited_venue(paper),
        "number": f"arXiv:{paper.arxiv_id}" if is_on_arxiv else "",
        "volume": paper.volume,
        "issue": paper.issue,
        "page": paper.pages,
        "edition": paper.edition,
        "publisher": paper.publisher,
        "publisher-place": paper.place,
        "ISBN": paper.isbn,
        "DOI": paper.doi,
    }


def _creator(role: str, name: Name) -> dict[str, str]:
    if not name.given or is_east_asian(str(name)):
        return {"creatorType": role, "name": str(name)}
    given = ", ".join(filter(None, [name.given, name.suffix]))
    return {"creatorType": role, "firstName": given, "lastName": name.family}
