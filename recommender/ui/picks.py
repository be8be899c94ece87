"""Give me 40: a proposed reading list to adjust and save at once."""

from collections import Counter
from functools import partial

import streamlit as st

from recommender import picking
from recommender.library import Desk, proposals
from recommender.library.proposals import Proposal
from recommender.papers.labels import counted
from recommender.ui import controls, sidebar
from recommender.ui.cards import linked, ranked_cards, show_cards
from recommender.ui.tab import Tab
from recommender.ui.text import notice

_LONG_SHOTS = "Good matches from further down, least like the other picks"


def show() -> None:
    tab = Tab.current()
    desk = tab.desk()
    ranker = sidebar.ranking_controls(tab, desk)
    st.header("Your shortlist", anchor=False)
    count, long_shots = _controls(desk)
    proposal, outcome = proposals.current(desk, ranker, count, long_shots, tab.method)
    with st.container():
        if not proposal.picks:
            advice = "Write your interests or like a few papers under Discover first."
            notice("No further paper matches what you want." if outcome.is_guided else advice)
            return
        if ranker.meaning_for(tab.method) and not proposal.by_meaning:
            notice("These were picked by keywords only. Propose again to match by meaning too.")

    tab.view("picks", proposal.basis, proposal.by_meaning)
    row_of = desk.shelf.row_of
    cards = ranked_cards(desk, outcome, [row_of[pick.key] for pick in proposal.picks])
    for card, pick in zip(cards, proposal.picks, strict=True):
        card["twins"] = [linked(outcome.papers[row_of[key]]) for key in pick.twins if key in row_of]
        if pick.is_long_shot:
            card["badges"].insert(0, ("long shot", "strong"))
    served = Counter(pick.interest for pick in proposal.picks)
    show_cards(
        tab,
        desk,
        "picks",
        cards,
        outcome,
        summary=_summary(desk, proposal, count),
        shares=" · ".join(f"{number} for {name}" for name, number in served.most_common()),
        liked=[key for key in desk.unsaved_likes() if key not in desk.marks.swapped],
        fixed=True,
        numbered=True,
    )


def _controls(desk: Desk) -> tuple[int, int]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = partial(st.number_input, "Papers", 1, picking.MAX_PICKS, step=5, width=140)
        count = controls.preference(desk, "picks", 40, number)
        most = picking.MAX_LONG_SHOTS
        number = partial(st.number_input, "Long shots", 0, most, help=_LONG_SHOTS, width=140)
        long_shots = controls.preference(desk, "long_shots", 0, number)
        controls.button(
            "Propose again", partial(proposals.discard, desk), icon=":material/refresh:"
        )
        if swapped := proposals.swapped_out(desk):
            controls.button(
                f"Bring back {len(swapped):,} set aside",
                partial(proposals.forget_swaps, desk),
                "forget swaps",
                help="The papers that you swapped out, and their near-twins, may be picked again.",
                type="tertiary",
            )
    return count, long_shots


def _summary(desk: Desk, proposal: Proposal, count: int) -> str:
    marks, keys = desk.marks, [pick.key for pick in proposal.picks]
    saved = sum(map(marks.is_saved, keys))
    disliked = sum(marks.ratings.get(key) == -1 and not marks.is_saved(key) for key in keys)
    summary = counted(len(keys), "paper")
    summary += f", {saved} of them on your list" if saved else " not yet on your list"
    if disliked:
        summary += f", {disliked} disliked"
    return f"{summary}; no more match" if len(keys) < count else summary
