"""A collection's topics, their names and their map."""

import re
import time

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from recommender import Paper
from recommender.background import Background
from recommender.library import Library
from recommender.library.topics import prepare_topics, topics_of
from recommender.ranking.corpus import Corpus
from recommender.storage.cache import ArrayCache
from recommender.topics.finder import TopicFinder, work_out
from tests.helpers import add, made_up_papers, subject, workspace_of

PAPERS = made_up_papers({"birds": 150, "boats": 30, "bread": 30})


def work_out_topics(papers, folder):
    work_out(ArrayCache(folder / "topics", keep=1), "name", Corpus.of(papers), None)
    return TopicFinder(folder, Background()).get("name")


def test_topics_follow_subjects_and_are_reproducible(tmp_path):
    topics = work_out_topics(PAPERS, tmp_path / "one")
    assert len(set(topics.labels)) == len(topics.labels) == 8
    for number, label in enumerate(topics.labels):
        (name,) = {subject(PAPERS[row]) for row in np.flatnonzero(topics.of_paper == number)}
        assert name == "birds" or name in label
    assert np.array_equal(work_out_topics(PAPERS, tmp_path / "two").places, topics.places)


def test_papers_outside_the_maps_sample_lie_with_their_subject(tmp_path, monkeypatch):
    monkeypatch.setattr("recommender.topics.MAP_SIZE", 100)
    topics = work_out_topics(PAPERS, tmp_path)
    assert len(topics.mapped) == 100
    for paper, place in zip(PAPERS, topics.places, strict=True):
        nearest = np.linalg.norm(topics.places[topics.mapped] - place, axis=1).argmin()
        assert subject(PAPERS[topics.mapped[nearest]]) == subject(paper)


def test_a_small_collection_fills_its_map_with_every_paper_visible(sample, tmp_path):
    topics = work_out_topics(sample, tmp_path)
    places = topics.places / np.ptp(topics.places, axis=0)
    assert pdist(places).min() > 0.005 and np.median(pdist(places)) > 0.35
    assert not re.search("propos|approach|improv|techniq", " ".join(topics.labels))


@pytest.mark.parametrize(
    "texts", [["boats"], ["the of", "and to"], ["red boats"] * 40, ["强化学习"] * 2]
)
def test_odd_collections_get_one_topic(tmp_path, texts):
    topics = work_out_topics([Paper(str(n), text) for n, text in enumerate(texts)], tmp_path)
    assert len(topics.labels) == 1 and topics.labels[0] and np.isfinite(topics.places).all()


def test_another_process_works_topics_out_and_they_are_kept(library):
    add(library, PAPERS)
    workspace, deadline = workspace_of(library), time.monotonic() + 120
    while not (topics := topics_of(workspace)) or topics.places is None:
        assert time.monotonic() < deadline
        prepare_topics(workspace, awaited=True)
        time.sleep(0.1)
    assert len(topics.labels) == 8 and len(topics.places) == len(PAPERS)
    assert topics_of(workspace_of(Library())).labels == topics.labels
