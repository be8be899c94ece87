"""Why a paper has its place, and why a list is empty or a paper has none."""

import numpy as np
import pytest

from recommender import Explanation, Paper, Part, Recommender
from recommender.explain.explainer import Explainer
from recommender.explain.messages import notices, understood, why_unranked
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.result import Request
from tests.helpers import made_up_papers, rank

PAPERS = made_up_papers({"birds": 20, "boats": 4, "bread": 20})
CORPUS = Corpus.of(PAPERS)
BOATS = [paper for paper in PAPERS if paper.id.startswith("boats")]


def line(typed="", meaning=0, balance=0, **terms):
    parts = tuple(Part(name, value) for name, value in terms.items())
    return str(Explanation(parts, meaning, balance, 0, typed, (), _text=typed))


def outside(*ids):
    return np.array([paper.id.startswith(ids) for paper in PAPERS])


def ranked(interest, filters=None, **more):
    return rank(CORPUS, Request(interest, filtered_out=filters or {}, **more), BEST)


def test_a_reason_has_the_readers_own_words_and_nothing_trivial():
    assert line("Caches", convex=1, framework=0.9, cache=0.01) == "Matches Caches"
    assert line("framework", convex=1, framework=0.9) == "Matches framework"
    assert (
        line(convex=1, framework=0.9, video=-0.5) == "Has related words: convex; lowered by video"
    )
    assert line("video", convex=1, video=-0.5) == "Has related words: convex"
    assert "lowered" not in line(convex=1, hull=1, cone=1, video=-0.1)


@pytest.mark.parametrize(
    ("meaning", "balance", "says"),
    [
        (0.01, 0.01, "Matches keel"),
        (0.05, 0, "Matches keel; close in meaning"),
        (0.6, 0, "Close in meaning; matches keel"),
        (0, 0.9, "Moved up to give “keel” a fair share; matches keel"),
    ],
)
def test_the_main_cause_comes_first(meaning, balance, says):
    assert line("keel", meaning, balance, keel=0.1) == says


def test_thumbs_are_named_as_the_cause_where_they_are():
    engine = Recommender(PAPERS)
    by_like = str(engine.rank(liked=BOATS[:1])[0].explanation)
    assert by_like == f"Like “{BOATS[0].title}”, which you liked"
    tiny = Recommender([Paper("a", "Moss and ferns on a keel")]).rank(liked=BOATS)
    assert "owered" not in str(tiny[0].explanation)  # nothing was refused or disliked
    by_dislikes = engine.rank(disliked=PAPERS[:5])[0].explanation
    assert "liked" not in str(by_dislikes).replace("disliked", "")


def test_a_fair_share_is_named_first_wherever_it_is_most_of_the_score():
    ranking = Recommender(PAPERS).rank("birds\nboats\nnot boats or keel")
    moved = [str(item.explanation) for item in ranking if item.explanation.balance > item.score / 2]
    assert moved and all(why.startswith("Moved up to give “boats”") for why in moved)


@pytest.mark.parametrize(
    ("interest", "more", "says"),
    [
        ("keel -boats", {}, "that match are all excluded by “-boats”."),
        ("+bread +birds", {}, "all without the required “bread” or without the required “birds”."),
        ("keel", {"muted": ["keel"]}, "since “keel” is muted; see “What it learned”."),
        ("keel", {"disliked": BOATS}, "that match are all already rated."),
    ],
)
def test_an_empty_list_names_the_word_the_mute_or_the_thumbs(interest, more, says):
    (notice,) = notices(ranked(interest, **more))
    assert notice.endswith(says)


def test_an_empty_list_names_only_the_filters_that_empty_it():
    filters = {"too old": outside("birds"), "too far": outside("boats")}
    assert notices(ranked("keel", filters))[0].endswith("that match are all too far.")
    filters["too far"] |= outside("bread")
    assert notices(ranked("", filters)) == ["The 44 papers are all too far or too old."]


def test_a_filter_is_blamed_for_the_papers_that_a_required_word_leaves():
    filters = {"too far": outside("boats")}
    result = ranked("birds\nboats +boats", filters)
    assert notices(result) == ["The 4 papers that match are all too far."]


def test_a_muted_subject_is_not_said_to_have_no_papers():
    result = ranked("keel\nyeast", muted=["keel"])
    assert understood(result) == ["Subject: keel (“keel” is muted)", "Subject: yeast"]
    assert "no paper has this" in understood(ranked("moss\nyeast", muted=["moss"]))[0]


def test_a_paper_without_a_rank_names_its_cause():
    titles = ["keel", "keel again", "keel survey", "keel of old", "yeast", "moss"]
    papers = [Paper(title, title) for title in titles]
    filters = {"too old": np.array(["old" in title for title in titles])}
    request = Request("keel\nyeast -survey", [], papers[1:2], ["yeast"], filters)
    result = rank(Corpus.of(papers), request, BEST)
    assert [why_unranked(result, paper) for paper in papers] == [
        "",
        "already rated",
        "excluded by “-survey”",
        "too old",
        "on no subject, since “yeast” is muted",
        "on none of your subjects",
    ]


def test_without_the_model_keywords_find_the_closest_sentence():
    closest = "A longer keel steadies the hull in a regatta."
    paper = Paper(
        "keels", "Notes", f"Sailors argue a lot. We ask about the hull. {closest} It ends."
    )
    result = rank(Corpus.of([*PAPERS, paper]), Request("keel and hull in a regatta"))
    assert Explainer(result).explain_fully(len(PAPERS)).sentence == closest
