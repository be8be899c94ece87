"""On a receipt: how each PDF was read, what is in doubt, and the ways to mend it."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from recommender.formats.records import PdfReading
from recommender.importing import mending
from recommender.importing.inputs import PUBLISHED, Destination, PublishedRecords
from recommender.importing.receipts import Receipt
from recommender.papers import Paper
from recommender.papers.identity import record_digest
from recommender.papers.labels import counted
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls
from recommender.ui.widgets.text import glances, line

_SHOWN_AT_ONCE, _A_PAGE = 3, 20
_OPEN_FORM = "PDF being mended"


def show(tab: Tab, receipt: Receipt, key: str) -> None:
    """List the PDFs, those in doubt first, with their papers as they are stored now."""
    papers = tab.library.imports.stated(receipt.import_id, (pdf.id for pdf in receipt.pdfs))
    pdfs = list({pdf.id: pdf for pdf in receipt.pdfs if pdf.id in papers}.values())
    pdfs.sort(key=lambda pdf: not pdf.doubt)
    unchanged = (pdf for pdf in pdfs if record_digest(papers[pdf.id]) == pdf.digest)
    as_read = [pdf for pdf in unchanged if f"{key} {pdf.id}" not in _confirmed()]
    known = [paper for pdf in as_read if _lacks_its_record(paper := papers[pdf.id])]
    with st.container(horizontal=True, vertical_alignment="center"):
        if doubted := sum(bool(pdf.doubt) for pdf in as_read):
            line(f"{counted(doubted, 'PDF')} to check")
        if known:
            controls.button(
                f"Take the publishers' records ({len(known):,})"
                if len(pdfs) > 1
                else "Take the publisher's record",
                partial(_take_published, tab, receipt.import_id, known),
                f"published {key}",
                help="Sends the DOIs to OpenAlex, and the arXiv ids to arXiv.",
            )
    draw = partial(_row, tab, receipt.import_id, papers, as_read, key)
    for pdf in pdfs[:_SHOWN_AT_ONCE]:
        draw(pdf)
    if not (others := pdfs[_SHOWN_AT_ONCE:]):
        return
    rest = st.expander(counted(len(others), "more PDF"), key=f"pdfs {key}", on_change="rerun")
    if rest.open:
        with rest:
            pages = -(-len(others) // _A_PAGE)
            page = st.pagination(pages, key=f"page of pdfs {key}") if pages > 1 else 1
            for pdf in others[(page - 1) * _A_PAGE : page * _A_PAGE]:
                draw(pdf)


def _lacks_its_record(paper: Paper) -> bool:
    """Tell whether a paper can be looked up, and was not yet: a PDF's reading has no link."""
    return bool(paper.doi or paper.arxiv_id) and not paper.url


def _take_published(tab: Tab, import_id: int, papers: list[Paper]) -> None:
    wanted = [PublishedRecords(import_id, papers)]
    tab.library.jobs.start(PUBLISHED, wanted, Destination(), (import_id, *papers))


def _row(
    tab: Tab,
    import_id: int,
    papers: Mapping[str, Paper],
    as_read: list[PdfReading],
    key: str,
    pdf: PdfReading,
) -> None:
    paper, key = papers[pdf.id], f"{key} {pdf.id}"
    doubt = pdf.doubt if pdf in as_read else ""
    if st.session_state.get(_OPEN_FORM) == key:
        with st.container(border=True, gap="small"):
            line(pdf.file, doubt)
            _form(tab, import_id, paper, key)
        return
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        glances([paper], file=pdf.file, doubt=doubt)
        if pdf not in as_read and _lacks_its_record(paper):  # the reader's own words are at stake
            take = partial(_take_published, tab, import_id, [paper])
            controls.button("Take its record", take, f"published {key}")
        controls.button("Mend", partial(_open_form, key), f"mend {key}")


def _confirmed() -> set[str]:
    """Give the keys of the readings that were saved, perhaps because they were right."""
    keys: set[str] = st.session_state.setdefault("PDFs confirmed", set())
    return keys


def _open_form(key: str) -> None:
    st.session_state[_OPEN_FORM] = key


def _form(tab: Tab, import_id: int, paper: Paper, key: str) -> None:
    values = mending.as_typed(paper)

    def save() -> None:
        typed = {name: st.session_state[f"{name} of {key}"] for name in values}
        tab.library.add([mending.typed(import_id, paper, typed)], Destination())
        _confirmed().add(key)
        _open_form("")

    st.text_input("Title", values["title"], key=f"title of {key}")
    st.text_input("Authors", values["authors"], key=f"authors of {key}")
    with st.container(horizontal=True):
        st.text_input("Year", values["year"], key=f"year of {key}", width=100)
        st.text_input("DOI", values["doi"], key=f"doi of {key}")
    st.text_area("Abstract", values["abstract"], key=f"abstract of {key}", height=140)
    with st.container(horizontal=True):
        controls.button("Save changes", save, f"save {key}", type="primary")
        controls.button("Cancel", partial(_open_form, ""), f"cancel {key}")
