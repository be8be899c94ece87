"""What the pages store and claim, below the browser. A new Tab is what a restart leaves."""

from itertools import count

import pytest
from streamlit.testing.v1 import AppTest

from recommender.library import Waiting, marking, steering
from recommender.library.picks import current
from recommender.library.reading_list import ReadingList
from recommender.ui import events
from recommender.ui.pages.library import removal_effect
from recommender.ui.tab import Tab
from tests.helpers import add, keys_in, made_up_papers, workspace_of

PAPERS = made_up_papers({"birds": 30, "boats": 30})
_numbers = count()


@pytest.fixture
def workspace(library):
    add(library, PAPERS)
    workspace = workspace_of(library)
    steering.set_interests(workspace, "birds\nboats")
    return workspace


def event(workspace, type, value, **more):
    number = next(_numbers)
    place = {"profile": workspace.profile.id, "collection": workspace.collection.id}
    return {"uid": str(number), "order": number, "type": type, "value": value} | place | more


def send(*sent):
    tab = Tab()
    events.apply(tab, list(sent))
    return list(events.answers(tab)["answers"].values())


def picks(library, size=10):
    workspace = workspace_of(library)
    proposal, _ = current(workspace, size, 0, "best")
    return [pick.key for pick in proposal.picks]


def test_an_event_is_stored_once_even_over_a_restart(workspace, library):
    thumb = event(workspace, "rate", 1, id="birds-1")
    assert send(thumb, thumb) == [None]
    marking.rate(workspace, "birds-1", -1)
    assert send(thumb) == [None] and list(workspace_of(library).marks.ratings.values()) == [-1]


@pytest.mark.parametrize("type", ["interests", "note"])
def test_a_stale_edit_is_refused_with_the_newer_text(workspace, library, type):
    marking.annotate(workspace, "birds-1", note="birds\nboats")
    first, second = (
        event(workspace, type, text, id="birds-1", base="birds\nboats") for text in "12"
    )
    stored, refused = send(first, second)
    assert stored is None and refused["stored"] == "1" and "changed elsewhere" in refused["fault"]
    workspace = workspace_of(library)
    assert "1" in (workspace.profile.interests, ReadingList(workspace).entries[0].note)
    assert send(event(workspace, type, "2", id="birds-1", base="1")) == [None]


def test_picks_and_swaps_are_stored_and_a_swap_can_be_undone(workspace, library):
    before = picks(library)
    send(*(event(workspace, "swap", True, id=key) for key in before[:2]))
    marking.rate(workspace, before[5], 1)
    marking.save(workspace, [before[6]])
    swapped = picks(library)
    assert swapped[2:] == before[2:] and not set(swapped[:2]) & set(before)
    assert not set(before[:2]) & set(picks(library, 11))

    assert picks(library) != swapped  # made anew, without the rated and the saved paper
    before = picks(library)
    send(
        event(workspace, "swap", True, id=before[0]), event(workspace, "swap", False, id=before[0])
    )
    assert picks(library) == before and before[0] not in workspace_of(library).marks.swapped


def test_a_thumb_elsewhere_makes_new_picks(workspace, library):
    before = picks(library)
    for key in [key for key in keys_in(workspace) if key not in before][:5]:
        marking.rate(workspace, key, 1)
    assert picks(library) != before


@pytest.mark.parametrize("is_touched", [False, True])
def test_picks_by_keywords_give_way_to_meaning_unless_touched(
    with_model, workspace, library, is_touched
):
    before = picks(library)
    if is_touched:
        marking.save(workspace, before[:1])
    workspace.opened.prepare_meaning(Waiting(for_all=True))
    proposal, _ = current(workspace, 10, 0, "best")
    assert proposal.by_meaning != is_touched
    assert ([pick.key for pick in proposal.picks] == before) == is_touched


def test_removing_an_import_is_described_as_it_will_be(workspace, library):
    add(library, PAPERS[:4], "one.bib", as_liked=True)
    add(library, PAPERS[:2], "two.bib", as_liked=True)
    marking.rate(workspace, "birds-2", 1)
    add(library, [*PAPERS[:2], *made_up_papers({"bread": 1})], "more.csv", into="papers")
    workspace, (liked, _, added) = workspace_of(library), library.imports.all()[-3:]
    assert "4 papers from “one.bib”, 1 will stop counting" in removal_effect(workspace, liked)
    assert "3 papers from “more.csv”, 1 will leave" in removal_effect(workspace, added)
    library.imports.remove(liked.id)
    assert len(workspace.marks.rated(1)) - len(workspace_of(library).marks.rated(1)) == 1


def test_a_choice_is_stored_even_if_its_input_is_gone_by_then():
    def page():
        from functools import partial

        import streamlit as st

        from recommender.ui.tab import Tab
        from recommender.ui.widgets import controls

        state = st.session_state
        state["run"], stored = state.get("run", 0) + 1, state.setdefault("stored", [])
        if state["run"] == 1:
            controls.setting("city", "", stored.append, partial(st.text_input, "City"))
        elif state["run"] == 3:  # the second was cut short before it could act
            controls.act_on_queue(Tab.current())

    app = AppTest.from_function(page, default_timeout=30).run()
    app.text_input[0].input("Paris").run().run()
    assert not app.exception and app.session_state["stored"] == ["Paris"]
