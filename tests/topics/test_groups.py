"""A subject's groups, and how topics change between two sets of papers."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from recommender.ranking.naming import terminology
from recommender.ranking.result import Request
from recommender.text import tokens
from recommender.topics.subtopics import Subtopic, papers_on, subtopics
from recommender.topics.trends import trends
from tests.helpers import add, made_up_papers, rank, subject, workspace_of


def test_groups_cover_a_subject_under_names_that_most_of_their_papers_use(conference, icml):
    corpus = conference._ranker.corpus
    known, names = terminology(corpus), []
    for text in (
        "sparse autoencoders",
        "causal inference",
        "efficient LLM inference",
        icml[0].abstract,
    ):
        result = rank(corpus, Request(text))
        rows = papers_on(result, result.subjects, result.text.allowed)
        groups = subtopics(result.text.features, known, rows, result.subjects[0].name)
        members = np.concatenate([group.rows for group in groups])
        assert 3 <= len(groups) <= 10 and len(members) >= 0.85 * len(rows)
        assert len(set(members)) == len(members) and set(members) <= set(rows)
        for group in groups:
            wanted = [tokens.content_terms(name) for name in group.name.split(" · ")]
            using = [np.logical_and.reduce([*map(corpus.with_term, terms)]) for terms in wanted]
            assert np.logical_or.reduce(using)[group.rows].mean() > 0.5, group.name
            names += group.name.split(" · ")
    assert {"causal discovery", "treatment effects", "LLM serving"} <= set(names)
    assert not {"time compute", "large language", "training data"} & set(names)


def test_a_change_within_noise_is_not_called_one():
    topic_of, chance = np.arange(4000) % 40, np.random.default_rng(0)
    topics = [Subtopic(str(n), np.flatnonzero(topic_of == n)) for n in range(40)]
    halves = [chance.random(4000) < 0.5 for _ in range(10)]
    assert sum(any(t.change for t in trends(topics, now, ~now)) for now in halves) <= 1

    now = chance.random(4000) < np.select([topic_of == 7, topic_of == 9], [0.99, 0.4], 0.8)
    found = trends(topics, now, ~now)
    assert [(t.name, t.change) for t in found if t.change] == [("7", "rose"), ("9", "fell")]
    assert sum(trend.share_before for trend in found) == pytest.approx(1)


def by_subject(library, found, key):
    """The changes of the topics, by the subject of their papers."""
    workspace = workspace_of(library)
    changed = (topic for topic in found if topic["change"])
    return {
        (workspace.anywhere(t[key] or t["ids_before"])[0].title.split()[1], t["change"])
        for t in changed
    }


def test_a_collection_against_another(library, ranked):
    add(library, made_up_papers({"birds": 40, "boats": 60, "bread": 2}, seed=1), "last year")
    add(library, made_up_papers({"birds": 80, "boats": 4, "bread": 120}), "this year")
    found = ranked("topics", "--against", "last year")
    assert by_subject(library, found, "ids") == {("bread", "rose"), ("boats", "fell")}
    assert [sum(len(t[key]) for t in found) for key in ("ids", "ids_before")] == [204, 102]
    assert all(topic["share"] == len(topic["ids"]) / 204 for topic in found)
    assert ranked("topics", "--against", "last year", "--interest", "zzzyx") == []

    alone = ranked("topics")
    assert sum(topic["share"] for topic in alone) == pytest.approx(1)
    assert set(alone[0]) == {"name", "ids", "share"}
    within = ranked("topics", "--interest", "bread")
    papers = workspace_of(library).anywhere(key for topic in within for key in topic["ids"])
    assert {paper.title.split()[1] for paper in papers} == {"bread"} and len(within) >= 3


def test_a_feeds_last_months_against_those_before(library, ranked):
    def dated(number, paper):
        is_recent = subject(paper) == "bread"
        day = date(2026, 7, 1) - timedelta(days=number % 70 + (0 if is_recent else 120))
        return replace(paper, date=str(day))

    papers = made_up_papers({"boats": 70, "bread": 70})
    add(library, map(dated, range(len(papers)), papers))
    found = ranked("topics", "--recent")
    assert by_subject(library, found, "ids") == {("bread", "rose"), ("boats", "fell")}
