"""An abstract's gist, and its problem, idea and result."""

import pytest

from recommender import Paper
from recommender.papers.gists import gist, marked_parts, standing_alone, summary

TITLE = "Roofs of Moss"


@pytest.mark.parametrize(
    "parts",
    [
        ["Roofs in the north often leak.", "*To address this, we propose a roof of moss."],
        ["We show that most old roofs leak badly.", "*This paper introduces a roof made of moss."],
        ["*We prove that every flat roof must leak.", "Finally, we present a tool that checks it."],
        [
            "We report on forty roofs in the north.",
            "*CONCLUSIONS: Moss keeps most of the rain out.",
        ],
        [
            "Roofs in the north often leak in winter.",
            "*A roof of moss is described in some detail.",
        ],
        ["Roofs in the north often leak in winter.", "*Moss keeps out rain as well as slate does."],
        [
            "*We find that roofs of moss outlast those of slate.",
            "We present preliminary evidence that this is due to their roots.",
        ],
        [
            "The aim of this study was to compare roofs of moss and of slate.",
            "Forty houses were assigned to either, and were watched for a winter.",
            "Leaks were fewer under moss (4% against 19%).",
            "*Moss is a safe and cheap roof for houses in the north.",
            "Further studies of roofs in the south are needed.",
        ],
    ],
)
def test_the_gist_is_what_a_paper_contributes(parts):
    (expected,) = (part[1:] for part in parts if part.startswith("*"))
    abstract = " ".join(parts).replace("*", "") + " Our code is at https://example.org/roofs."
    assert gist(TITLE, abstract) == expected and gist(TITLE, "") == ""


@pytest.mark.parametrize(
    ("sentence", "alone"),
    [
        ("To address this, we propose a roof.", "We propose a roof."),
        ("Despite its age, we argue that moss wins.", "We argue that moss wins."),
        ("CONCLUSIONS: Thus, mRNA levels rose.", "mRNA levels rose."),
        ("To bridge the gap, a roof is proposed.", "A roof is proposed."),
        ("We close this gap by introducing moss.", "We introduce moss."),
        (
            "We propose Moss, a roof for houses in the north that resolves this flaw.",
            "We propose Moss, a roof for houses in the north…",
        ),
        ("We propose to turn these tiles into soil.", "We propose to turn tiles into soil."),
        ("Moss is safe in these patients.", "Moss is safe in these patients."),
        ("We test this hypothesis with forty roofs.", "We test this hypothesis with forty roofs."),
        ("Importance Sampling is slow.", "Importance Sampling is slow."),
        ("CONCLUSIONS Moss is safe.", "Moss is safe."),
        ("By sowing moss, we seal a roof.", "By sowing moss, we seal a roof."),
        ("Results from forty roofs agree.", "Results from forty roofs agree."),
    ],
)
def test_a_sentence_loses_only_what_points_elsewhere(sentence, alone):
    assert standing_alone(sentence) == alone


def test_an_abstract_is_marked_unless_it_has_its_own_headings():
    parts = [
        ("problem", "Roofs leak. However, we know little of why. "),
        ("idea", "We propose a roof of moss. It grows by itself. "),
        ("result", "Experiments on forty houses show that it lasts."),
    ]
    assert marked_parts("".join(text for _, text in parts)) == parts
    headed = "BACKGROUND: Roofs leak. METHODS: We sowed moss. RESULTS: It held."
    assert marked_parts(headed) == [("", headed)]


def test_no_card_of_the_sample_repeats_its_title(seeds, sample):
    assert sum(bool(p.own_title and p.authors and p.url and p.institutions) for p in sample) == 30
    assert {paper.abstract for paper in sample} <= {paper.abstract for paper in seeds}
    assert not any(
        paper.title.rstrip("…").lower() in summary(paper).lower()
        for paper in sample
        if paper.title_derived
    )
    assert summary(Paper("a", "A title alone")) == ""
