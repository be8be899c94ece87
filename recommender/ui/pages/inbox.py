"""Inbox: the best of what is new, and the weeks before."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from recommender.library import Waiting, Workspace, editions, inbox, refresher, staleness, steering
from recommender.library.editions import Edition
from recommender.library.inbox import FOLLOWED, PER_SUBJECT, Inbox, Section
from recommender.papers.identity import digest
from recommender.papers.labels import counted, shorten
from recommender.ui.tab import HeldInbox, Tab
from recommender.ui.widgets import controls
from recommender.ui.widgets.cards import Card, plain_card, ranked_cards, show_cards
from recommender.ui.widgets.components import fragment
from recommender.ui.widgets.text import line, notice

_MOST_FOLLOWED = 30  # at first; a common name may have hundreds of papers at one conference
_MOST_CARDS = 100  # of a past week, at first
_TO_STEER = "Write your interests under Discover, or follow an author, to see the best."
_TO_FOLLOW = "To get new papers every week, follow arXiv, bioRxiv or PubMed under Library."


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    past = editions.past(workspace)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header("Inbox", anchor=False, width="stretch")
        edition = _choose_week(workspace, past)
        _following(tab, workspace)
        sources = refresher.followed(tab.library.imports.all())
        if sources:
            refresh = partial(tab.library.refresher.start, sources)
            controls.button("Refresh", refresh, icon=":material/refresh:")
    with st.container(gap="small"):
        if tab.library.refresher.doing:
            _checking(tab)
        else:
            for trouble in tab.library.refresher.troubles(sources):
                notice(trouble, "warning")
    if edition:
        _past_week(tab, edition)
    else:
        _new(tab, past[0].at if past else None, has_sources=bool(sources))


def _choose_week(workspace: Workspace, past: Sequence[Edition]) -> Edition | None:
    if not past:
        return None
    names = {-1.0: "This week"} | {edition.at: _day(edition.at, " %H:%M") for edition in past}
    key = f"week {workspace.profile.id}"
    choose = partial(st.selectbox, label_visibility="collapsed", width=210)
    chosen = choose("Week", names, 0, names.__getitem__, key)
    return next((edition for edition in past if edition.at == chosen), None)


def _day(at: float, hour: str = "") -> str:
    day = datetime.fromtimestamp(at, UTC).astimezone()
    return f"{day:%a} {day.day} {day:%b %Y{hour}}" if at else "Earlier digests"


def _following(tab: Tab, workspace: Workspace) -> None:
    follows = workspace.marks.follows

    def store(chosen: list[str]) -> None:
        for name in set(follows) - set(chosen):
            steering.set_followed(workspace, name, False)
        for name in set(chosen) - set(follows):
            steering.follow(workspace, name)
        tab.inbox = None

    choose = partial(
        st.multiselect,
        "Their new papers come here, whatever the subject.",
        follows,
        follows,
        placeholder="Type a full name",
        accept_new_options=True,
        width=380,
    )
    with st.popover("Authors", icon=":material/person:", key="followed authors"):
        controls.setting(f"follows {tab.profile} {digest(repr(follows))}", follows, store, choose)
        if any(map(steering.is_surname, follows)):
            notice(steering.SURNAME_ALONE)
        line(quiet="Or open any card's details, and press a name.")


@st.fragment(run_every=1)
def _checking(tab: Tab) -> None:
    if not (doing := tab.library.refresher.doing):
        st.rerun()
    line(quiet=f"{doing} for new papers…")


@fragment
def _new(tab: Tab, last_at: float | None, *, has_sources: bool) -> None:
    workspace = tab.workspace()
    with st.container():
        held = _held(tab, workspace)
    new, view = held.inbox, tab.view("inbox", held.made_at)
    listed = [
        Section(section.heading, section.papers[: _MOST_FOLLOWED + view.more])
        for section in new.best(PER_SUBJECT + view.more)
    ]
    done = partial(_done, tab, workspace, new, listed)
    is_steered = workspace.is_guided or workspace.marks.follows

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap=None):
            if not new.arrived:
                headline, remark = _nothing_new(workspace, new, last_at)
            elif is_steered:
                headline, remark = new.headline(listed), _origins(new)
            else:
                headline, remark = f"{counted(new.total, 'paper')} arrived.", _TO_STEER
            line(headline)
            line(quiet=f"{remark} {'' if has_sources else _TO_FOLLOW}")
        if held.news != _news(workspace):
            controls.button("Show the latest", partial(setattr, tab, "inbox", None))
        if new.arrived and is_steered:
            _done_button(done, "done")

    cards = [card for section in listed for card in _cards(workspace, new, section)]
    more = len(cards) < new.worth
    show_cards(tab, workspace, "inbox", cards, new.result, more=more, fixed=True, sections=True)
    if len(cards) > 3:
        _done_button(done, "done below")


def _held(tab: Tab, workspace: Workspace) -> HeldInbox:
    """Hold the inbox still once the reader has begun on it, until they ask or leave the page."""
    held, marks, library = tab.inbox, workspace.marks, workspace.library
    text = workspace.profile.interests
    starts = [editions.start(workspace, each, text) for each in inbox.covered(library)]
    basis = staleness.of_profile(workspace, max(starts), ignoring=staleness.CARD_ACTIONS)
    marked = staleness.of_profile(workspace, ignoring={"muted", "follows"})
    if held and held.basis == basis:
        has_begun = held.marks != marked or tab.view("inbox", held.made_at).opened
        if has_begun or held.news == _news(workspace):
            tab.inbox = replace(held, inbox=inbox.with_mutes(held.inbox, marks.muted))
            return tab.inbox
    news, place = _news(workspace), st.empty()

    def progress(doing: str, done: float | None) -> None:
        place.progress(done or 0.0, f"{doing.rstrip('.')}…")

    tab.inbox = HeldInbox(inbox.gather(workspace, Waiting(progress)), basis, news, marked)
    place.empty()
    return tab.inbox


def _news(workspace: Workspace) -> object:
    return workspace.library.revision(), workspace.marks.follows


def _origins(new: Inbox) -> str:
    named = (f"{count:,} from {shorten(name, 40)}" for name, count in new.arrived.items())
    return f"{', '.join(named)}." if len(new.arrived) > 1 else f"From {next(iter(new.arrived))}."


def _nothing_new(workspace: Workspace, new: Inbox, last_at: float | None) -> tuple[str, str]:
    if last_at and _day(last_at) == _day(time.time()):
        return "You are up to date.", "What was here is among the past weeks, above."
    why = "" if workspace.library.refresher.doing else inbox.why_empty(workspace.library, new)
    return f"Nothing new since {_day(last_at)}." if last_at else "Nothing new.", why


def _done_button(done: controls.Action, key: str) -> None:
    about = "Clears the inbox. You can open this week again."
    controls.button("Done", done, key, type="primary", icon=":material/check:", help=about)


def _done(tab: Tab, workspace: Workspace, new: Inbox, listed: list[Section]) -> None:
    editions.close(workspace, "inbox", new.interests, new.until, inbox.headings(listed))
    tab.inbox = None


def _cards(workspace: Workspace, new: Inbox, section: Section) -> list[Card]:
    if new.result and section.heading != FOLLOWED:
        cards = ranked_cards(workspace, new.result, section.rows)
        for card in cards:
            del card["rank"], card["match"]
    else:
        cards = [plain_card(workspace, paper) for paper, _ in section.papers]
    return _under(section.heading, cards)


def _under(heading: str, cards: list[Card]) -> list[Card]:
    return [card | {"section": heading, "opens": not n} for n, card in enumerate(cards)]


@fragment
def _past_week(tab: Tab, edition: Edition) -> None:
    workspace, view = tab.workspace(), tab.view("inbox", edition.at)
    by_heading: dict[str, list[Card]] = {}
    for paper in workspace.anywhere(list(edition.headings)[: view.more + _MOST_CARDS]):
        by_heading.setdefault(edition.headings[paper.id], []).append(plain_card(workspace, paper))
    cards = [card for heading, own in by_heading.items() for card in _under(heading, own)]
    where = "in the digest" if edition.place == "digest" else "in the inbox"
    line(_day(edition.at), f"{counted(len(edition.headings), 'paper')} {where}")
    more = len(cards) < len(edition.headings)
    show_cards(tab, workspace, "inbox", cards, more=more, fixed=True, sections=True)
