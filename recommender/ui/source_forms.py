"""The Library page's forms for sources."""

import re
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import streamlit as st

from recommender import settings
from recommender.errors import ShortlistError
from recommender.library import fetching
from recommender.library.fetching import Days
from recommender.ui import controls, importing
from recommender.ui.tab import Tab
from recommender.ui.text import line

_FOLLOWED = "New papers then come to your Inbox."
_row = partial(st.container, horizontal=True, vertical_alignment="bottom")


def _arxiv(tab: Tab) -> None:
    def get() -> None:
        categories, days = _chosen("categories"), st.session_state["days"]
        source, title = f"arxiv:{','.join(categories)}", f"arXiv {', '.join(categories)}"
        importing.fetch(tab, source, title, Days(*days))

    with _row():
        st.multiselect(
            "Categories",
            fetching.arxiv_categories(),
            format_func=_arxiv_name,
            placeholder="Type a subject, such as galaxies",
            key="categories",
        )
        today = fetching.today()
        week = (today - timedelta(days=6), today)
        st.date_input(
            "To start with", week, None, today, format="YYYY-MM-DD", key="days", width=215
        )
        controls.button("Follow on arXiv", get, type="primary")
    line(quiet=f"{_FOLLOWED} Thank you to arXiv for use of its open access interoperability.")


def _arxiv_name(category: str) -> str:
    name = fetching.arxiv_categories()[category]
    return (
        f"{category}: all of {name}"
        if fetching.is_arxiv_archive(category)
        else f"{category}: {name}"
    )


def _preprints(tab: Tab) -> None:
    def get(server: str) -> None:
        categories = ", ".join(_chosen(server))
        importing.fetch(tab, f"{server}:{categories}", f"{server} {categories}")

    for server, categories in fetching.PREPRINT_CATEGORIES.items():
        with _row():
            st.multiselect(f"{server} categories", categories, None, str.capitalize, key=server)
            controls.button(f"Follow on {server}", partial(get, server), type="primary", width=170)
    line(quiet=f"It starts with the last seven days. {_FOLLOWED}")


def _chosen(key: str) -> list[str]:
    if not st.session_state[key]:
        raise ShortlistError("Choose at least one category first.")
    return list(st.session_state[key])


def _typed(key: str, request: str, pattern: str = r"[\s\S]+") -> str:
    """What is in a box. If that does not fit the pattern, the request is the error."""
    if not (found := re.fullmatch(pattern, st.session_state[key].strip(), re.IGNORECASE)):
        raise ShortlistError(request)
    return found[0]


def _pubmed(tab: Tab) -> None:
    def get() -> None:
        query = _typed("pubmed", "Type a search first.")
        importing.fetch(tab, f"pubmed:{query}", f"PubMed: {query}")

    with _row():
        hint = "sepsis[MeSH] AND biomarker*"
        st.text_input("A search, as you would type it on PubMed", placeholder=hint, key="pubmed")
        controls.button("Follow on PubMed", get, type="primary")
    st.caption(
        f"It starts with the last 30 days. {_FOLLOWED} See NCBI's"
        " [disclaimer and copyright notice](https://www.ncbi.nlm.nih.gov/About/disclaimer.html)."
    )


def _orcid(tab: Tab) -> None:
    def get() -> None:
        orcid, as_liked = _typed("orcid", "Type an ORCID first."), st.session_state["own orcid"]
        importing.fetch(tab, f"orcid:{orcid}", f"ORCID {orcid}", as_liked=as_liked)

    with _row():
        label = "A person's papers by their ORCID, from OpenAlex"
        st.text_input(label, placeholder="0000-0000-0000-0000", key="orcid")
        controls.button("Get their papers", get, type="primary")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.checkbox("These are my own: add them as papers I like", key="own orcid", width="stretch")
        _openalex_key()


def _openalex_key() -> None:
    """It is typed into a hidden field, and never sent back to the page."""

    def store() -> None:
        settings.store_openalex_key(_typed("key for OpenAlex", "Paste the key first."))
        st.session_state["key for OpenAlex"] = ""

    if settings.has_stored_openalex_key():
        remove = partial(settings.store_openalex_key, "")
        controls.button("Remove my OpenAlex key", remove, type="tertiary")
        return
    with st.popover("OpenAlex key", type="tertiary"), st.form("OpenAlex key form", border=False):
        label = "Optional. A free key from openalex.org allows ten times as many lookups a day."
        st.text_input(label, type="password", autocomplete="off", key="key for OpenAlex")
        controls.button("Store the key", store, draw=st.form_submit_button, type="primary")


def _others(tab: Tab) -> None:
    def zotero() -> None:
        name = st.session_state["zotero"].strip()
        importing.fetch(tab, f"zotero:{name}", f"Zotero {name}".strip())

    def pmlr() -> None:
        volume = _typed("pmlr", "Type the volume's number, such as 267.", r"v?\d{1,5}")
        importing.fetch(tab, f"pmlr:{volume}", f"PMLR {volume}")

    def file() -> None:
        url = _typed("address", "Type the whole address, from https:// on.", r"https?://\S+")
        importing.fetch(tab, url, url)

    def form(key: str, label: str, hint: str, action: str, get: controls.Action) -> None:
        with _row():
            st.text_input(label, placeholder=hint, key=key)
            controls.button(action, get, width=140)

    hint = "A collection or a group, or nothing for all of yours"
    form("zotero", "Zotero on this computer, as papers I like", hint, "Read Zotero", zotero)
    form("pmlr", "PMLR volume", "267", "Get the volume", pmlr)
    form("address", "Web address of a file", "https://…", "Get the file", file)


FORMS: dict[str, Callable[[Tab], None]] = {
    "Conference": importing.conference_picker,
    "arXiv": _arxiv,
    "bioRxiv, medRxiv": _preprints,
    "PubMed": _pubmed,
    "ORCID": _orcid,
    "Zotero, PMLR, link": _others,
}
