"""Inbox: the best of what is new, and the weeks before."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from recommender.library import (
    DIGEST,
    INBOX,
    Edition,
    Workspace,
    editions,
    inbox,
    refresher,
    staleness,
    steering,
)
from recommender.library.inbox import Inbox, Section
from recommender.papers.identity import digest
from recommender.papers.labels import counted, free_name, shorten
from recommender.ui.tab import PAGE_SIZE, HeldInbox, Tab, View
from recommender.ui.widgets import controls
from recommender.ui.widgets.cards import Card, show_cards, unplaced_cards
from recommender.ui.widgets.components import fragment
from recommender.ui.widgets.text import line, notice

_NEXT_BEST = 5  # papers at a click
_TO_STEER = "Write your interests under Discover, or follow an author, to see the best."
_TO_FOLLOW = "To get new papers every week, follow a field or a journal under Library."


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
    if edition:
        _past_week(tab, edition, is_latest=edition == past[0])
    else:
        _new(tab, past[0] if past else None, has_sources=bool(sources))


def _choose_week(workspace: Workspace, past: Sequence[Edition]) -> Edition | None:
    if not past:
        return None
    names = {0: "This week"}
    for edition in reversed(past):  # the box tells its options apart by their names
        names[edition.id] = free_name(_day(edition.closed_at, " %H:%M"), names.values())
    choose = partial(st.selectbox, label_visibility="collapsed", width=230)
    options = [0, *(edition.id for edition in past)]
    chosen = choose("Week", options, 0, names.__getitem__, f"week {workspace.profile.id}")
    return next((edition for edition in past if edition.id == chosen), None)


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
        placeholder="Type full names",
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
def _new(tab: Tab, last: Edition | None, *, has_sources: bool) -> None:
    workspace = tab.workspace()
    with st.container():
        held = _held(tab, workspace)
    new, view = held.inbox, tab.view("inbox", held.made_at)
    done = partial(_done, tab, workspace, new, view)
    is_steered = workspace.is_guided or workspace.marks.follows
    troubles = inbox.troubles(tab.library, new)
    _warn_of(troubles)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            if not new.arrived:
                headline, remark = _nothing_new(workspace, new, last, is_complete=not troubles)
            elif is_steered:
                headline, remark = new.headline, _origins(new)
            else:
                headline, remark = f"{counted(new.total, 'paper')} arrived.", _TO_STEER
            line(headline)
            line(quiet=f"{remark} {'' if has_sources else _TO_FOLLOW}")
        if new.arrived:
            _done_button(done, "done")
    with st.container():  # always there, so that the cards keep their place in the page
        if held.news != _news(workspace):
            controls.button("Show the latest", partial(setattr, tab, "inbox", None))
        elif not new.arrived and last and _is_today(last):
            _put_back_button(workspace, last)  # not where a double click on Done would land
    _show_sections(tab, workspace, new, view)
    if len(new.headings) > 3:
        _done_button(done, "done below")


def _warn_of(troubles: Sequence[str]) -> None:
    with st.container(gap="small"):
        for trouble in troubles:
            notice(trouble, "warning")


def _held(tab: Tab, workspace: Workspace, edition: Edition | None = None) -> HeldInbox:
    """Hold a week still once the reader has begun on it, until they ask or leave the page."""
    held, place = tab.inbox, editions.past(workspace)[:1]
    basis = staleness.of_profile(workspace, edition, place, ignoring=staleness.CARD_ACTIONS)
    marked = staleness.of_profile(workspace, ignoring={"muted", "follows"})
    if held and held.basis == basis:
        view = tab.view("inbox", held.made_at)
        if held.marks != marked or view.opened or view.extended or held.news == _news(workspace):
            tab.inbox = replace(held, inbox=held.inbox.with_mutes(workspace.marks.muted))
            return tab.inbox
    news, bar = _news(workspace), st.empty()

    def progress(doing: str, done: float | None) -> None:
        bar.progress(done or 0.0, f"{doing.rstrip('.')}…")

    if edition:
        week = inbox.past_week(workspace, edition, progress)
    else:
        week = inbox.gather(workspace, progress)
    tab.inbox = HeldInbox(week, basis, news, marked)
    bar.empty()
    return tab.inbox


def _news(workspace: Workspace) -> object:
    library = workspace.library
    return library.revision(), library.collections.all(), workspace.marks.follows


def _origins(week: Inbox) -> str:
    named = (f"{count:,} from {shorten(name, 40)}" for name, count in week.arrived.items())
    return f"{', '.join(named)}." if len(week.arrived) > 1 else f"From {next(iter(week.arrived))}."


def _is_today(edition: Edition) -> bool:
    return _day(edition.closed_at) == _day(time.time())


def _nothing_new(
    workspace: Workspace, new: Inbox, last: Edition | None, *, is_complete: bool
) -> tuple[str, str]:
    is_checking = bool(workspace.library.refresher.doing)
    if last and _is_today(last):
        headline = "You are up to date." if is_complete and not is_checking else "Cleared."
        return headline, "What was here is among the past weeks, above."
    if not is_complete:
        return "No new papers have been fetched.", ""
    why = "" if is_checking else inbox.why_empty(workspace.library, new)
    return f"Nothing new since {_day(last.closed_at)}." if last else "Nothing new.", why


def _done_button(done: controls.Action, key: str) -> None:
    about = "Clears the inbox. All of its papers stay under this week."
    controls.button("Done", done, key, type="primary", icon=":material/check:", help=about)


def _done(tab: Tab, workspace: Workspace, new: Inbox, view: View) -> None:
    # The next best that the reader opened belong to the week's list too.
    shown = zip(new.sections, new.shown(view.extended), strict=True)
    headings = {key: s.heading for s, keys in shown if s.listed or s.subject for key in keys}
    editions.close(workspace, INBOX, new.spans, headings)
    tab.inbox = None


def _put_back_button(workspace: Workspace, edition: Edition) -> None:
    reopen = partial(editions.reopen, workspace, expected=edition)
    controls.button(
        "Put back in the inbox", reopen, f"put back {edition.id}", icon=":material/undo:"
    )


@fragment
def _past_week(tab: Tab, edition: Edition, *, is_latest: bool) -> None:
    workspace = tab.workspace()
    with st.container():
        held = _held(tab, workspace, edition)
    week, where = held.inbox, "the digest" if edition.place == DIGEST else "the inbox"
    listed = f"{where} listed {counted(len(week.headings), 'paper')}"
    _warn_of(inbox.troubles(tab.library, week))
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            line(f"{counted(week.total, 'paper')} arrived, and {listed}.")
            line(quiet=_origins(week) if week.arrived else "")
        if is_latest:
            _put_back_button(workspace, edition)
    _show_sections(tab, workspace, week, tab.view("inbox", held.made_at))


def _show_sections(tab: Tab, workspace: Workspace, week: Inbox, view: View) -> None:
    shown = week.shown(view.extended)
    taken = {key for keys in shown for key in keys}
    cards, sections = [], []
    for number, (section, keys) in enumerate(zip(week.sections, shown, strict=True)):
        left = sum(key not in taken for key in section.papers)
        if keys or left or section.subject:
            cards += [card | {"section": number} for card in _cards(workspace, week, section, keys)]
            sections.append({"number": number} | _frame(section, len(keys), left))
    show_cards(tab, workspace, "inbox", cards, week.result, fixed=True, sections=sections)


def _frame(section: Section, shown: int, left: int) -> dict[str, object]:
    """Say what stands above and below a section's cards."""
    if section.subject:
        remark = "" if section.worth else "nothing stands out"
        is_worth = shown < section.worth
        more = f"{section.worth - shown:,} more worth a look" if is_worth else "The next best"
        step = PAGE_SIZE if is_worth else _NEXT_BEST
    else:
        remark = "" if section.listed else counted(shown + left, "paper")
        more, step = "Show more" if shown else "Show", PAGE_SIZE
    return {
        "heading": section.heading,
        "remark": remark,
        "more": more if left else "",
        "next": shown + step,
    }


def _cards(workspace: Workspace, week: Inbox, section: Section, keys: list[str]) -> list[Card]:
    papers, result = workspace.anywhere(keys), week.result
    has_reasons = result and result.is_guided and not section.is_by_authors
    rows = result.papers.rows_of(keys) if result and has_reasons else []
    cards = unplaced_cards(workspace, papers, result, rows)
    for paper in papers:
        card = cards[paper.id]
        if section.subject:
            card |= {"subject": section.heading, "subjectKey": section.subject}
        if remark := week.remark_on(paper):
            card["badges"].insert(0, (remark, "strong"))
    return list(cards.values())
