import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import Paper, Recommender, ShortlistError
from recommender.explain.explainer import Explainer
from recommender.ranking.config import BEST, PRESETS
from recommender.ranking.corpus import Corpus
from recommender.ranking.result import Request
from tests.helpers import made_up_papers, named, rank

every_method = pytest.mark.parametrize("method", ["best", "bm25", "tfidf"])
INFERENCE = "efficient LLM inference, KV cache, speculative decoding"


@pytest.fixture(scope="module")
def engine(sample):
    return Recommender(sample)


def names(ranking):
    return [item.paper.title.split(":")[0] for item in ranking]


def ids(ranking):
    return [item.paper.id for item in ranking]


def of_texts(*texts):
    return Recommender(Paper(str(n), abstract=text) for n, text in enumerate(texts))


@every_method
def test_interest_text_alone(engine, method):
    assert {"Learning to Evict from Key-Value Cache", "ARC-Decode", "DyLLM"} <= set(
        names(engine.rank(INFERENCE, method=method, limit=4))
    )


@every_method
def test_a_like_alone(engine, sample, method):
    ranking = engine.rank(liked=[named(sample, "AgentHijack")], method=method, limit=None)
    assert "WinDeskGround" in names(ranking)[: 1 if method == "best" else 2] and len(ranking) == 30
    assert ranking[0].explanation.resembles == (named(sample, "AgentHijack"),)
    assert ranking[-1].explanation.resembles == ()


@every_method
def test_a_page_of_prose(engine, sample, method):
    ranked = names(engine.rank(named(sample, "AgentHijack").abstract, method=method, limit=3))
    assert ranked[0] == "AgentHijack" and "WinDeskGround" in ranked


@every_method
@pytest.mark.parametrize("interest", ["", "agents and benchmarks", INFERENCE])
def test_a_thumb_down_lowers_its_neighbour(engine, sample, method, interest):
    def score(**thumbs):
        ranking = engine.rank(interest, method=method, limit=None, **thumbs)
        mean = np.mean([item.score - item.explanation.no_match for item in ranking] or [0])
        found = [item for item in ranking if item.paper.title.startswith("WinDeskGround")]
        return sum(item.score - item.explanation.no_match for item in found) - mean

    disliked = [named(sample, "AgentHijack")]
    assert score(disliked=disliked) < score()
    if not interest:
        assert (
            "WinDeskGround" in names(engine.rank(disliked=disliked, method=method, limit=None))[-2:]
        )


def test_papers_from_outside_teach_as_much(sample):
    liked = named(sample, "AgentHijack")
    others = [paper for paper in sample if paper is not liked]
    ranking = Recommender(others).rank(liked=[replace(liked, id=others[0].id)], limit=None)
    assert "WinDeskGround" in names(ranking)[:2] and len(ranking) == len(others)


@every_method
def test_stems_and_phrases(method):
    engine = of_texts("attention is sparse in time", "sparse attention is in time", "boats at sea")
    assert ids(engine.rank("Sparse attentions", method=method)) == ["1", "0", "2"]


@every_method
def test_acronyms_match_their_long_forms(method):
    engine = of_texts("A key-value (KV) store.", "Small KV caches.", "Key-value pairs.", "Boats.")
    assert set(ids(engine.rank("KV", method=method, limit=3))) == {"0", "1", "2"}
    assert set(ids(engine.rank("key-value", method=method, limit=3))) == {"0", "1", "2"}


@pytest.mark.parametrize(
    ("interest", "says"),
    [
        ("", "nothing to rank by"),
        ("the of and", "no subject"),
        ("xqzzv", "No paper has “xqzzv”"),
        ("specualtve", "Did you mean “speculative”"),
        ("強化学習に興味があります", "in Japanese, but the papers are in English"),
        ("Lernen mit der Verstärkung für die Maschinen", "in German"),
        ("agents +xqzzv", "required"),
    ],
)
@every_method
def test_an_empty_result_says_why(engine, method, interest, says):
    ranking = engine.rank(interest, method=method)
    assert ranking == [] and says.lower() in ranking.message.lower()


@every_method
@pytest.mark.parametrize("texts", [[], [""], ["the of and", "to be"], ["boats"]])
def test_tiny_collections(method, texts):
    engine = of_texts(*texts)
    expected = ["0"] if texts == ["boats"] else []
    assert ids(engine.rank("boats", method=method)) == expected
    assert ids(engine.rank(liked=[Paper("x", "the boats")], method=method)) == expected


def test_what_matches_nothing_comes_last_even_below_a_lowered_match():
    engine = of_texts("red boats race far", "red boats race fast", "bread", "red birds")
    ranking = engine.rank("red", disliked=[engine.papers[0]], limit=None)
    assert ids(ranking) == ["3", "1", "2"]


def test_papers_are_taken_as_json_gives_them():
    bare = Paper("a", "Red Boats", None, authors=["A", "B"], links="https://example.org")
    assert (bare.abstract, bare.authors, bare.links) == ("", ("A", "B"), ("https://example.org",))
    engine = of_texts("boats at sea", "none of the birds")
    assert ids(engine.rank(liked=[bare]))[0] == "0"
    with pytest.raises(TypeError, match="abstract of paper 'a' must be text, not nan"):
        Paper("a", "Red Boats", float("nan"))


def test_bad_arguments_are_refused(engine):
    with pytest.raises(ValueError, match="'a' is repeated"):
        Recommender([Paper("a", "One"), Paper("a", "Two")])
    with pytest.raises(ValueError, match="method"):
        engine.rank("agents", method="magic")
    with pytest.raises(ValueError, match="limit"):
        engine.rank("agents", limit=-1)
    with pytest.raises(ShortlistError, match="limit of 50,000"):
        engine.rank("a" * 50_001)
    with pytest.raises(ShortlistError, match="limit of 100 interests"):
        engine.rank("\n".join(map(str, range(101))))


INTERESTS = [
    "",
    INFERENCE,
    "agents\ndiffusion\nunlearning",
    "models, not interested in agents",
    "+LLM -code",
]


@every_method
@given(
    st.sampled_from(INTERESTS),
    st.lists(st.integers(0, 30), max_size=8, unique=True),
    st.integers(0, 8),
)
def test_parts_add_up_and_order_follows_score(engine, sample, method, interest, rated, likes):
    papers = [sample[row] for row in rated]
    ranking = engine.rank(interest, papers[:likes], papers[likes:], method, limit=None)
    scores = [item.score for item in ranking]
    assert scores == sorted(scores, reverse=True) and np.isfinite(scores).all()
    assert not {paper.id for paper in papers} & set(ids(ranking))
    for item in ranking[::5]:
        assert sum(part.value for part in item.explanation.parts) == pytest.approx(
            item.score, abs=1e-4
        )


def test_reasons_are_the_papers_own_words():
    engine = of_texts(
        "On differential privacy.", "Differentiable boats, differentiable birds.", "Bread."
    )
    assert str(engine.rank("differential privacy")[0].explanation) == "Matches differential privacy"


def test_a_result_depends_on_nothing_but_its_arguments(engine, sample):
    def ranked(order):
        return [(item.paper.id, item.score) for item in engine.rank("agents", sample[:4][::order])]

    fresh = [(i.paper.id, i.score) for i in Recommender(sample).rank("agents", sample[:4])]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ranked, [1, -1] * 4)) == [fresh] * 8


@every_method
def test_a_muted_term_counts_for_nothing(sample, method):
    def terms(muted):
        request = Request(INFERENCE, [named(sample, "DyLLM")], muted=muted)
        explainer = Explainer(rank(Corpus.of(sample), request, PRESETS[method]))
        parts = (*explainer.explain_fully(0).terms, *explainer.learned_terms(20))
        return " ".join(part.name for part in parts)

    assert "cach" in terms([]) and "cach" not in terms(["caches"])
    assert "KV" in terms([]) and not re.search(r"\bKV\b|cach", terms(["KV cache"]))


@every_method
def test_a_muted_phrase_leaves_a_word_that_is_wanted_elsewhere(sample, method):
    request = Request("speculative decoding\ndecoding", muted=["speculative decoding"])
    explainer = Explainer(rank(Corpus.of(sample), request, PRESETS[method]))
    terms = " ".join(part.name for part in explainer.learned_terms(50))
    assert "decod" in terms and "specul" not in terms.lower()


@every_method
def test_required_excluded_and_unwanted_words(engine, method):
    def listed(text):
        return [item.paper for item in engine.rank(text, method=method, limit=None)]

    assert {"agent" in paper.abstract.lower() for paper in listed("models +agents")} == {True}
    assert names(engine.rank('models +"speculative decoding"', method=method)) == ["ARC-Decode"]
    assert not any("cache" in paper.abstract for paper in listed("decoding -cache"))
    first, before = next(
        (i.paper, i.score)
        for i in engine.rank(INFERENCE, method=method)
        if "eviction" in i.paper.abstract
    )
    lowered = engine.rank(f"{INFERENCE}. Not interested in eviction", method=method, limit=None)
    assert next(i.score for i in lowered if i.paper is first) < before
    assert listed("not interested in eviction")[-1] is first


@every_method
def test_a_small_interest_is_not_drowned(method):
    papers = made_up_papers({"birds": 300, "boats": 12, "bread": 12})
    ranking = Recommender(papers).rank("birds\nboats\nbread", liked=papers[:5], method=method)
    served = Counter((item.paper.id.split("-")[0], item.explanation.interest) for item in ranking)
    assert min(served[subject, subject] for subject in ("birds", "boats", "bread")) >= 4


@every_method
def test_many_likes_do_not_drown_what_was_typed(method):
    papers = made_up_papers({"birds": 200, "boats": 20})
    ranking = Recommender(papers).rank("boats", liked=papers[:40], method=method)
    typed = [item.paper.id.startswith("boats") for item in ranking]
    assert typed[0] and 10 <= sum(typed) < 20 and np.isfinite(ranking[0].score)
    assert [item.explanation.interest == "boats" for item in ranking] == typed


THREE = {
    "large language models": "Deep Learning->Large Language Models",
    "differential privacy": "Social Aspects->Privacy",
    "causal inference and discovery": "General Machine Learning->Causality",
}


@every_method
def test_three_interests_on_a_conference(conference, icml, method):
    written = conference.rank("\n".join(THREE), method=method)
    for interest, topic in THREE.items():
        assert (
            sum(i.explanation.interest == interest and i.paper.topic == topic for i in written) >= 2
        )
    by_topic = [[p for p in icml if p.topic == topic and p.abstract] for topic in THREE.values()]
    liked = conference.rank(
        liked=by_topic[0][:8] + by_topic[1][:3] + by_topic[2][:3], method=method
    )
    assert set(THREE.values()) <= {item.paper.topic for item in liked}
    assert len({item.explanation.interest for item in liked} - {""}) >= 3


@every_method
def test_bare_titles_neither_crowd_the_top_nor_vanish(conference, icml, method):
    queries = {paper.topic.split("->")[1] for paper in icml if paper.topic}
    tops = [item.paper for query in queries for item in conference.rank(query, method=method)]
    share = np.mean([not p.abstract for p in tops]) / np.mean([not p.abstract for p in icml])
    assert 0.25 < share < 1.5


def test_the_order_of_papers_makes_no_difference(sample):
    def scores(papers):
        ranking = Recommender(papers).rank(INFERENCE, sample[:2], sample[2:4], limit=None)
        return {item.paper.id: item.score for item in ranking}

    assert scores(sample) == pytest.approx(scores(sample[::-1]), abs=1e-5)


def test_an_interest_gets_no_place_for_a_paper_that_only_shares_a_word(conference):
    papers = conference.papers
    is_off_subject = np.array(["priva" not in paper.text.lower() for paper in papers])
    is_oral = np.array([paper.presentation == "oral" for paper in papers])
    request = Request(
        "differential privacy\nlanguage models",
        filtered_out={"filtered out": ~(is_oral & is_off_subject)},
    )
    result = rank(conference._ranker.corpus, request, BEST)
    served = {subject.name for subject in map(result.subject_at, result.top(20)) if subject}
    assert served == {"language models"}


def test_a_word_that_only_one_paper_has_is_not_lent_to_the_query():
    paper = Paper("named", "Zorvex: boats and boats", "Zorvex is about boats.")
    ranking = Recommender([paper, *made_up_papers({"birds": 8, "boats": 8})]).rank("boats")
    found = next(item for item in ranking if item.paper is paper)
    assert "Zorvex" not in [part.name for part in found.explanation.terms]
