"""Give me 40: a proposed reading list to adjust and save at once."""

from collections import Counter
from functools import partial

import streamlit as st

from recommender.explain.messages import notices
from recommender.library import Result, Workspace, picks
from recommender.library.picks import Proposal
from recommender.papers.labels import counted
from recommender.planning.picks import MAX_LONG_SHOTS, MAX_PICKS
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls, sidebar
from recommender.ui.widgets.card_details import linked
from recommender.ui.widgets.cards import ranked_cards, show_cards
from recommender.ui.widgets.text import notice

_LONG_SHOTS = "Good matches from further down, least like the other picks"


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    sidebar.ranking_controls(tab, workspace)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.header("Your shortlist", anchor=False, width="stretch")
        count, long_shots = _controls(workspace)
    proposal, result = picks.current(workspace, count, long_shots, tab.method)
    with st.container():
        if not proposal.picks:
            notice(_why_none(result))
            return
        has_meaning = tab.method == "best" and workspace.meaning_status().state == "on"
        if has_meaning and not proposal.by_meaning:
            notice("These were picked by keywords only. For meaning too: Adjust, Propose again.")

    tab.view("picks", proposal.basis, proposal.by_meaning)
    papers = result.papers
    cards = ranked_cards(workspace, result, papers.rows_of(pick.key for pick in proposal.picks))
    for card, pick in zip(cards, proposal.picks, strict=True):
        card["twins"] = [linked(twin) for twin in papers.at(papers.rows_of(pick.twins))]
        if pick.is_long_shot:
            card["badges"].insert(0, ("long shot", "strong"))
    served = Counter(pick.subject_name for pick in proposal.picks)
    show_cards(
        tab,
        workspace,
        "picks",
        cards,
        result,
        summary=_summary(workspace, proposal, count),
        shares=" · ".join(f"{number} for {name}" for name, number in served.most_common()),
        liked=[key for key in picks.unsaved_likes(workspace) if key not in workspace.marks.swapped],
        fixed=True,
        numbered=True,
    )


def _why_none(result: Result) -> str:
    if not result.is_guided:
        return "Write your interests or like a few papers under Discover first."
    if len(result.top(1)):
        return "All papers that are close to your subjects are rated, saved or swapped out."
    return " ".join(notices(result))


def _controls(workspace: Workspace) -> tuple[int, int]:
    with st.popover("Adjust", icon=":material/tune:", key="adjust picks"):
        number = partial(st.number_input, "Papers", 1, MAX_PICKS, step=5)
        count = controls.preference(workspace, "picks", 40, number)
        most = MAX_LONG_SHOTS
        number = partial(st.number_input, "Long shots", 0, most, help=_LONG_SHOTS)
        long_shots = controls.preference(workspace, "long_shots", 0, number)
        controls.button(
            "Propose again", partial(picks.discard, workspace), icon=":material/refresh:"
        )
        if swapped := picks.swapped_out(workspace):
            controls.button(
                f"Bring back {len(swapped):,} set aside",
                partial(picks.forget_swaps, workspace),
                "forget swaps",
                help="The papers that you swapped out, and their near-twins, may be picked again.",
                type="tertiary",
            )
    return count, long_shots


def _summary(workspace: Workspace, proposal: Proposal, count: int) -> str:
    marks, keys = workspace.marks, [pick.key for pick in proposal.picks]
    saved = sum(map(marks.is_saved, keys))
    disliked = sum(marks.ratings.get(key) == -1 and not marks.is_saved(key) for key in keys)
    summary = counted(len(keys), "paper")
    summary += f", {saved} of them on your list" if saved else " not yet on your list"
    if disliked:
        summary += f", {disliked} disliked"
    return f"{summary}; no more match" if len(keys) < count else summary
