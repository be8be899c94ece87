"""Give me 40: a proposed reading list to adjust and save at once."""

from collections import Counter
from dataclasses import dataclass

import streamlit as st

from recommender import picking
from recommender.library import Desk
from recommender.ranking.outcome import Outcome
from recommender.ranking.reasons import Reasons
from recommender.ui import sidebar
from recommender.ui.cards import linked, ranked_cards, show_cards
from recommender.ui.tab import Tab, View
from recommender.ui.text import counted, notice


@dataclass
class Proposal:
    """It stays as it is while the reader goes through it, whatever thumbs they give."""

    view: View
    outcome: Outcome
    picks: list[picking.Pick]


def show() -> None:
    tab = Tab.current()
    desk = tab.desk()
    ranker = sidebar.ranking_controls(tab, desk)
    st.header("Your shortlist", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.number_input("Papers", 1, picking.MAX_PICKS, 40, 5, width=140)
        long_shots = st.number_input(
            "Long shots",
            0,
            20,
            0,
            width=140,
            help="Good matches from further down, least like the other picks",
        )
        if st.button("Propose again", icon=":material/refresh:"):
            tab.views.pop("picks", None)
        save_place = st.container(horizontal=True, width="content", vertical_alignment="center")

    view = tab.view("picks", count, long_shots, desk.profile.interests, id(desk.shelf))
    scope = f"swapped {desk.profile.id} {desk.shelf.fingerprint}"
    swapped_out: set[int] = st.session_state.setdefault(scope, set())
    proposal: Proposal | None = st.session_state.get("proposal")
    if not proposal or proposal.view is not view or not proposal.picks:
        outcome = desk.rank(ranker, tab.method)
        picks = picking.pick(outcome, count, long_shots, desk.saved_rows() | swapped_out)
        proposal = Proposal(view, outcome, picks)
        st.session_state["proposal"] = proposal
    outcome, picks = proposal.outcome, proposal.picks
    if not picks:
        advice = "Write your interests or like a few papers under Discover first."
        notice("No unsaved paper matches what you want." if outcome.is_guided else advice)
        return
    while view.swaps:
        swapped = desk.shelf.row_of.get(view.swaps.pop(0), -1)
        left = picking.swap(outcome, picks, swapped, desk.saved_rows() | swapped_out)
        if left is None:
            st.toast("No other paper matches well enough to take its place.")
        else:
            swapped_out |= left
    with save_place:
        _save_all(tab, desk, [outcome.papers[pick.row].id for pick in picks])

    names = Reasons(outcome).facet_names
    got = Counter(names[pick.facet] for pick in picks)
    notice(" · ".join(f"{number} for {name}" for name, number in got.most_common()))
    cards = ranked_cards(desk, outcome, [pick.row for pick in picks])
    for card, pick in zip(cards, picks, strict=True):
        card["twins"] = [linked(outcome.papers[row]) for row in pick.twins]
        card["badges"][:0] = [("long shot", "strong")] * pick.is_long_shot
    summary = counted(len(picks), "paper") + (
        ": no more match" if len(picks) < count else " not yet on your list"
    )
    show_cards(
        tab,
        desk,
        "picks",
        cards,
        outcome,
        summary=summary,
        fixed=True,
        numbered=True,
        swappable=True,
    )


def _save_all(tab: Tab, desk: Desk, keys: list[str]) -> None:
    wanted = [key for key in keys if desk.marks.ratings.get(key) != -1]
    liked = [key for key in desk.unsaved_likes() if key not in wanted]
    is_pressed = st.button(
        f"Save all {len(wanted)}", type="primary", icon=":material/bookmark:", key="save all"
    )
    if liked and st.checkbox(f"and the {len(liked):,} I liked", True, key="save liked"):
        wanted = liked + wanted
    if is_pressed:
        desk.save(wanted)
        tab.go_to("reading-list")
