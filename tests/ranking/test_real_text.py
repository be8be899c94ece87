"""Text as people really write it: no single misreading may cost much."""

from collections import Counter

import numpy as np
import pytest

from recommender import Paper, Recommender
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings, Features
from recommender.ranking.query.facets import Edit
from recommender.ranking.query.parser import MAX_LENGTH, MAX_SUBJECTS
from recommender.ranking.result import Request
from recommender.text.languages import language
from tests.helpers import named, rank

OUTLINE = """
 1. Fresh advances in speculative decoding, which drafts tokens cheaply and checks them together.
    - Relevant: work that makes the draft model better. Work on latency is welcome too.
    - Not relevant: papers that do not use transformers, pruning or speculative decoding.
 2. Investigates conformal prediction as it arises in practice.
    - Relevant: any account of coverage or of prediction sets.
    - Not relevant: work that applies conformal prediction to one more field, such as chemistry.

 Keep in mind that he has no wish to see work on autonomous driving.
"""
HEADINGS = """
## What I follow
- Anything that makes bandits explore better than they do today
- Auctions and how they raise revenue

## OUTSIDE MY SCOPE — even where keywords match
- Infrastructure: speculative decoding, quantization
- Papers on legged robots, except when they bid
"""
NEWCOMER = (
    "I'm a first-year graduate student in Lisbon. I am interested in machine unlearning, and I have"
    " recently started working on diffusion models for 3D generation. I also read about backdoor"
    " attacks on multimodal models."
)


@pytest.fixture(scope="module")
def engine(made_up_conference):
    return made_up_conference


def ranked(engine, text, **more):
    return rank(engine._ranker.corpus, Request(text, **more), BEST)


def names(result):
    return [subject.name for subject in result.query.subjects]


def fields(result, places=20):
    """Count the top papers by the subject that they were made up for."""
    return Counter(paper.id.rpartition(" ")[0] for paper in result.papers.at(result.top(places)))


def test_an_item_of_an_outline_is_one_subject_with_a_short_name_and_its_passage(engine):
    result = ranked(engine, OUTLINE)
    assert names(result) == ["speculative decoding", "conformal prediction"]
    assert "makes the draft model better" in result.query.subjects[0].passage
    assert fields(result).keys() == set(names(result)) and min(fields(result).values()) >= 7


def test_a_long_refusal_never_lowers_what_the_text_asks_for(engine):
    result = ranked(engine, OUTLINE)
    lowered = result.papers.at(np.flatnonzero(result.text.adjustments))
    assert {paper.id.rpartition(" ")[0] for paper in lowered} <= {"chemistry"}
    assert all(facet.kind == "subject" for facet in result.suggestions)


@pytest.mark.parametrize(
    "text",
    [
        HEADINGS,
        "### Must read\n- Bandits\n### Nice to have\n- Auctions\n### Auto-reject\n- Quantization",
        "## Wanted\n- bandits\n- auctions\n## Filter these out\n- quantization",
        "## Scoring\n- 9-10: bandits\n- 7-8: auctions\n- 1-3: quantization, pruning",
        '{"interests": ["bandits", "auctions"], "dislikes": ["quantization"], "limit": 7}',
        "topics:\n  - name: bandits\n    weight: 1.0\n  - auctions\n"
        "negative_keywords:\n  - quantization",
        "| Topic | Priority |\n|---|---|\n| Bandits | High |\n| Auctions | Medium |\n"
        "| Quantization | Ignore |",
        "<include>bandits; auctions</include>\n<exclude>quantization</exclude>",
        "bandits 👍 auctions 👍 quantization 👎",
        "Bandits yes, auctions yes, quantization no.",
    ],
)
def test_a_label_turns_down_what_it_heads_in_whatever_words_and_layout(engine, text):
    result = ranked(engine, text)
    assert fields(result).keys() == {"bandits", "auctions"} and len(names(result)) == 2
    assert "quantization" in [facet.text.lower() for facet in result.query.of_kind("refusal")]


@pytest.mark.parametrize("label", ["Negative sampling", "Low precision", "Out of distribution"])
@pytest.mark.parametrize("layout", ["{}: bandits", "## {}\n- bandits", "{}:\n- bandits"])
def test_a_label_that_names_a_subject_turns_nothing_down(engine, label, layout):
    assert not ranked(engine, layout.format(label)).query.of_kind("refusal")


@pytest.mark.parametrize(
    "clause",
    [
        "I used to do federated learning but have moved on.",
        "Federated learning is not what I'm looking for.",
        "but federated learning isn't my focus",
        "I did federated learning for years but have moved on.",
        "I've had my fill of federated learning.",
        "Federated learning is behind me.",
        "Federated learning doesn't really excite me.",
        "I'd rather not hear about federated learning.",
        "Previously, I worked on federated learning.",
        "Federated learning, on the other hand, leaves me cold.",
        "I don't work with federated learning.",
        "I have no wish to see federated learning.",
        "I spent five years on federated learning and never want to look at it again.",
        "Federated learning was my thesis topic but that ship has sailed.",
        "Federated learning is somebody else's problem.",
        "Federated learning, meh.",
        "though federated learning is off the table",
    ],
)
def test_a_clause_that_may_be_a_refusal_never_becomes_a_subject(engine, sample, clause):
    text = f"I work on diffusion models{',' if clause[0].islower() else '.'} {clause}"
    assert names(ranked(engine, text)) == names(ranked(Recommender(sample), text))
    assert fields(ranked(engine, text)) == {"diffusion models": 20}


@pytest.mark.parametrize(
    "text",
    [
        "I'm not sure where to start with bandits",
        "I'm no expert in bandits but I want to learn",
        "Nothing excites me more than bandits.",
        "I know nothing about bandits yet",
        "Before I left I was doing bandits. People keep telling me to look at them.",
        "Hi, I'm Ida Quill! I work on bandits. thanks :)",
        "I study why bandits do not explore. I row on Sundays.",
        "I want bandits that don't need tuning. I row on Sundays.",
    ],
)
def test_a_negation_alone_loses_no_subject(engine, text):
    assert fields(ranked(engine, text), 10) == {"bandits": 10}


def test_a_subject_that_is_only_mentioned_is_found_and_small_talk_is_not(engine):
    text = (
        "I do RL for legged robots, mainly getting policies trained in sim to work on the real"
        " thing. Lately everybody is doing VLAs and I need to catch up."
    )
    result = ranked(engine, text)
    assert fields(result).keys() == {"legged robots", "vision-language-action models"}
    assert min(fields(result).values()) >= 5 and not any("thing" in n for n in names(result))


def test_what_the_reader_is_tells_what_their_words_mean(engine):
    result = ranked(engine, "Postdoc in climate science, not an ML person. I care about sensors.")
    assert fields(result)["weather forecasting"] >= 5 and not result.query.of_kind("refusal")


@pytest.mark.parametrize("between", [", ", "\n"])
def test_other_subjects_tell_which_sense_of_a_word_is_meant(engine, between):
    assert fields(ranked(engine, "circuits"), 5) == {"analog circuits": 5}
    beside = fields(ranked(engine, f"interpretability{between}features{between}circuits"), 9)
    assert beside["sparse autoencoders"] >= 6


@pytest.mark.parametrize("method", ["best", "bm25", "tfidf"])
@pytest.mark.parametrize(
    "text", ["RL applied to chemistry", "RL for chemistry", "RL AND chemistry"]
)
def test_two_fields_that_are_crossed_lead_with_papers_on_both(engine, text, method):
    ranking = engine.rank(text, method=method, limit=30)
    assert {item.paper.id for item in ranking[:4]} == {f"chemistry {n}" for n in (5, 11, 17, 23)}
    for item in ranking:
        parts = item.explanation.parts
        assert sum(part.value for part in parts) == pytest.approx(item.score, abs=1e-4)


def test_a_refusal_lowers_papers_that_are_about_it_and_none_that_mention_it(engine):
    result = ranked(engine, "bandits. I don't care about video stuff")
    lowered = dict(zip(result.papers, result.text.adjustments, strict=True))
    in_passing = [paper for paper in lowered if paper.text.lower().count("video") == 1]
    assert len(in_passing) > 50 and not any(lowered[paper] for paper in in_passing)
    assert {by for paper, by in lowered.items() if paper.id.startswith("video")} == {-1}


@pytest.mark.parametrize(
    "text",
    [
        "Hi all, I'm new to this. My draft model doesn't agree with the large one, and I don't see"
        " why. How large should a draft model be for speculative decoding? Thanks!",
        "How large should a draft model be?\n\nMy advisor asked me to try speculative decoding. I"
        " have no cluster, and my draft model isn't fast.\n\nAny pointers?",
    ],
)
def test_a_question_with_its_asides_is_one_need(engine, text):
    result = ranked(engine, text)
    assert len(result.query.facets) == 1 and fields(result) == {"speculative decoding": 20}


def test_a_list_of_interests_stays_one_though_it_ends_in_a_question(engine):
    text = "I work on bandits, auctions and protein design. Which bandits papers should I read?"
    assert {"bandits", "auctions", "protein design"} <= fields(ranked(engine, text)).keys()


@pytest.mark.parametrize(
    ("query", "subject", "refused"),
    [
        ("ice AND (ridge OR drumlin) NOT dune", "ice AND (ridge OR drumlin)", ["dune"]),
        (
            "(ice OR snow) AND NOT (dune OR sand) AND ridge",
            "(ice OR snow) AND ridge",
            ["dune", "sand"],
        ),
        ('"ice"[tiab] AND auctio*[Title] NOT "sand dune"', '"ice" AND auctions', ["sand dune"]),
        ("ice[tiab] AND ridge AND 2020:2026[dp] NOT review[pt]", "ice AND ridge", []),
        ("TITLE-ABS-KEY(ice W/3 ridge) AND PUBYEAR > 2021", "(ice AND ridge)", []),
    ],
)
def test_a_database_query_is_one_subject_and_its_refusals(engine, query, subject, refused):
    assert [facet.text for facet in ranked(engine, query).query.facets] == [subject, *refused]


@pytest.mark.parametrize(
    "spellings",
    [
        ["TNF-α", "TNF-alpha", "TNFα", r"TNF-$\alpha$"],
        ["CO₂", "CO2", "CO$_2$", "$CO_{2}$", r"$\mathrm{CO}_2$"],
        ["NF-κB", "NF-kappaB"],
        ["H₂O", "H$_2$O"],
    ],
)
def test_each_spelling_of_a_formula_finds_the_others(spellings):
    texts = [*spellings, "TNF-β", "CO", "NF", "H"]
    engine = Recommender(Paper(text, f"Traces of {text} here") for text in texts)
    for typed in (spelling for spelling in spellings if "$" not in spelling):
        top = engine.rank(typed, limit=len(spellings))
        assert {item.paper.id for item in top} == set(spellings), typed


def test_names_and_loans_show_no_foreign_language():
    english = ["van der Waals heterostructures, moiré superlattices", "de novo design, naïve Bayes"]
    assert [language(text) for text in english] == ["", ""]
    assert language("modèles de diffusion pour la vidéo") == "French"


@pytest.mark.parametrize(
    "text",
    [
        "老板让我看看扩散模型",
        "我是算法工程师，对扩散模型感兴趣",
        "数据科学家，关注扩散模型",
        "产品经理，扩散模型",
        "扩散模型，苹果",
        "之前做过目标检测，现在不做了。我想看扩散模型",
    ],
)
def test_a_chinese_job_title_or_doubtful_word_is_no_subject(engine, text):
    assert names(ranked(engine, text)) == ["diffusion model"]


def test_only_a_likely_word_is_offered(engine):
    rare = Recommender([*engine.papers, Paper("rare", "Odal runes and bandaids")])
    assert "Did you mean" not in rare.rank("oral, bandaidz, teal").message
    assert "Did you mean “speculative”" in rare.rank("specualtve").message


def test_a_newcomers_paragraph_is_read_on_the_sample(sample):
    ranking = Recommender(sample).rank(NEWCOMER, limit=5)
    assert [subject.name for subject in ranking.subjects] == [
        "machine unlearning",
        "diffusion models for 3D generation",
        "backdoor attacks on multimodal models",
    ]
    assert len({item.explanation.subject for item in ranking}) == 3


@pytest.mark.parametrize(
    "opening", ["I am a third-year PhD student.", "Third-year PhD student at a small university."]
)
def test_a_job_title_is_no_subject_on_the_sample(sample, opening):
    ranking = Recommender(sample).rank(f"{opening} My days go into KV cache eviction.")
    assert [subject.name for subject in ranking.subjects] == ["KV cache eviction"]
    assert ranking[0].paper is named(sample, "Learning to Evict from Key-Value Cache")


def test_a_passage_that_was_left_out_is_suggested_and_can_be_given_full_weight(engine):
    text = "I work on bandits. I used to do federated learning."
    (suggestion,) = ranked(engine, text).suggestions
    assert suggestion.name == "federated learning"
    confirmed = ranked(engine, text, edits=[Edit(suggestion.key, suggestion.key)])
    assert names(confirmed) == ["bandits", "federated learning"]
    assert fields(confirmed) == {"bandits": 10, "federated learning": 10}


def test_a_removed_subject_does_not_come_back_through_another_sentence(engine):
    text = "Auctions are my life. I build bandits all day. Lately our bandits have had more arms."
    bandits = next(s for s in ranked(engine, text).query.subjects if "bandits" in s.text)
    assert fields(ranked(engine, text, edits=[Edit(bandits.key)])) == {"auctions": 20}


@pytest.mark.parametrize("text", ["pruning and quantization", "I like pruning and quantization."])
def test_a_removal_holds_where_another_collection_cuts_the_text_elsewhere(engine, text):
    texts = 9 * ["Pruning and quantization. "] + 20 * ["Rye. "]
    both = Recommender(Paper(str(n), text, 5 * text) for n, text in enumerate(texts))
    assert len(names(ranked(engine, text))) == 2 and len(names(ranked(both, text))) == 1
    assert names(ranked(both, text, edits=[Edit("quantization")])) == ["pruning"]
    assert names(ranked(engine, text, edits=[Edit("pruning and quantization")])) == []


def test_an_edit_that_is_stored_under_a_few_words_of_a_passage_holds(engine):
    edits = [
        Edit("speculative decoding"),
        Edit("practice"),
        Edit("conformal prediction", "bandits"),
    ]
    assert names(ranked(engine, OUTLINE, edits=edits[:2])) == ["conformal prediction"]
    assert fields(ranked(engine, OUTLINE, edits=edits)) == {"bandits": 20}
    assert "auctions" in names(ranked(engine, OUTLINE, edits=[Edit("latency", "auctions")]))


def test_a_bare_title_does_not_win_by_being_short():
    papers = [
        Paper("bare", "Keels"),
        Paper("full", "Keels", "Keels."),
        Paper("other", "Rye", "Rye."),
    ]
    vectors = np.array([[1, 0], [0.99, 0.14], [0, 1]], np.float32)
    features = Features(Corpus.of(papers), Embeddings.of_all(None, vectors))
    scores = features.meaning_scores(vectors[0])
    assert ((vectors @ vectors[0]).argmax(), scores.argmax()) == (0, 1)
    assert (features.vectors(np.arange(3)) - features.centre) @ vectors[0] == pytest.approx(scores)


@pytest.mark.slow
@pytest.mark.parametrize("between", [" and ", ", ", " AND ", ". I like ", " but I do not "])
def test_the_longest_text_is_ranked(engine, between):
    text = between.join(["bandits", *(f"thing{n}" for n in range(MAX_LENGTH // 5))])[:MAX_LENGTH]
    result = ranked(engine, text)
    assert fields(result, 5) == {"bandits": 5} and len(result.query.subjects) <= MAX_SUBJECTS


def test_a_small_word_can_be_excluded(engine):
    listed = ranked(engine, "bandits -during").listed
    assert listed.tolist() == ["during" not in paper.text for paper in engine.papers]
