"""The Library page's forms for sources, and Discover's offer of a whole conference."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

import streamlit as st

from recommender import settings
from recommender.errors import ShortlistError
from recommender.importing.inputs import ABSTRACTS, Destination, Refresh, Source
from recommender.library import Import, Workspace, missing_abstracts
from recommender.papers.labels import shorten
from recommender.papers.venues import CONFERENCE_SITES
from recommender.sources import acl, arxiv_categories, biorxiv, feeds
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls, jobs
from recommender.ui.widgets.text import line

_FEATURED = ("ICML", 2026)
_FIRST_YEAR = 2020

_FOLLOWED = "New papers then come to your Inbox."
_row = partial(st.container, horizontal=True, vertical_alignment="bottom")


def _fetch(tab: Tab, source: Source, title: str, *, as_liked: bool = False) -> None:
    destination = Destination(tab.workspace().profile.id, as_liked)
    jobs.start(tab, shorten(title, 100), [source], destination, (source, destination))


def refresh(tab: Tab, due: Sequence[Import]) -> None:
    """Refresh each source as a job of its own, so that one that fails costs no other."""
    for source in due:
        title = f"Refreshing {source.name}"
        jobs.start(tab, title, [Refresh(source)], Destination(), source.id, then_show=False)


def look_up_abstracts(tab: Tab, workspace: Workspace, *, liked: bool) -> None:
    inputs, destination = missing_abstracts.to_add(workspace, liked=liked)
    jobs.start(tab, ABSTRACTS, inputs, destination, (ABSTRACTS, destination), then_show=False)


def offer_conference(tab: Tab) -> None:
    name, year = _FEATURED
    if any(job.is_running for job in tab.library.jobs.all()):
        return  # its progress stands in this place
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        line("This is a small sample.", "Your own papers go in under Library.")
        get = partial(_get_conference, tab, name, year)
        controls.button(f"Get all of {name} {year}", get, icon=":material/download:")


def conference_picker(tab: Tab) -> None:
    state = st.session_state
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Conference",
            [*CONFERENCE_SITES, *acl.VENUES],
            filter_mode=None,
            width=130,
            key="conference",
        )
        years = range(max(datetime.now(UTC).year, _FEATURED[1]) + 1, _FIRST_YEAR - 1, -1)
        st.selectbox("Year", years, 1, filter_mode=None, width=110, key="year")
        controls.button(
            "Get the papers",
            lambda: _get_conference(tab, state["conference"], state["year"]),
            type="primary",
        )


def _get_conference(tab: Tab, name: str, year: int) -> None:
    _fetch(tab, Source(f"{name}-{year}"), f"{name} {year}")


def _arxiv(tab: Tab) -> None:
    def get() -> None:
        categories, days = _chosen("categories"), st.session_state["days"]
        source, title = f"arxiv:{','.join(categories)}", f"arXiv {', '.join(categories)}"
        _fetch(tab, Source(source, *days), title)

    with _row():
        st.multiselect(
            "Categories",
            arxiv_categories.names(),
            format_func=_arxiv_name,
            placeholder="Type a subject, such as galaxies",
            key="categories",
        )
        today = feeds.today()
        week = (today - timedelta(days=6), today)
        st.date_input(
            "To start with", week, None, today, format="YYYY-MM-DD", key="days", width=215
        )
        controls.button("Follow on arXiv", get, type="primary")
    line(quiet=f"{_FOLLOWED} Thank you to arXiv for use of its open access interoperability.")


def _arxiv_name(category: str) -> str:
    name = arxiv_categories.names()[category]
    return (
        f"{category}: all of {name}"
        if arxiv_categories.has_subjects(category)
        else f"{category}: {name}"
    )


def _preprints(tab: Tab) -> None:
    def get(server: str) -> None:
        categories = ", ".join(_chosen(server))
        _fetch(tab, Source(f"{server}:{categories}"), f"{server} {categories}")

    for server, categories in biorxiv.CATEGORIES.items():
        with _row():
            st.multiselect(f"{server} categories", categories, None, str.capitalize, key=server)
            controls.button(f"Follow on {server}", partial(get, server), type="primary", width=170)
    line(quiet=f"It starts with the last seven days. {_FOLLOWED}")


def _chosen(key: str) -> list[str]:
    if not st.session_state[key]:
        raise ShortlistError("Choose at least one category first.")
    return list(st.session_state[key])


def _typed(key: str, request: str, pattern: str = r"[\s\S]+") -> str:
    """Return what is in a box. If that does not fit the pattern, raise the request as an error."""
    if not (found := re.fullmatch(pattern, st.session_state[key].strip(), re.IGNORECASE)):
        raise ShortlistError(request)
    return found[0]


def _pubmed(tab: Tab) -> None:
    def get() -> None:
        query = _typed("pubmed", "Type a search first.")
        _fetch(tab, Source(f"pubmed:{query}"), f"PubMed: {query}")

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
        _fetch(tab, Source(f"orcid:{orcid}"), f"ORCID {orcid}", as_liked=as_liked)

    with _row():
        label = "A person's papers by their ORCID, from OpenAlex"
        st.text_input(label, placeholder="0000-0000-0000-0000", key="orcid")
        controls.button("Get their papers", get, type="primary")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.checkbox("These are my own: add them as papers I like", key="own orcid", width="stretch")
        _openalex_key()


def _openalex_key() -> None:
    """Draw the key's hidden field. The key is never sent back to the page."""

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
        _fetch(tab, Source(f"zotero:{name}"), f"Zotero {name}".strip())

    def pmlr() -> None:
        volume = _typed("pmlr", "Type the volume's number, such as 267.", r"v?\d{1,5}")
        _fetch(tab, Source(f"pmlr:{volume}"), f"PMLR {volume}")

    def file() -> None:
        url = _typed("address", "Type the whole address, from https:// on.", r"https?://\S+")
        _fetch(tab, Source(url), url)

    def form(key: str, label: str, hint: str, action: str, get: controls.Action) -> None:
        with _row():
            st.text_input(label, placeholder=hint, key=key)
            controls.button(action, get, width=140)

    hint = "A collection or a group, or nothing for all of yours"
    form("zotero", "Zotero on this computer, as papers I like", hint, "Read Zotero", zotero)
    form("pmlr", "PMLR volume", "267", "Get the volume", pmlr)
    form("address", "Web address of a file", "https://…", "Get the file", file)


FORMS: dict[str, Callable[[Tab], None]] = {
    "Conference": conference_picker,
    "arXiv": _arxiv,
    "bioRxiv, medRxiv": _preprints,
    "PubMed": _pubmed,
    "ORCID": _orcid,
    "Zotero, PMLR, link": _others,
}
