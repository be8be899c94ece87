"""The real model, loaded by name. Its download is the tests' only outside contact."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from recommender import Paper, Recommender, ShortlistError
from recommender.embedding import model
from recommender.explain.explainer import Explainer
from recommender.library import Library, inbox, steering
from recommender.ranking.config import BEST, PRESETS
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings
from recommender.ranking.result import Request
from tests.helpers import (
    COMMAND,
    INPUTS,
    add,
    made_up_papers,
    named,
    rank,
    workspace_of,
    write_papers,
)
from tests.mock_site import Reply

PAPERS = [
    Paper(
        "car", "Steering on Motorways", "We thank our funders. We teach a car to drive in traffic."
    ),
    Paper("bread", "Better Crusts", "Sourdough rises more in a humid oven."),
    Paper("birds", "Songs at Dawn", "Finches sing earlier in noisy towns."),
]


@pytest.fixture
def embedded(with_model, monkeypatch):
    """The texts that the model is run on."""
    texts, run = [], model.LanguageModel.embed
    monkeypatch.setattr(
        model.LanguageModel, "embed", lambda self, text: texts.append(text) or run(self, text)
    )
    return texts


def wait_for_meaning(library):
    deadline = time.monotonic() + 120
    while (
        status := workspace_of(library).meaning_status()
    ).state == "working" and time.monotonic() < deadline:
        time.sleep(0.05)
    return status


def test_meaning_finds_other_words_and_explains_itself(with_model):
    assert Recommender(PAPERS).rank("autonomous automobile") == []
    best = Recommender(PAPERS, semantic=True).rank("autonomous automobile")[0]
    assert best.paper.id == "car" and best.explanation.meaning_share > 0.5
    assert best.explanation.sentence == "We teach a car to drive in traffic."


def test_the_sample_with_meaning(with_model, sample):
    engine = Recommender(sample, semantic=True)
    assert engine.rank(liked=[named(sample, "AgentHijack")])[0].paper is named(
        sample, "WinDeskGround"
    )
    top = engine.rank("efficient LLM inference, KV cache, speculative decoding", limit=4)
    assert {"Learning to Evict from Key-Value Cache", "ARC-Decode", "DyLLM"} <= {
        item.paper.title.split(":")[0] for item in top
    }
    for item in engine.rank("agents\ndiffusion", [sample[0], PAPERS[0]], sample[1:3], limit=None)[
        ::4
    ]:
        assert item.explanation.meaning
        assert sum(part.value for part in item.explanation.parts) == pytest.approx(
            item.score, abs=1e-4
        )
    for nonsense in [
        "asdf qwerzx",
        "xkcd zzqj vvbnm",
        "強化学習に興味があります",
        "обучение с подкреплением",
        "sourdough bread",
    ]:
        assert engine.rank(nonsense) == [], nonsense


def test_a_paper_borrows_meaning_from_its_neighbours_until_dislikes_come():
    places = {
        "liked": ("Automobiles", [1, 0, 0]),
        "bridge": ("Zorbix cars", [0.8, 0.6, 0]),
        "vague": ("Zorbix", [0, 1, 0]),
        "control": ("Quenta", [0, 1, 0]),
        "unread": ("Zorbix", [0, 0, 0]),
        **{f"bread {n}": ("Bread", [0, 0, 1]) for n in range(20)},
    }
    papers = [Paper(name, text, text) for name, (text, _) in places.items()]
    vectors = np.array([vector for _, vector in places.values()], np.float32)
    corpus, embeddings = Corpus.of(papers), Embeddings.of_all(None, vectors)

    def meaning_parts(disliked):
        result = rank(corpus, Request("", papers[:1], disliked), BEST, embeddings)
        return [explanation.meaning for explanation in Explainer(result).explain([2, 3])]

    vague, control = meaning_parts([])
    assert vague > control + 0.1
    vague, control = meaning_parts(papers[-9:])
    assert vague == control


def test_a_paper_that_is_not_embedded_yet_takes_its_meaning_from_those_with_its_words():
    texts = ["Automobiles", "Zorbix cars", "Bread", "Zorbix", "Quenta"]
    papers = [Paper(text, text, text) for text in texts]
    vectors, rows = np.array([[1, 0], [0.9, 0.44], [0, 1]], np.float32), np.arange(3)
    some = Embeddings.of_some(None, vectors, rows, rows, len(papers))
    result = rank(Corpus.of(papers), Request("", papers[:1]), BEST, some)
    like_a_car, unknown = (why.meaning for why in Explainer(result).explain([3, 4]))
    assert like_a_car > 0.02 and unknown == pytest.approx(0, abs=1e-6)


def test_chinese_papers_are_still_found_by_their_words(with_model, shortlist):
    output = shortlist(
        "rank", INPUTS / "chinese.txt", "--interest", "我对强化学习感兴趣", "--format", "json"
    )[1]
    assert "强化学习" in json.loads(output)[0]["abstract"]


def test_keywords_answer_first_and_each_paper_is_embedded_once(embedded, library, home):
    papers = made_up_papers({"birds": 45})
    add(library, papers[:-5])
    workspace = workspace_of(library)
    assert workspace.rank(workspace.request("birds")).embeddings is None
    assert wait_for_meaning(library).state == "on" and len(embedded) == 40
    assert workspace.rank(workspace.request()).embeddings.is_complete

    restarted = Library()
    add(restarted, papers[-5:], into="papers")
    assert wait_for_meaning(restarted).state == "on" and len(embedded) == 45

    next((home / "cache").glob("embeddings-*.db")).write_bytes(b"damaged" * 999)
    assert wait_for_meaning(Library()).state == "on" and len(embedded) == 90

    restarted.use_meaning(False)
    assert workspace_of(restarted).rank(workspace.request()).embeddings is None


@pytest.mark.slow
def test_a_command_embeds_the_best_candidates_and_waits_for_all_only_if_asked(
    embedded, library, ranked
):
    papers = made_up_papers({"birds": 580, "boats": 20})
    add(library, papers)
    first = ranked("rank", "--interest", "regatta")
    assert 200 < len(embedded) < 290 and all(
        "close in meaning" in item["why"].lower() for item in first[:5]
    )
    assert {paper.text for paper in papers if "regatta" in paper.text} <= set(embedded)

    assert ranked("rank", "--interest", "regatta") == first
    assert ranked("rank", "--interest", "regatta", "--wait") != first
    assert {paper.text for paper in papers} <= set(embedded)


def test_a_model_from_a_folder(model_folder, tmp_path, monkeypatch):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    monkeypatch.setenv("SHORTLIST_MODEL", str(folder))
    assert Recommender(PAPERS, semantic=True).rank("automobile")[0].paper.id == "car"
    (folder / "onnx" / "model_quantized.onnx").write_bytes(b"half a download")
    with pytest.raises(ShortlistError, match="damaged"):
        Recommender(PAPERS, semantic=True)
    assert "Ranking by keywords" in wait_for_meaning(Library()).message


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        ({"SHORTLIST_OFFLINE": "1"}, "SHORTLIST_OFFLINE"),
        ({}, "could not be downloaded from Hugging Face, because it answered HTTP 403"),
        ({"HF_HUB_OFFLINE": "1"}, "because HF_HUB_OFFLINE is set"),
    ],
    ids=["offline", "refused", "hub offline"],
)
def test_without_the_model_the_command_falls_back_and_names_the_cause(
    site, tmp_path, monkeypatch, setting, says
):
    monkeypatch.delenv("HF_HUB_DISABLE_TELEMETRY", raising=False)
    site.routes["/"] = Reply("No", 403)
    hub = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": site.url}
    file = write_papers(tmp_path / "p.jsonl", PAPERS)
    done = subprocess.run(
        [*COMMAND, "rank", file, "--interest", "finches", "--format", "json"],
        env=os.environ | hub | {"SHORTLIST_MODEL": "", "HF_TOKEN": "hf_expired"} | setting,
        capture_output=True,
        encoding="utf-8",
    )
    assert json.loads(done.stdout)[0]["id"] == "birds" and says in done.stderr
    assert ("Downloading" in done.stderr) == ("SHORTLIST_OFFLINE" not in setting)
    pinned = f"/{model.NAME}/resolve/751bff37182d3f1213fa05d7196b954e230abad9/"
    sent = {
        (path.startswith(pinned), headers["Authorization"]) for path, _, headers in site.requests
    }
    assert sent == (set() if setting else {(True, None)})


@pytest.fixture
def few_first(monkeypatch):
    """A command embeds only so few that a small collection counts as a conference."""
    config = replace(BEST, embedded_first=5, embedded_background=5, feedback_papers=1)
    monkeypatch.setattr("recommender.index.open_collection.BEST", config)
    monkeypatch.setitem(PRESETS, "best", config)


def test_the_inbox_embeds_all_that_is_new(with_model, few_first, library):
    add(library, made_up_papers({"birds": 20, "boats": 20}))
    workspace = workspace_of(library)
    steering.set_interests(workspace, "regatta")
    assert inbox.gather(workspace).result.embeddings.is_complete
    assert wait_for_meaning(library).state == "on"
    assert library.embedder.complete(workspace.papers)


def test_after_damage_to_the_embeddings_a_command_says_so_and_embeds_only_the_best(
    embedded, few_first, library, shortlist, home
):
    add(library, made_up_papers({"birds": 50, "boats": 10}))
    shortlist("rank", "--interest", "regatta", "--wait")
    with closing(sqlite3.connect(next(home.glob("cache/embeddings-*.db")))) as db, db:
        db.execute("UPDATE vectors SET vector = zeroblob(length(vector)) WHERE rowid = 7")
    embedded.clear()
    status, output, errors = shortlist("rank", "--interest", "regatta")
    assert len(embedded) < 25 and status == 0 and "meaning" in output
    assert "cache of embeddings was damaged" in errors


def test_without_onnxruntime_keywords_rank_and_nothing_is_downloaded(site, shortlist, monkeypatch):
    monkeypatch.delenv("SHORTLIST_MODEL")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    status, output, errors = shortlist("rank", "--interest", "speculative decoding", "--top", 1)
    assert status == 0 and "ARC-Decode" in output
    assert "needs onnxruntime" in errors and "Downloading" not in errors
