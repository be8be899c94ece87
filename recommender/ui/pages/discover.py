"""Discover: say what you want, and refine the ranking with thumbs."""

from functools import partial

import streamlit as st

from recommender.arrays import best_among
from recommender.explain.explainer import Explainer
from recommender.explain.messages import left_out_as_retracted, notices, why_none
from recommender.library import Result, Subject, Workspace, steering, topics
from recommender.library.filters import Filters, why_nothing_is_new
from recommender.papers.identity import digest
from recommender.papers.labels import counted
from recommender.papers.retractions import marked_title
from recommender.planning.picks import varied
from recommender.ui.pages import source_forms
from recommender.ui.pages.search import own_papers_form, search_box, search_results
from recommender.ui.tab import Tab
from recommender.ui.widgets import charts, chips, components, controls, sidebar
from recommender.ui.widgets.cards import plain_card, ranked_cards, show_cards
from recommender.ui.widgets.components import fragment
from recommender.ui.widgets.text import line, notice

_EXAMPLES = {
    "Fast LLM inference": "KV cache, speculative decoding, diffusion LLM inference",
    "Agents": "computer-use agents, tool use and benchmarks for agents",
    "Three interests at once": "text-to-image generation\nmachine unlearning\nrobotic manipulation",
}
_HELP = (
    "Paste subjects, an abstract, your criteria or a page about you; the chips below show"
    " what was understood."
    " “Not …” lowers a subject, +word requires a word, -word excludes it, and a name finds an"
    " author's papers."
)
_TITLES_LISTED = 200


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    sidebar.ranking_controls(tab, workspace)
    filters = sidebar.filter_controls(workspace, topics.topics_of(workspace))

    with st.container():
        if workspace.collection.is_sample:
            source_forms.offer_next_step(tab)
    components.interest_box(tab, workspace, _HELP, _EXAMPLES)
    _papers(tab, filters)


@fragment
def _papers(tab: Tab, filters: Filters) -> None:
    workspace, reading = tab.workspace(), st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        search = search_box(tab, workspace)
        learned = None
        if workspace.is_guided or workspace.marks.ratings or workspace.marks.muted:
            learned = st.popover(
                "What it learned", type="tertiary", on_change="rerun", key="learned"
            )
        else:
            own_papers_form(tab, workspace, "tertiary")

    filtered_out = filters.filtered_out(workspace, topics.topics_of(workspace))
    result = workspace.rank(workspace.request(filtered_out=filtered_out), tab.method)
    subject = chips.chosen(tab, result)
    if learned and learned.open:
        with learned:
            _what_it_learned(workspace, result)
    if search:
        search_results(tab, workspace, result, search)
    else:
        _ranking(tab, workspace, result, filters, subject)
    with reading:  # last, so that the browser draws them in one go with the list
        chips.show(tab, result)


def _what_it_learned(workspace: Workspace, result: Result) -> None:
    for subject in result.subjects:
        if subject.ratings:
            line(subject.name, subject.progress)
    terms = Explainer(result).learned_terms(12)
    if terms:
        charts.show(charts.learned_terms(terms), width=420)
    else:
        line(quiet="Nothing yet. Write an interest or give a thumb.")
    muted = workspace.marks.muted

    def store(chosen: list[str]) -> None:
        for words in set(chosen) ^ set(muted):
            steering.mute(workspace, words, words in chosen)

    choose = partial(
        st.multiselect,
        "Muted words",
        list(dict.fromkeys([*muted, *(term.name for term in terms)])),
        muted,
        placeholder="Choose or type a word to ignore",
        help="A muted phrase takes its words with it, unless your interests use them elsewhere.",
        accept_new_options=True,
    )
    controls.setting(f"muted {workspace.profile.id} {digest(repr(muted))}", muted, store, choose)


def _ranking(
    tab: Tab,
    workspace: Workspace,
    result: Result,
    filters: Filters,
    subject: Subject | None,
) -> None:
    state = tab.discover
    view = tab.ranked_view("discover", workspace, filters, state.only, state.fresh_starts)
    total, chosen_from = int(result.listed.sum()), result.request.chosen_from
    is_ranked = result.is_guided and len(result.top(1)) > 0
    is_asked = result.is_guided or (result.request.interest.strip() and not result.query.facets)
    with st.container(gap="small"):
        if not workspace.papers or (
            filters.arrived_after is not None
            and not (workspace.papers.arrivals > filters.arrived_after).any()
        ):
            notice(why_nothing_is_new(workspace))
        elif (is_asked or not total) and (remarks := notices(result, with_chips=True)):
            notice(" ".join(remarks), "info" if is_ranked else "warning")
        elif subject and (cause := why_none(result, result.papers_on(subject))):
            notice(cause, "warning")
        _already_in_library(workspace)

    if subject:
        own = result.listed & result.papers_on(subject)
        rows = best_among(result.totals, own, view.length).tolist()
        cards = ranked_cards(workspace, result, rows, view)
        summary = f"Only “{subject.name}” · {subject.progress}"
        has_more = int(own.sum()) > len(rows)
    elif is_ranked:
        matching = int((result.listed & result.matches).sum())
        rows = result.top(min(view.length, matching)).tolist()
        cards = ranked_cards(workspace, result, rows, view)
        has_more = matching > len(rows)
        # One shared word makes a match, so their number means something only where the list ends.
        summary = f"{counted(total, 'paper')}, best first"
        if chosen_from:
            summary = f"The best {matching:,} of {chosen_from:,} papers"
        elif matching < total and not has_more:
            summary = f"{matching:,} of {counted(total, 'paper')} match"
    else:
        rows = varied(result, view.length).tolist()
        cards = [plain_card(workspace, paper) for paper in result.papers.at(rows)]
        among = counted(chosen_from or total, "paper")
        summary = f"Not ranked: a varied few of {among} to rate" if total else ""
        has_more = total > len(rows) == view.length
    chosen = ", ".join(value.split("->")[-1] for value in filters.chosen)
    remarks = [summary, chosen and f"Filtered: {chosen}", left_out_as_retracted(result)]
    summary = " · ".join(filter(None, remarks))
    show_cards(
        tab, workspace, "discover", cards, result, summary=summary, more=has_more, numbered=True
    )


def _already_in_library(workspace: Workspace) -> None:
    known = [key for key in workspace.marks.imported_likes if workspace.papers.has(key)]
    if known:
        with st.expander(
            f"Already in your library, and so not recommended: {counted(len(known), 'paper')}"
        ):
            titles = [marked_title(paper) for paper in workspace.papers_of(known[:_TITLES_LISTED])]
            if len(known) > len(titles):
                titles.append(f"and {len(known) - len(titles):,} more")
            st.text("\n".join(titles))
