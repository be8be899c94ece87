"""More like this. It stands in for any page while the address names a paper, so Back ends it."""

import streamlit as st

from recommender.explain.explainer import Explainer
from recommender.explain.messages import steering_notices
from recommender.library import topics
from recommender.library.filters import Filters
from recommender.library.similar import similar
from recommender.papers import Paper
from recommender.papers.cleaning import without_math
from recommender.papers.labels import shorten
from recommender.ui.tab import Tab
from recommender.ui.widgets import sidebar
from recommender.ui.widgets.cards import ranked_cards, show_cards
from recommender.ui.widgets.components import fragment
from recommender.ui.widgets.text import line, notice


def asked_for(tab: Tab) -> Paper | None:
    key = st.query_params.get("like")
    return next(iter(tab.workspace().anywhere([key])), None) if key else None


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    if not (paper := asked_for(tab)):
        return
    sidebar.ranking_controls(tab, workspace)
    filters = sidebar.filter_controls(workspace, topics.topics_of(workspace))
    line(f"More like “{shorten(without_math(paper.title), 160)}”")
    hint = "for video, without labels, with code"
    steering = st.text_input(
        "Like this, but …", placeholder=hint, key="but", bind="query-params", width=420
    )
    _papers(tab, paper, steering.strip(), filters)


@fragment
def _papers(tab: Tab, paper: Paper, steering: str, filters: Filters) -> None:
    workspace = tab.workspace()
    filtered_out = filters.filtered_out(workspace, topics.topics_of(workspace))
    view = tab.ranked_view("like", workspace, paper.id, steering, filters)
    result, steered = similar(workspace, paper, steering, filtered_out, method=tab.method)
    rows = [row for row in result.top(view.length).tolist() if result.matches[row]]
    with st.container():
        if remarks := steering_notices(result, steered):
            notice(" ".join(remarks), "info" if rows else "warning")
    asked = [*steered.query.subjects, *result.query.facets]
    limits = [*(facet.typed(facet.name) for facet in asked), *filters.chosen]
    summary = " · ".join(["The closest first", *dict.fromkeys(limits)])
    explainer = Explainer.of_similar(result, steered)
    cards = ranked_cards(workspace, result, rows, explainer=explainer, names_subjects=False)
    options = {"summary": summary, "more": len(rows) == view.length, "back": True}
    show_cards(tab, workspace, "like", cards, result, numbered=True, **options)
