"""What is read from interest text. ⏎ stands for a new line."""

from collections import Counter
from textwrap import fill

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import Recommender
from recommender.ranking.config import BEST
from recommender.ranking.corpus import Corpus
from recommender.ranking.query.facets import Edit
from recommender.ranking.query.parser import parse
from recommender.ranking.result import Request
from tests.helpers import named, rank

HOME_PAGE = """Home | Papers | Teaching | CV

I am a lecturer in the School of Engineering, where I lead a small and friendly team. My students
and I build methods for anomaly detection in sensor streams, and we have begun to prove theorems
with language models in Lean. I spent 2024 on leave at a bank. In my spare time I play chess.

Awards:
- Best reviewer, 2023
- Faculty prize for teaching reinforcement learning
"""


@pytest.fixture(scope="module")
def engine(made_up_conference):
    return made_up_conference


@pytest.fixture(scope="module")
def corpus(engine):
    return engine._ranker.corpus


def reading(text, corpus, **options):
    facets = rank(corpus, Request(text.replace("⏎", "\n"), **options), BEST).query.facets
    return " | ".join(facet.typed(facet.name) for facet in facets if not facet.is_removed)


def top_ten(engine, text):
    return [item.paper for item in engine.rank(text.replace("⏎", "\n"), limit=10)]


def is_about(word, paper):
    return word in paper.title.lower() or paper.abstract.lower().count(word) > 2


REFUSALS = [
    "diffusion, no video please",
    "diffusion no video",
    "diffusion, less video",
    "diffusion without video",
    "diffusion (not video)",
    "diffusion - no video",
    "diffusion NOT video",
    "diffusion, avoid video",
    "diffusion rather than video",
    "diffusion except video",
    "diffusion，不要video",
    "no video, diffusion",
    "diffusion. I'm no longer interested in video",
    "diffusion, but not intrested in video",
    "Not interested in video, interested in diffusion",
    "I don't care about video, I want diffusion",
    "I do not like video and I love diffusion",
    "I am tired of video. Show me diffusion",
    "diffusion. Please don't show me papers that focus on video",
    "video is not my thing. diffusion",
    "diffusion. video doesn't interest me",
    "diffusion⏎Not interested in:⏎- video",
    "Not interested in:⏎⏎* video⏎⏎diffusion",
    "Not interested in⏎-video⏎Interested in⏎-diffusion",
    "Avoid: video⏎diffusion",
    "diffusion, preferably not video",
    "diffusion, video not so much",
    "diffusion, too many video papers",
    "diffusion w/o video",
    "diffusion with no video",
    "diffusion. I've seen enough video papers.",
    "diffusion, no video. Thanks in advance!",
    "Hi! diffusion, that kind of thing. video is overhyped",
    "diffusion, apart from video",
    "diffusion that is not about video",
    "diffusion unless it's video",
    "diffusion; stop showing me video",
    "diffusion. Remove video papers",
    "diffusion. I would prefer not to see video.",
    "diffusion. I couldn't care less about video",
    "diffusion. video is out of scope",
    "Topics I don't care about:⏎- video⏎Topics I care about:⏎- diffusion",
    "Yes: diffusion⏎No: video",
    "👍 diffusion⏎👎 video",
    "diffusion（视频相关的就不用了）",
]


@pytest.mark.parametrize("text", REFUSALS)
def test_a_refusal_is_read_in_a_small_collection_too(small, text):
    assert reading(text, small) == "diffusion | not video"


@pytest.mark.parametrize("text", REFUSALS)
def test_a_refusal_is_no_request(engine, corpus, text):
    assert reading(text, corpus) == "diffusion | not video"
    assert not any(is_about("video", paper) for paper in top_ten(engine, text))


READINGS = [
    ("anything but LLMs", "not LLMs"),
    ("not interested in uses (e.g. video, audio)", "not uses | not video | not audio"),
    ("diffusion; no video, audio or 3D", "diffusion | not video | not audio | not 3D"),
    (
        "Guided sampling from diffusion models that edit high resolution images but not video",
        "Guided sampling from diffusion models that edit… | not video",
    ),
    ("scene generation -3D", "scene generation | -3D"),
    ("scene generation +3D", "scene generation | +3D"),
    ('birds +"song length" -nests', 'birds | +"song length" | -nests'),
    ("+3D", "3D | +3D"),
    ("agents, no video +LLM", "agents | not video | +LLM"),
    ("-video⏎-image⏎⏎diffusion models", "diffusion models | -video | -image"),
    ("diffusion⏎-video generation", 'diffusion | -"video generation"'),
    ("My interests:⏎-privacy⏎-speculative decoding", "privacy | speculative decoding"),
    ("-differential privacy⏎-protein design", "differential privacy | protein design"),
    ("I'm interested in birds.⏎- boats", "birds | boats"),
    ("privacy, bandits and protein design.", "privacy | bandits | protein design"),
    ("LLM agents: memory, tool use", "LLM agents: memory | LLM agents: tool use"),
    ("I work on bandits. In my free time I play chess", "bandits"),
    ("I study bandits and I solve chess puzzles in my spare time.", "bandits"),
    ("I used to work on video but now I work on bandits", "bandits"),
    ("I'm a biologist interested in protein design", "protein design"),
    ("I'm not only interested in bandits but also in privacy", "bandits | privacy"),
    ("not only diffusion but also flow matching", "diffusion | flow matching"),
    ("I never get tired of bandits", "bandits"),
    ("Skip video, audio and 3D. I like bandits.", "bandits | not video | not audio | not 3D"),
    ("I'm a doctor looking for CT or MRI segmentation, thanks!", "CT | MRI segmentation"),
    (
        "We study bandits and privacy. Our goal is to help.",
        "bandits | privacy",
    ),
    ("Robotics: yes. NLP: no.", "Robotics | not NLP"),
    ("reasoning models without video", "reasoning models | not video"),
    ("Economist here. Looking for: auctions, fair division.", "auctions | fair division"),
    ("Our unit studies bandits and unlearning. We thank our donors.", "bandits | unlearning"),
    ("我是做联邦学习的博士生", "federated learning"),
    ("nothing but bandits", "bandits"),
    ("Apart from video, I also like bandits", "video | bandits"),
    ("reinforcment lerning, not vidoe", "reinforcement learning | not video"),
    ("对视频不感兴趣，喜欢扩散模型", "diffusion model | not video"),
    ("擴散模型，但不要影像和音訊", "diffusion model | not image | not audio"),
    ("我的兴趣：⏎-差分隐私⏎-投机解码", "differential privacy | speculative decoding"),
    ("扩散模型 -视频生成", 'diffusion model | -"video generation"'),
    ("除了大模型都可以", "not large language models"),
    ("自动驾驶 视频生成", "autonomous driving | video generation"),
    ("避免灾难性遗忘", "avoid catastrophic forgetting"),
    ("不确定性量化", "uncertainty quantification"),
    ("我是一名博士生，主要研究联邦学习，业余喜欢下棋。", "federated learning"),
    ("papers by Ida Quill on offline RL", "Ida Quill | offline RL"),
]


@pytest.mark.parametrize(("text", "expected"), READINGS)
def test_reading(corpus, text, expected):
    assert reading(text, corpus) == expected


LIKE_REFUSALS = [
    "avoid catastrophic forgetting",
    "continual learning without forgetting",
    "learning without labels",
    "no regret learning",
    "How can I serve LLMs without losing accuracy?",
]


REQUESTS = [
    *LIKE_REFUSALS,
    "no-regret learning",
    "skip connections",
    "less memory for training",
    "remove watermarks",
    "training transformers with no normalization",
    "sampling without replacement",
    "hate speech detection",
    "image and video generation",
    "causal inference and discovery",
    "diffusion for proteins and weather forecasting",
    "in context learning",
    "Monte Carlo tree search",
    "chess",
    "Model size is unrelated to calibration.",
    "Pruning, unlike quantization, is not robust.",
]


@pytest.mark.parametrize("text", REQUESTS)
def test_one_request_stays_as_it_is(corpus, text):
    assert reading(text, corpus) == text.rstrip(".")


def test_a_real_conference_gives_the_same_readings(conference):
    real = conference._ranker.corpus
    expected = dict(READINGS) | dict.fromkeys(REFUSALS, "diffusion | not video")
    expected |= {text: text.rstrip(".") for text in REQUESTS}
    expected = {text: chips for text, chips in expected.items() if "Ida Quill" not in text}
    assert {text: reading(text, real) for text in expected} == expected
    assert reading("papers by Sergey Levine on offline RL", real) == "Sergey Levine | offline RL"
    facets = [parse(text, real).facets[0] for text in ("levine", "bengio", "long", "chess")]
    assert [facet.is_author for facet in facets] == [True, True, False, False]


@pytest.mark.parametrize("text", LIKE_REFUSALS)
def test_a_request_is_no_refusal_where_few_papers_can_tell(small, text):
    assert reading(text, small) == text


def test_a_bullet_leaves_the_sign_after_it(small):
    assert reading("• agents⏎• -video⏎✔️ +LLM", small) == "agents | +LLM | -video"


def test_a_chinese_term_that_can_also_mean_to_block_is_no_refusal(small):
    assert [facet.kind for facet in parse("电磁屏蔽材料", small).facets] == ["subject"]


def test_a_page_gives_its_subjects_and_says_what_it_left_out(corpus):
    query = rank(corpus, Request(HOME_PAGE), BEST).query
    first, second = (subject.name for subject in query.facets)
    assert "anomaly detection" in first and "theorems" in second
    assert {"I spent 2024 on leave at a bank.", "In my spare time I play chess."} <= {
        facet.passage for facet in query.left_out
    }


def test_a_page_names_each_subject_without_the_words_around_it(corpus):
    text = (
        "Our group works on bandits, on the design of auctions, and on conformal prediction. I "
        "teach statistics to nurses, we have begun to study offline reinforcement learning, and a "
        "student has also pulled me into speculative decoding, which I'm enjoying."
    )
    assert reading(text, corpus).split(" | ") == [
        "bandits",
        "design of auctions",
        "conformal prediction",
        "offline reinforcement learning",
        "speculative decoding",
    ]


def test_an_abstract_is_one_subject_however_it_is_pasted(corpus, sample):
    for paper in (paper for paper in sample if paper.own_title):
        page = f"{paper.title}\n{', '.join(paper.authors)}\n\nAbstract\n{fill(paper.abstract, 60)}"
        for text in (paper.abstract, fill(paper.abstract, 90), page):
            assert len(parse(text, corpus).facets) == 1, text
    told = parse(f"{sample[0].abstract} Not interested in video. -survey", corpus)
    assert [facet.kind for facet in told.facets] == ["subject", "refusal", "excluded"]


@pytest.mark.parametrize(
    "text",
    [
        "can't a small draft model stand in for the large one during most steps of decoding ."
        " if so, could we justify that by means of an example .",
        "Three pruning methods are compared. Their effect on calibration is discussed.",
    ],
)
def test_a_question_or_a_summary_of_several_sentences_is_one_subject(corpus, text):
    assert [facet.text for facet in parse(text, corpus).facets] == [text]


def test_the_items_of_a_list_share_the_first_places(engine):
    names = ["differential privacy", "speculative decoding", "protein design"]
    ranking = engine.rank(", ".join(names), limit=10)
    assert [subject.name for subject in ranking.subjects] == names
    on = Counter(
        w for i in ranking for w in ("priva", "speculat", "protein") if w in i.paper.text.lower()
    )
    assert len(on) == 3 and min(on.values()) >= 3


def test_the_subjects_of_one_line_split_its_share(engine):
    ranking = engine.rank("pruning, quantization\nprotein design", limit=20)
    assert Counter(item.explanation.subject for item in ranking) == {
        "pruning": 5,
        "quantization": 5,
        "protein design": 10,
    }


def test_a_subject_that_no_paper_has_says_so_and_takes_no_places(engine):
    ranking = engine.rank("differential privacy, medieval poetry", limit=10)
    assert "No paper is on “medieval poetry”" in ranking.message
    assert all("priva" in item.paper.text.lower() for item in ranking)


def test_a_refusal_alone_leaves_the_other_papers(engine):
    found = top_ten(engine, "anything but LLMs")
    assert len(found) == 10 and not any(is_about("llm", paper) for paper in found)


def test_a_real_word_that_no_paper_has_is_not_corrected(corpus):
    assert reading("moss, beaks, wetlands", corpus) == "moss | beaks | wetlands"


def test_edits_remove_and_reword_and_bring_back_the_original(corpus):
    text = "reinforcment lerning, bandits, not video"
    assert reading(text, corpus, edits=[Edit("bandits"), Edit("not video", "video")]) == (
        "reinforcement learning | video"
    )
    original = Edit("reinforcment lerning", "reinforcment lerning")
    (first, *_) = parse(text, corpus, edits=[original]).facets
    assert (first.text, first.key, first.change) == (original.wording, original.key, "reworded")


def test_a_surname_in_lower_case_is_a_name_unless_papers_use_it_as_a_word(corpus):
    facets = [parse(text, corpus).facets[0] for text in ("quill", "okoro", "long", "chess")]
    assert [facet.is_author for facet in facets] == [True, True, False, False]


def test_subjects_are_found_in_a_small_collection_too(sample):
    text = (
        "I am a second-year student at a small college in the north, and I row for its first team."
        " This term I am reading about speculative decoding. I also work on unlearning."
    )
    ranking = Recommender(sample).rank(text, limit=2)
    assert [subject.name for subject in ranking.subjects] == ["speculative decoding", "unlearning"]
    assert named(sample, "ARC-Decode") in [item.paper for item in ranking]


WORDS = ["not", "no", "but", "I am a", "interested in", "and", "agents", "cache", "A", "C++"]
PIECES = [*WORDS, "不要", "模型", *'对İ2，、+-"(),.:\n $']


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(["", " "]))
def test_any_text_is_read(small, pieces, space):
    assert all(facet.name for facet in parse(space.join(pieces), small).facets)


@pytest.fixture(scope="module")
def small(sample):
    return Corpus.of(sample)


@pytest.mark.parametrize(
    "cue", [", also", " and am also", ", really", ", but also very", "; mostly"]
)
def test_being_into_something_asks_for_it_without_the_pronoun(corpus, cue):
    assert reading(f"I work on bandits{cue} into auctions.", corpus) == "bandits | auctions"
