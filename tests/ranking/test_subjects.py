"""Thumbs refine a subject, and leave the others their share."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from recommender import evaluation
from recommender.explain.explainer import Explainer
from recommender.library import marking, profile_backups, steering
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.result import Request
from recommender.ranking.subjects import History
from tests.helpers import add, made_up_papers, rank, workspace_of

PAPERS = made_up_papers({"birds": 80, "boats": 60, "bread": 60})
PAPERS[:12] = [replace(p, title=f"{p.title}: Owls Hunt Voles at Night") for p in PAPERS[:12]]
BIRDS, BOATS, BREAD = PAPERS[:80], PAPERS[80:140], PAPERS[140:]
PROSE = """
1. Birds, which fill my days. I could watch one for hours, and have often done so.
2. Boats, which fill my weeks. I would live aboard if only I could.
"""


@pytest.fixture(scope="module")
def corpus():
    return Corpus.of(PAPERS)


@pytest.fixture
def workspace(library):
    add(library, PAPERS)
    return workspace_of(library)


def ranked(workspace):
    return workspace.rank(workspace.request())


def field(paper):
    return paper.title.split()[1]


def shares(result, places=12):
    return Counter(map(field, result.papers.at(result.top(places))))


def thumb_cards(workspace, wanted, value, count):
    """Rate the best cards in a field, under the subject that each names."""
    for _ in range(count):
        result = ranked(workspace)
        row = next(row for row in result.top().tolist() if field(result.papers[row]) == wanted)
        marking.rate(workspace, result.papers[row].id, value, result.subject_at(row).key)


def test_likes_sharpen_a_subject_and_leave_the_others_their_share(corpus):
    text = "birds\nboats\nbread"
    liked = BIRDS[:5]
    before, after = (rank(corpus, Request(text, likes), BEST) for likes in ([], liked))
    assert shares(before) == shares(after) == {"birds": 4, "boats": 4, "bread": 4}

    def best(result, name):
        return [p for p in corpus.papers.at(result.top(30)) if field(p) == name and p not in liked]

    assert best(before, "boats") == best(after, "boats")
    owls = [sum("Owls" in p.text for p in best(r, "birds")[:7]) for r in (before, after)]
    assert owls[0] <= 1 and owls[1] >= 4


def test_a_subject_fades_when_it_keeps_being_turned_down_and_likes_bring_it_back(workspace):
    steering.set_interests(workspace, "birds\nboats")
    thumb_cards(workspace, "boats", -1, 2)
    assert shares(ranked(workspace))["boats"] == 6
    thumb_cards(workspace, "boats", 1, 1)
    thumb_cards(workspace, "boats", -1, 7)
    result = ranked(workspace)
    assert shares(result)["boats"] == 3 and [p.strength < 1 for p in result.subjects] == [0, 1]
    thumb_cards(workspace, "boats", 1, 2)
    assert shares(ranked(workspace))["boats"] == 6


@pytest.mark.parametrize("text", ["birds\nboats", PROSE])
def test_a_subject_with_only_dislikes_gives_up_its_places_after_three(workspace, text):
    steering.set_interests(workspace, text)
    thumb_cards(workspace, "boats", -1, 2)
    assert shares(ranked(workspace), 40)["boats"] >= 10
    thumb_cards(workspace, "boats", -1, 1)
    assert shares(ranked(workspace), 40) == {"birds": 40}
    thumb_cards(workspace, "boats", 1, 1)
    assert shares(ranked(workspace), 40)["boats"] >= 10


def test_thumbs_correct_the_subjects_that_were_read_from_prose(corpus):
    text = PROSE
    before = rank(corpus, Request(text), BEST)
    after = rank(corpus, Request(text, BIRDS[:4], BIRDS[20:24] + BOATS[:2]), BEST)
    birds = [[p for p in corpus.papers.at(r.top(40)) if p in BIRDS] for r in (before, after)]
    owls = [sum("Owls" in paper.text for paper in own[:7]) for own in birds]
    assert owls[0] <= 1 and owls[1] >= 4
    assert shares(after, 20)["boats"] >= 5  # likes on one subject leave the other its share
    rows = after.top(60).tolist()
    parts = [sum(part.value for part in why.parts) for why in Explainer(after).explain(rows)]
    assert parts == pytest.approx(after.totals[rows], abs=1e-4)


def likes_by_name(result):
    return dict(
        zip(
            [subject.name for subject in result.subjects],
            (p.likes for p in result.subjects),
            strict=True,
        )
    )


ALIKE = "small and well made things that are worth their keep like"


def test_two_subjects_that_start_alike_have_their_own_names_and_thumbs(workspace):
    steering.set_interests(workspace, f"{ALIKE} birds\n{ALIKE} boats")
    thumb_cards(workspace, "boats", 1, 2)
    assert list(likes_by_name(ranked(workspace)).values()) == [0, 2]


@pytest.mark.parametrize("stored", ["boats", "regatta of boats", f"{ALIKE} a regatta…"])
def test_a_thumb_that_was_stored_under_some_words_of_a_subject_stays_with_it(workspace, stored):
    steering.set_interests(workspace, f"birds\n{ALIKE} a regatta of boats")
    marking.rate(workspace, BIRDS[0].id, 1, stored)
    assert list(likes_by_name(ranked(workspace)).values()) == [0, 1]


@pytest.mark.parametrize("subject", ["boats", ""])
def test_a_subject_that_is_turned_into_a_refusal_hands_its_likes_to_no_other(workspace, subject):
    steering.set_interests(workspace, "birds\nboats")
    marking.rate(workspace, BOATS[0].id, 1, subject)
    steering.edit(workspace, "boats", "not boats")
    assert likes_by_name(ranked(workspace)) == {"birds": 0}
    steering.edit(workspace, "boats", None)
    assert likes_by_name(ranked(workspace)) == {"birds": 0, "boats": 1}


def test_a_reworded_subject_keeps_its_thumbs(workspace):
    steering.set_interests(workspace, "birds\nboats")
    thumb_cards(workspace, "boats", 1, 2)
    steering.edit(workspace, "boats", "sourdough")
    assert likes_by_name(ranked(workspace)) == {"birds": 0, "sourdough": 2}


def test_a_rewording_is_undone_under_its_own_key_whatever_signs_that_has(workspace):
    steering.set_interests(workspace, "birds > boats")
    steering.edit(workspace, "birds > boats", "bread")
    steering.edit(workspace, ranked(workspace).query.subjects[0].origin, None)
    assert workspace.edits == []


def test_each_part_of_a_reworded_chip_is_removed_by_itself(workspace):
    steering.set_interests(workspace, "birds")
    steering.edit(workspace, "birds", "boats, bread")
    steering.edit(workspace, ranked(workspace).subjects[0].key, "")
    assert shares(ranked(workspace)) == {"bread": 12}
    steering.edit(workspace, "birds", None)
    assert shares(ranked(workspace)) == {"birds": 12} and workspace.edits == []


def test_dislikes_alone_do_not_empty_a_subject(corpus):
    result = rank(corpus, Request("birds\nboats", disliked=BOATS[:30]), BEST)
    assert (result.papers_on(result.subjects[1]) & result.listed).sum() == 30


def test_dislikes_on_other_things_do_not_fade_a_subject(corpus):
    result = rank(corpus, Request("birds\nboats", disliked=BREAD[:12]), BEST)
    assert [(p.ratings, p.strength) for p in result.subjects] == [(0, 1), (0, 1)]


def test_a_subject_whose_papers_ran_out_takes_no_places(corpus):
    result = rank(corpus, Request("birds\nboats", liked=BOATS), BEST)
    assert shares(result) == {"birds": 12}
    assert [result.has_run_out(subject) for subject in result.subjects] == [False, True]


def test_a_thumb_counts_under_the_subject_that_its_card_named(corpus):
    def likes(history):
        result = rank(corpus, Request("birds\nboats", BIRDS[:1], history=history), BEST)
        return [progress.likes for progress in result.subjects]

    assert likes(History()) == likes(History({BIRDS[0].id: "a subject that is gone"})) == [1, 0]
    assert likes(History({BIRDS[0].id: "boats"})) == [0, 1]


def test_new_text_leads_and_older_likes_become_a_subject_that_can_be_removed(workspace):
    marking.rate(workspace, BREAD[0].id, 1)
    steering.set_interests(workspace, "boats")
    result = ranked(workspace)
    assert shares(result, 1) == {"boats": 1} and shares(result) == {"boats": 9, "bread": 3}
    group, name = result.subjects[1], result.subjects[1].name

    thumb_cards(workspace, "bread", 1, 4)
    result = ranked(workspace)
    assert [subject.name for subject in result.subjects] == ["boats", name] and shares(result)[
        "bread"
    ] == 3
    assert (result.subjects[1].key, result.subjects[1].likes) == (group.key, 5)

    steering.remove_group(workspace, group.key)
    steering.set_interests(workspace, "boats\nbirds")
    restored = profile_backups.restore(
        workspace.library, profile_backups.back_up(workspace.library, workspace.profile.id)
    )
    for reader in (workspace, workspace_of(workspace.library, restored)):
        result = ranked(reader)
        assert "bread" not in shares(result, 40)
        assert [group.name for group in result.removed_groups] == [name]
        assert len(reader.marks.rated(1)) == 5
    steering.remove_group(workspace, group.key, False)
    assert "bread" in shares(ranked(workspace))


def test_dislikes_under_an_earlier_subject_leave_a_new_one_alone(workspace):
    steering.set_interests(workspace, "bread")
    thumb_cards(workspace, "bread", -1, 5)
    steering.set_interests(workspace, "boats")
    marking.rate(workspace, BIRDS[0].id, 1)
    boats, from_likes = ranked(workspace).subjects
    assert boats.thumbs == [] and len(from_likes.thumbs) == 1


def test_the_likes_of_a_removed_chip_go_with_it(workspace):
    steering.set_interests(workspace, "birds\nboats")
    thumb_cards(workspace, "boats", 1, 2)
    steering.edit(workspace, "boats", "")
    assert shares(ranked(workspace)) == {"birds": 12}


def test_likes_alone_are_balanced(corpus):
    result = rank(corpus, Request(liked=[*BIRDS[:3], BOATS[0], BREAD[0]]), BEST)
    assert shares(result, 10) == {"birds": 6, "boats": 2, "bread": 2}
    assert shares(rank(corpus, Request(liked=[*BIRDS[:6], BOATS[0]]), BEST), 7)["boats"] == 1


def test_liking_the_cards_of_one_group_leaves_another_its_share(workspace):
    for paper in (BIRDS[0], BOATS[0]):
        marking.rate(workspace, paper.id, 1)
    thumb_cards(workspace, "birds", 1, 10)
    assert shares(ranked(workspace)) == {"birds": 6, "boats": 6}


def test_progress_follows_the_latest_thumbs_and_hints_when_little_is_left(workspace):
    def subject():
        return ranked(workspace).subjects[0]

    steering.set_interests(workspace, "birds")
    assert subject().progress == "No thumbs yet"
    thumb_cards(workspace, "birds", 1, 12)
    thumb_cards(workspace, "birds", -1, 8)
    assert subject().progress == "12 liked of 20 rated; 20% of the last 10, down from 100%"
    thumb_cards(workspace, "birds", -1, BEST.dry_run - 9)
    assert not subject().is_little_left
    thumb_cards(workspace, "birds", -1, 1)
    assert subject().is_little_left
    thumb_cards(workspace, "birds", 1, 1)
    assert not subject().is_little_left


def test_thumbs_under_an_author_order_only_their_papers():
    papers = [replace(p, authors=("Ida Quill",)) for p in BIRDS[:4] + BOATS[:4]]
    corpus, history = (
        Corpus.of([*papers, *BIRDS[4:], *BOATS[4:]]),
        History({"boats-0": "Ida Quill"}),
    )
    result = rank(corpus, Request("Ida Quill", papers[4:5], history=history), BEST)
    assert shares(result, 3) == {"boats": 3} and shares(result, 7) == {"boats": 3, "birds": 4}
    assert len(result.subjects) == 1


def test_the_figure_after_thumbs_rates_thirty_papers_first():
    asked = []

    def in_order(interest, liked, disliked):
        asked.append((len(liked), len(disliked)))
        return -np.arange(100.0)

    case = evaluation.Case(subjects=[set(range(20, 35)), set(range(45, 100))])
    figure = evaluation.covered_after_thumbs(
        evaluation.LabelledSet("subjects", [], [case]), in_order
    )
    assert asked[-1] == (10, 20) and figure.value == 0.5


def on(papers, pattern, count):
    return [p for p in papers if p.abstract and re.search(pattern, p.title, re.I)][:count]


def test_a_like_in_another_field_gets_a_name_and_does_not_take_the_list(conference, icml):
    ranking = conference.rank("protein design", on(icml, "oversmoothing", 1), limit=10)
    served = Counter(item.explanation.subject for item in ranking)
    assert ranking[0].explanation.subject == "protein design"
    assert served == {"protein design": 8, "graph neural networks": 2}
