import csv
import json
import os
import random
import sys
from datetime import date
from itertools import product
from pathlib import Path

import pytest
from hypothesis import strategies as st

from recommender import Paper, ReadResult
from recommender.formats.reader import Batch, read_bytes
from recommender.importing.inputs import Destination
from recommender.library import Workspace
from recommender.ranking.config import BEST
from recommender.ranking.ranker import Ranker
from recommender.storage.encoding import decode, encode

ROOT = Path(__file__).parents[1]
INPUTS = ROOT / "tests" / "data" / "inputs"
FIELD = ROOT / "tests" / "data" / "field"
PDFS = ROOT / "tests" / "data" / "pdfs"
RELEASED = ROOT / "tests" / "released"
SERVICES = "ARXIV CONFERENCE PMLR ZOTERO PUBMED BIORXIV ACL OPENALEX CROSSREF".split()  # noqa: SIM905
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
MONDAY = date(2026, 7, 6)
COMMAND = [sys.executable, "-c", "from recommender.cli import main; main()"]

SUBJECTS = {
    "birds": "sparrow finch nest migration plumage songbird flock hatchling beak wetland",
    "boats": "hull keel rudder harbour sailing mast anchor ballast regatta tide",
    "bread": "sourdough yeast oven crust gluten flour kneading rye starter crumb",
}


def lacking(reason):
    """Skips a test for want of something that CI must have."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def read(text, **options):
    return read_bytes(text.encode() if isinstance(text, str) else text, **options)


@st.composite
def damaged(draw, data):
    """The bytes, with a few stretches replaced."""
    signs = st.text('{}[]",\n@\\<:#-*%.;( ', max_size=4).map(str.encode)
    for _ in range(draw(st.integers(1, 4))):
        start, junk = draw(st.integers(0, len(data))), draw(st.binary(max_size=3) | signs)
        data = data[:start] + junk + data[start + draw(st.integers(0, 30)) :]
    return data


def check_sound(data):
    """Any bytes give papers that can be stored, and problems on lines that the file has."""
    result = read(data)
    lines = range(1, len(data.splitlines()) + 2)
    assert all(problem.line in lines and problem.message for problem in result.problems)
    assert len({paper.id for paper in result.papers}) == len(result.papers)
    assert all(paper.title and decode(encode(paper)) == paper for paper in result.papers)
    assert all(json.dumps(paper.to_dict(), ensure_ascii=False).encode() for paper in result.papers)


def titles(result):
    return [paper.title for paper in result.papers]


def named(papers, start):
    return next(paper for paper in papers if paper.title.startswith(start))


def made_up_papers(counts, seed=0):
    """So many papers on each subject, with ids such as "birds-3"."""
    chance = random.Random(seed)
    rare = [
        "".join(parts)
        for parts in product("bdfgklmnprtv", ["ara", "olo", "uni"], "bdgkmpt", ["ox", "um", "ik"])
    ]
    papers = []
    for subject, count in counts.items():
        for number in range(count):
            words = chance.sample(SUBJECTS[subject].split(), 7) + chance.sample(rare, 25)
            chance.shuffle(words)
            title = f"On {subject} and {words[0]} of {subject}{seed}x{number}"
            papers.append(Paper(f"{subject}-{number}", title, " ".join(words) + "."))
    return papers


def subject(paper):
    """The subject of one of `made_up_papers`."""
    return paper.id.split("-")[0]


def write_papers(path, papers):
    path.write_text("\n".join(json.dumps(paper.to_dict()) for paper in papers), encoding="utf-8")
    return path


def write_sheet(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header.split(","), *rows])
    return path


def dump(library):
    with library.database.reading() as db:
        return list(db.iterdump())


def add(library, papers, name="papers", **destination):
    batch = Batch(name, "", ReadResult(list(papers)))
    return library.add([batch], Destination(library.profiles.get().id, **destination))[0]


def workspace_of(library, profile=""):
    return Workspace(library, library.profiles.get(profile), library.collections.get())


def keys_in(workspace):
    return [paper.id for paper in workspace.papers]


def rank(corpus, request, config=BEST, embeddings=None):
    return Ranker(corpus).rank(request, config, embeddings)
