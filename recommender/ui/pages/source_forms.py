"""The Library page's forms for sources, and Discover's offer of the next step."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

import streamlit as st

from recommender import settings, sources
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
_NEXT_STEPS = {  # each with its icon, and its form on the Library page
    "Another conference": (":material/groups:", "Conference"),
    "Follow arXiv or PubMed": (":material/rss_feed:", "Preprints, PubMed"),
    "Add my own files": (":material/upload_file:", "Files"),
}

_FOLLOWED = "New papers then come to your Inbox."
_TAKEN = (
    "It takes a journal's RSS feed or ISSN, an ORCID, DOIs, arXiv ids,"
    " and the address of a file or a PMLR volume."
)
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


def offer_next_step(tab: Tab) -> None:
    """Offer the three ways from the sample to papers of the reader's own field."""
    name, year = _FEATURED
    if any(job.is_running for job in tab.library.jobs.all()):
        return  # its progress stands in this place
    with st.container(border=True, gap="xsmall", key="next-step"):
        line("This is a small sample.", "Try it below, or get the papers of your own field:")
        with st.container(horizontal=True, gap="xsmall"):
            get = partial(_get_conference, tab, name, year)
            controls.button(f"Get all of {name} {year}", get, icon=":material/download:")
            for label, (icon, form) in _NEXT_STEPS.items():
                controls.button(label, partial(tab.open_form, form), icon=icon)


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
        usual = max(
            (datetime.now(UTC) - timedelta(days=120)).year, _FEATURED[1]
        )  # none is in January
        st.selectbox("Year", years, years.index(usual), filter_mode=None, width=110, key="year")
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


def _preprints(server: str, tab: Tab) -> None:
    def get() -> None:
        categories = ", ".join(_chosen(server))
        _fetch(tab, Source(f"{server}:{categories}"), f"{server} {categories}")

    with _row():
        st.multiselect("Categories", biorxiv.CATEGORIES[server], None, str.capitalize, key=server)
        controls.button(f"Follow on {server}", get, type="primary")
    line(quiet=f"It starts with the last seven days. {_FOLLOWED}")


def _chosen(key: str) -> list[str]:
    if not st.session_state[key]:
        raise ShortlistError("Choose at least one category first.")
    return list(st.session_state[key])


def _typed(key: str, request: str) -> str:
    """Return what is in a box. If that is nothing, raise the request as an error."""
    if not (text := str(st.session_state[key]).strip()):
        raise ShortlistError(request)
    return text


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


def _field(tab: Tab) -> None:
    forms: dict[str, Callable[[Tab], None]] = {"arXiv": _arxiv}
    forms |= {server: partial(_preprints, server) for server in biorxiv.CATEGORIES}
    forms |= {"PubMed": _pubmed}
    chosen = st.radio(
        "Service", forms, horizontal=True, label_visibility="collapsed", key="service"
    )
    forms[chosen](tab)


def _anything(tab: Tab) -> None:
    """Draw the one box for an address, an id or an ISSN, which says what it recognises."""

    def get() -> None:
        source = _as_source(_typed("source", "Type an address, an ISSN or an id first."))
        if not sources.is_source(source):
            raise ShortlistError(f"“{source[:60]}” was not recognised. {_TAKEN}")
        _fetch(tab, Source(source), source, as_liked=st.session_state["source is liked"])

    with _row():
        label, hint = "An address, an ISSN or an id", "https://www.nature.com/nature.rss"
        typed = _as_source(st.text_input(label, placeholder=hint, key="source", live=True))
        controls.button("Get them", get, type="primary")
    if sources.is_source(typed):
        line("Recognised:", f"{sources.kind(typed)}.")
    else:
        line("Not recognised." if typed else "", _TAKEN)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.checkbox("Add as papers I like, such as my own", key="source is liked", width="stretch")
        _openalex_key()


def _as_source(typed: str) -> str:
    """Complete an address that was typed without its https://."""
    typed = typed.strip()
    is_address = re.fullmatch(r"(?:[\w-]+\.)+[a-z]{2,}/\S*|www\.\S+", typed, re.I)
    return f"https://{typed}" if is_address and not sources.is_source(typed) else typed


def _openalex_key() -> None:
    """Draw the key's hidden field. The key is never sent back to the page."""

    def store() -> None:
        settings.store_key("OpenAlex", _typed("key for OpenAlex", "Paste the key first."))
        st.session_state["key for OpenAlex"] = ""

    if settings.stored_key("OpenAlex"):
        remove = partial(settings.store_key, "OpenAlex", "")
        controls.button("Remove my OpenAlex key", remove, type="tertiary")
        return
    with st.popover("OpenAlex key", type="tertiary"), st.form("OpenAlex key form", border=False):
        label = "Optional. A free key from openalex.org allows ten times as many lookups a day."
        st.text_input(label, type="password", autocomplete="off", key="key for OpenAlex")
        controls.button("Store the key", store, draw=st.form_submit_button, type="primary")


def zotero_form(tab: Tab) -> None:
    def get() -> None:
        name = st.session_state["zotero"].strip()
        _fetch(tab, Source(f"zotero:{name}"), f"Zotero {name}".strip())

    with st.popover("Or from Zotero on this computer", type="tertiary"), st.container(width=380):
        label = "A collection or a group, or nothing for all of yours. They count as liked."
        st.text_input(label, key="zotero")
        controls.button("Read Zotero", get, type="primary")


FORMS: dict[str, Callable[[Tab], None]] = {
    "Conference": conference_picker,
    "Preprints, PubMed": _field,
    "Journal, link or id": _anything,
}
