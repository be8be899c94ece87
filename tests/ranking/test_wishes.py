"""Wishes for a kind of paper: which filter, which are suggested, and which stay subjects."""

from dataclasses import replace

import pytest

from recommender.ranking.corpus import Corpus
from recommender.ranking.query.facets import Edit
from recommender.ranking.query.parser import parse
from recommender.ranking.result import Request
from tests.conference import conference_papers
from tests.helpers import rank

PAGE = (
    "I'm a second-year PhD student. I work on protein design and flow matching, and lately on"
    " causal inference. In my free time I climb. "
)


@pytest.fixture(scope="module")
def corpus():
    changes = [
        {"presentation": "oral", "institutions": ("Stanford University",)},
        {"presentation": "oral", "code_url": "https://example.org/code"},
        {
            "presentation": "spotlight",
            "institutions": ("Tsinghua University, Beijing, China", "Data"),
        },
        {"track": "position", "institutions": ("Massachusetts Institute of Technology",)},
        {"publication_types": ("Review",)},
        {"publication_types": ("Clinical Trial",)},
        {},
    ]
    return Corpus.of([replace(p, **changes[n % 7]) for n, p in enumerate(conference_papers())])


@pytest.mark.parametrize(
    ("text", "subjects", "filters"),
    [
        ("Oral papers on diffusion models", "diffusion models", "oral"),
        ("position papers", "", "position"),
        ("papers with code", "", "code"),
        ("papers on pruning with code", "pruning", "code"),
        ("pruning\nbandits\nwith code", "pruning|bandits", "code"),
        ("pruning (orals only)", "pruning", "oral"),
        ("orals or spotlights about bandits, auctions", "bandits|auctions", "oral|spotlight"),
        ("bandits\nauctions\nonly papers with code", "bandits|auctions", "code"),
        ("oral papers on pruning. No video please.", "pruning", "oral"),
        ("randomized trials of MRI segmentation", "MRI segmentation", "trial"),
        ("systematic reviews on pruning", "pruning", "review"),
        ("papers from Stanford or MIT on pruning", "pruning", "Stanford|MIT"),
        ("papers from Stanford, Tsinghua and MIT", "", "Stanford|Tsinghua|MIT"),
        ("systematic reviews and RCTs on pruning", "pruning", "review|trial"),
        ("I am looking for spotlight papers on pruning", "pruning", "spotlight"),
        ("扩散模型的oral论文", "diffusion model", "oral"),
        ("有代码的扩散模型论文", "diffusion model", "code"),
        ("只看口头报告，扩散模型", "diffusion model", "oral"),
        ("来自清华大学的扩散模型综述", "diffusion model", "review|Tsinghua University"),
    ],
)
def test_a_plain_wish_filters(corpus, text, subjects, filters):
    query = parse(text, corpus)
    assert "|".join(subject.text for subject in query.subjects) == subjects
    assert "|".join(facet.text for facet in query.constraints) == filters


@pytest.mark.parametrize(
    ("text", "suggested"),
    [
        ("pruning, preferably with code", "code"),
        ("扩散模型，最好有代码", "code"),
        ("reasoning with code", "code"),
        ("oral papers on pruning\nbandits", "oral"),
        ("bandits, position papers", "position"),
        ("position papers on pruning, surveys on bandits", "position|review"),
        ("clinical trials", "trial"),
        ("writing review articles", "review"),
        ("oral presentations in the classroom", "oral"),
        ("positional encodings", ""),
        ("code generation", ""),
        ("oral cancer", ""),
        ("Scaling pruning. ICML 2024 (Oral)\nBandits done right. NeurIPS 2023", "oral"),
        ("Fast pruning (Oral)\nSafe bandits (Poster)", "oral"),
        ("带代码的推理", "code"),
        ("我在写一篇关于联邦学习的综述", ""),
        ("I reviewed position papers on pruning", ""),
        ("pruning, e.g. the orals", "oral"),
        ("only orals? no, everything on pruning", "oral"),
        ("orals on pruning and anything on bandits", "oral"),
        ("pruning, with code if possible", "code"),
        ("papers from China on pruning", ""),
        ("Stanford papers on pruning", "Stanford"),
        ("oral and maxillofacial surgery", "oral"),
        ("A review of pruning methods", "review"),
        ("From Memory into Theory", ""),
        ("peer review", ""),
        ("reviews of restaurants", "review"),
        ("galaxy surveys", ""),
        ("代码生成，口腔癌，位置编码", ""),
        ("papers on learning from data", ""),
        ("pruning, no position papers", ""),
        ("扩散模型，不要综述", ""),
        ("pruning\nNot interested in:\n- position papers\n- orals", ""),
        ('pruning -"position papers"', ""),
        (f"{PAGE}I had two oral papers last year.", ""),
    ],
)
def test_any_other_does_not(corpus, text, suggested):
    result = rank(corpus, Request(text))
    assert not result.query.of_kind("filter")
    assert "|".join(f.text for f in result.suggestions if f.kind == "filter") == suggested


def test_on_a_page_only_the_readers_own_request_filters(corpus):
    assert [f.text for f in parse(f"{PAGE}I only want orals.", corpus).constraints] == ["oral"]


def test_either_kind_of_one_family_will_do_but_both_of_two(corpus):
    def listed(text):
        result = rank(corpus, Request(text))
        return {(p.presentation, bool(p.code_url)) for p in result.papers.at(result.top())}

    assert listed("orals and spotlights") == {("oral", False), ("oral", True), ("spotlight", False)}
    assert listed("orals with code on pruning") == {("oral", True)}


def test_a_suggestion_is_taken_and_a_filter_removed(corpus):
    (offered,) = parse("pruning with code", corpus).left_out
    taken = parse("pruning with code", corpus, edits=[Edit(offered.key, offered.key)])
    assert [facet.text for facet in taken.facets] == ["pruning", "code"]
    (wish,) = parse("orals on pruning", corpus).constraints
    assert not parse("orals on pruning", corpus, edits=[Edit(wish.key, "")]).constraints


def test_a_collection_without_orals_is_not_emptied():
    result = rank(Corpus.of(conference_papers()), Request("oral papers on pruning"))
    assert result.query.of_kind("filter")[0].is_idle and result.listed.all()
