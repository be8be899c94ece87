"""What makes a list, the picks and the page around them out of date."""

import pytest

from recommender.library import marking, staleness, steering
from tests.helpers import add, made_up_papers, workspace_of

ON_A_CARD = {
    "thumb": lambda workspace: marking.rate(workspace, "birds-1", 1),
    "save": lambda workspace: marking.save(workspace, ["birds-1"], True),
    "mute": lambda workspace: steering.mute(workspace, "finch"),
    "follow": lambda workspace: steering.follow(workspace, "Mara Quell"),
}
ELSEWHERE = {
    "interests": lambda workspace: steering.set_interests(workspace, "boats"),
    "chip": lambda workspace: steering.edit(workspace, "birds", "songbirds"),
    "group": lambda workspace: steering.remove_group(workspace, "birds-1"),
}


@pytest.fixture
def changes(library):
    """Tells whether an act changes a fingerprint."""
    add(library, made_up_papers({"birds": 5}))

    def tell(act, fingerprint, **options):
        before = fingerprint(workspace_of(library), **options)
        act(workspace_of(library))
        return fingerprint(workspace_of(library), **options) != before

    return tell


@pytest.mark.parametrize("act", ON_A_CARD | ELSEWHERE)
def test_all_that_a_reader_says_counts_by_default(changes, act):
    assert changes((ON_A_CARD | ELSEWHERE)[act], staleness.of_profile)


@pytest.mark.parametrize("act", ON_A_CARD | ELSEWHERE)
def test_a_list_holds_still_only_after_an_act_on_a_card(changes, act):
    options = {"ignoring": staleness.CARD_ACTIONS}
    is_stale = changes((ON_A_CARD | ELSEWHERE)[act], staleness.of_profile, **options)
    assert is_stale == (act in ELSEWHERE)


def test_the_page_around_a_list_follows_the_library_but_no_thumb(changes, library):
    assert not changes(ON_A_CARD["thumb"], staleness.of_page)
    assert changes(ELSEWHERE["interests"], staleness.of_page)
    assert changes(lambda _: add(library, made_up_papers({"boats": 1})), staleness.of_page)
