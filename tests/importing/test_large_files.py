"""A file that is read in pieces and stored in batches gives what it would give whole."""

import gzip
import io
import json
import os
import threading
from dataclasses import replace

import pytest

from recommender import read_papers
from recommender.formats import decoding
from recommender.formats.reader import Batch, read_file
from recommender.formats.records import ReadOptions
from recommender.importing import file_pieces
from recommender.index import updating
from recommender.library import Library
from recommender.papers import identity
from recommender.storage import records
from recommender.text import tokens
from tests.helpers import add, made_up_papers, read, workspace_of, write_papers

PAPERS = made_up_papers({"birds": 60, "boats": 60})
REVISED = replace(PAPERS[3], id="again", title=f"{PAPERS[3].title}: A Subtitle")
LINES = [json.dumps(p.to_dict() | {"id": f"row {n % 7}"}) for n, p in enumerate(PAPERS)]
LINES[90:90] = ["", '{"title": "Cut off', "// a comment", json.dumps(REVISED.to_dict()), LINES[5]]
TEXT = "\n".join(LINES)


@pytest.fixture
def whole():
    return read(TEXT)


@pytest.fixture
def in_pieces(whole, monkeypatch):
    monkeypatch.setattr(decoding, "PIECE_BYTES", 3000)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode()),
    ],
    ids=["plain", "windows", "utf-16", "gzip"],
)
def test_pieces_give_the_same_papers_ids_and_line_numbers(whole, in_pieces, data):
    assert [problem.line for problem in whole.problems] == [92] and len(whole.papers) == 120
    assert read(data) == whole


def test_helpers_read_what_one_process_would(whole, in_pieces, tmp_path):
    shares = []
    file = io.BytesIO(TEXT.encode())
    result = file_pieces.read_staged(
        file, ReadOptions(), tmp_path, lambda _, done: shares.append(done)
    )
    assert replace(result, records=list(result.records)) == whole
    assert len(shares) > 10 and shares == sorted(shares) and shares[0] == 0 and shares[-1] > 0.8


def test_a_pipe_is_read_in_pieces_too(whole, in_pieces):
    out, into = os.pipe()

    def write():
        with os.fdopen(into, "wb") as file:
            file.write(TEXT.encode())

    threading.Thread(target=write).start()
    with os.fdopen(out, "rb") as file:
        assert read_file(file) == whole


def test_chosen_columns_hold_for_every_piece(in_pieces):
    lines = (json.dumps({"heading": p.title, "body": p.abstract}) for p in PAPERS)
    result = read("\n".join(lines), columns={"title": "heading", "abstract": "body"})
    assert [paper.text for paper in result.records] == [paper.text for paper in PAPERS]


def test_json_lines_may_pass_the_other_formats_limits(in_pieces, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 10_000)
    monkeypatch.setattr("recommender.formats.reader.MAX_RECORDS", 50)
    assert len(read(TEXT).papers) == 120
    assert "limit of 300 MB" in read(f"[{','.join(LINES[:90])}]").problems[0].message


@pytest.mark.parametrize("limit", ["8 GB", "5,000,000 lines", "cut short"])
def test_a_refusal_comes_before_any_record_is_read(tmp_path, limit):
    path = tmp_path / "papers.jsonl"
    with path.open("wb") as file:
        if limit == "cut short":
            file.write(gzip.compress(TEXT.encode() * 200, 0)[:-100])
        else:
            file.write(TEXT.encode() * 200 + b"\n" * (5_000_000 if "lines" in limit else 1))
        if limit == "8 GB":
            if os.name == "nt":
                pytest.skip("needs sparse files")
            file.truncate(2**33 + 1)
    steps = []
    with path.open("rb") as file:
        result = file_pieces.read_staged(
            file, ReadOptions(), tmp_path, lambda *step: steps.append(step)
        )
    assert limit in result.problems[0].message and not result.records and not steps


def test_batches_and_helpers_store_and_index_what_one_pass_would(whole, tmp_path, monkeypatch):
    def added(name):
        library = Library(tmp_path / name)
        add(library, PAPERS[::9], "earlier")
        receipt = library.add([Batch("large", "", whole)])[0]
        workspace = workspace_of(library)
        result = workspace.rank(workspace.request("regatta"))
        merges = sorted(receipt.merges, key=repr)
        return receipt.counts, merges, list(workspace.papers), result.totals.tolist()

    at_once = added("one")
    assert (at_once[0]["new"], at_once[0]["merged"]) == (106, 16)
    monkeypatch.setattr(records, "_BATCH", 7)
    monkeypatch.setattr(updating, "SEGMENT", 25)
    assert added("two") == at_once


def test_a_grown_file_adds_only_its_new_papers(in_pieces, shortlist, tmp_path, monkeypatch):
    monkeypatch.setattr(file_pieces, "_PIECES_WITHOUT_HELPERS", 100)
    path = write_papers(tmp_path / "snapshot.jsonl", PAPERS[:100])
    assert "100 read, 100 new" in shortlist("add", path)[1]
    assert "120 read, 20 new" in shortlist("add", write_papers(path, PAPERS))[1]
    assert len(workspace_of(Library()).papers) == len(read_papers(path).papers) == 120


def test_the_quick_ways_to_cut_plain_text_equal_the_general_ones():
    text = " ".join(
        f"a{chr(code)}B {chr(code)} 1" for code in range(128) if chr(code) not in "\\\n+#"
    )
    assert [*tokens.words(text), "é"] == tokens.words(f"{text} é")
    assert [*identity.plain_words(text), "e"] == identity.plain_words(f"{text} é")
