"""The index on disk: it grows by what is new, follows every change, and is only a cache."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from recommender import Paper, Recommender
from recommender.explain.explainer import Explainer
from recommender.explain.messages import notices
from recommender.index import candidates, opener
from recommender.library import Library, filters, marking, picks, topics
from recommender.library.filters import Filters
from recommender.library.reading_list import ReadingList
from recommender.storage import index, papers
from recommender.storage.database import Database
from tests.helpers import add, keys_in, made_up_papers, workspace_of

PAPERS = made_up_papers({"birds": 200, "boats": 30, "bread": 200})


def scores(library, interest="regatta\nsourdough"):
    workspace = workspace_of(library)
    result = workspace.rank(workspace.request(interest))
    return {result.papers[row].title: result.totals[row] for row in result.top(20)}


def in_memory(library, interest="regatta\nsourdough"):
    ranking = Recommender(workspace_of(library).papers).rank(interest)
    return pytest.approx({item.paper.title: item.score for item in ranking}, abs=1e-5)


@pytest.fixture
def work(library, monkeypatch):
    """How many papers were cut into words for the index, and how many read from the database."""
    library.collections.all()  # the sample is not counted
    counts, tokenize, versions = {"cut": 0, "read": 0}, index.tokenize, papers.versions

    def counting_cuts(given):
        counts["cut"] += len(given)
        return tokenize(given)

    def counting_reads(db, keys):
        found = versions(db, keys)
        counts["read"] += len(found)
        return found

    monkeypatch.setattr(index, "tokenize", counting_cuts)
    monkeypatch.setattr(papers, "versions", counting_reads)
    return counts


@pytest.fixture
def huge(monkeypatch):
    """Makes a few hundred papers too many for memory, and for one segment."""
    monkeypatch.setattr(opener, "MOST_IN_MEMORY", 100)
    monkeypatch.setattr("recommender.index.updating.SEGMENT", 150)
    monkeypatch.setattr(candidates, "_CANDIDATES", 60)
    monkeypatch.setattr(candidates, "_BACKGROUND", 30)


def test_new_papers_cost_only_their_own_work(library, work):
    add(library, PAPERS[:-5])
    scores(library)
    work.update(cut=0, read=0)
    add(library, PAPERS[-5:], into="papers")
    found = scores(Library())
    assert work == {"cut": 5, "read": 25} and found == in_memory(library)


def test_collections_share_texts_and_do_not_move_each_others_scores(library, work):
    add(library, PAPERS)
    before = scores(library)
    add(library, [*PAPERS[200:230], *made_up_papers({"boats": 50}, seed=1)], "others")
    assert scores(library) == in_memory(library) and work["cut"] == len(PAPERS) + 50
    library.collections.make_current(library.collections.get("papers").id)
    assert scores(library) == before


def test_edits_merges_and_removals_are_followed(library):
    bare = replace(PAPERS[200], abstract="")
    add(library, [*PAPERS[:200], bare, *PAPERS[201:]], "list.csv")
    keys, _ = keys_in(workspace_of(library)), scores(library)
    mended = replace(PAPERS[0], abstract=f"{PAPERS[0].abstract} Zeppelins.")
    add(library, [mended, *PAPERS[1:200], bare, *PAPERS[201:]], "list.csv")
    assert next(iter(scores(library, "zeppelin"))) == mended.title

    fuller = add(library, [replace(bare, abstract="Gondolas on a lagoon.")], "mine", as_liked=True)
    marking.rate(workspace_of(library), keys[200], 0)
    assert next(iter(scores(library, "gondola"))) == bare.title
    library.imports.remove(fuller.import_id)
    assert scores(library, "gondola") == {} and keys_in(workspace_of(library)) == keys


def test_a_database_that_went_another_way_is_not_mistaken_for_this_one(library, home, tmp_path):
    add(library, PAPERS[:200])
    library.database.close()
    shutil.copy(home / "library.db", tmp_path / "copy.db")
    add(library, PAPERS[200:210], into="papers")
    assert scores(library, "regatta")
    library.database.close()

    shutil.copy(tmp_path / "copy.db", home / "library.db")
    add(library := Library(), PAPERS[-10:], into="papers")
    assert scores(library, "regatta") == {} and scores(library) == in_memory(library)


@pytest.mark.parametrize("file", ["index-*.db", "indexes/*.npz"])
@pytest.mark.parametrize("damage", ["cut", "flipped", "deleted"])
def test_a_damaged_cache_is_made_anew(library, home, file, damage):
    add(library, PAPERS[:-5])
    scores(library)
    (path,) = (home / "cache").glob(file)
    data = bytearray(path.read_bytes())
    if damage == "deleted":
        shutil.rmtree(home / "cache")
    elif damage == "cut":
        path.write_bytes(data[: len(data) // 2])
    else:
        data[5000::997] = bytes(byte ^ 1 for byte in data[5000::997])
        path.write_bytes(data)
    add(library, PAPERS[-5:], into="papers")
    assert scores(Library()) == in_memory(Library()) and scores(library) == in_memory(library)


def test_the_index_sheds_what_no_paper_needs(library):
    receipt = add(library, PAPERS)
    scores(library)
    library.collections.delete(receipt.collection)
    assert scores(library, "agents") and library.opener.index.size() == 31


def test_corrections_do_not_make_the_log_or_the_index_grow_for_ever(library, home):
    def sizes_after(rounds):
        for number in rounds:
            mended = [replace(p, abstract=f"{p.abstract} Mended{number}.") for p in PAPERS[:40]]
            add(library, mended)
            scores(library)
            with library.database.reading() as db:
                rows = db.execute("SELECT (SELECT count(*) FROM changes), count(*) FROM lookup")
                yield *rows.fetchone(), next(home.glob("cache/index-*.db")).stat().st_size

    early, late = (np.max(list(sizes_after(r)), axis=0) for r in (range(6), range(6, 18)))
    assert (late < 1.2 * early).all()
    assert scores(library) == in_memory(library)


def test_a_huge_collection_is_ranked_without_reading_it(library, huge, work):
    add(library, PAPERS)
    scores(library)
    work.update(read=0)
    found = scores(Library(), "regatta")
    assert work["read"] < 100 and all("boats" in title for title in found)
    assert len(found.keys() & in_memory(library, "regatta").expected.keys()) >= 15

    add(library, made_up_papers({"boats": 300}, seed=1), "unrelated")
    scores(library)
    library.collections.make_current(library.collections.get("papers").id)
    assert scores(Library(), "regatta") == found


def test_a_huge_collection_learns_filters_explains_and_picks(library, huge):
    dated = [
        replace(p, date=f"2026-0{1 + n % 2}-01", topic=f"t{n % 3}") for n, p in enumerate(PAPERS)
    ]
    add(library, dated)
    workspace = workspace_of(library)
    liked = marking.rate(workspace, "boats-1", 1)
    marking.rate(workspace, "birds-1", -1)
    others = Filters(areas=("t1",)).filtered_out(workspace, None)
    result = workspace.rank(workspace.request(filtered_out=others))
    rows = result.top(8).tolist()
    assert {(p.topic, "boats" in p.title) for p in result.papers.at(rows)} == {("t1", True)}
    for row, explanation in zip(rows, Explainer(result).explain(rows), strict=True):
        assert sum(p.value for p in explanation.parts) == pytest.approx(
            result.totals[row], abs=1e-4
        )
        assert explanation.resembles == (liked,)

    proposal, _ = picks.current(workspace, 5, 0, "best")
    picks.swap(workspace, proposal.picks[0].key)
    swapped, _ = picks.current(workspace, 5, 0, "best")
    assert swapped.picks[0] != proposal.picks[0] and swapped.picks[1:] == proposal.picks[1:]
    assert topics.mappable(workspace).sample


def test_a_huge_collection_says_what_empties_its_list(library, huge):
    add(library, PAPERS)
    workspace = workspace_of(library)
    filters = Filters(author="Nobody").filtered_out(workspace, None)
    result = workspace.rank(workspace.request("regatta", filtered_out=filters))
    assert len(result.papers) < len(PAPERS)
    assert "are all left out by the Author filter" in notices(result)[0]


def test_a_days_work_asks_the_database_no_more_in_a_large_library(tmp_path, monkeypatch):
    steps, connect = [], Database._connect

    def counting(database, *mode):
        connection = connect(database, *mode)
        connection.set_progress_handler(lambda: steps.append(1), 100)
        return connection

    def steps_beside(size):
        library = Library(tmp_path / str(size))
        add(library, [Paper(str(n), f"Old paper {n} on boats") for n in range(size)], into="All")
        scores(library)
        library.database.close()
        steps.clear()
        add(library, PAPERS[200:205], "today", into="All")
        workspace = workspace_of(library)
        marking.rate(workspace, workspace.papers[0].id, 1)
        marking.save(workspace, [workspace.papers[1].id])
        filters.visit(workspace)
        assert scores(library) and ReadingList(workspace).entries
        return len(steps)

    monkeypatch.setattr(Database, "_connect", counting)
    assert steps_beside(3000) < 1.2 * steps_beside(300)


def test_a_collection_that_is_slow_to_open_holds_up_no_other(library, home):
    slow, other = (add(library, PAPERS[start : start + 100], f"from {start}") for start in (0, 100))
    shutil.rmtree(home / "cache")
    fresh, has_begun, may_go_on = Library(), threading.Event(), threading.Event()

    def stall(doing, done):
        has_begun.set()
        may_go_on.wait()

    with ThreadPoolExecutor() as tabs:
        try:
            stalled = tabs.submit(fresh.opener.open, slow.collection, stall)
            assert has_begun.wait(30)
            assert len(tabs.submit(fresh.opener.open, other.collection).result(30).papers) == 100
            assert not stalled.done()
        finally:
            may_go_on.set()
        assert len(stalled.result().papers) == 100


def test_an_index_of_another_layout_is_deleted_unread(library, home, monkeypatch):
    add(library, PAPERS)
    (earlier,) = home.glob("cache/index-*.db")
    monkeypatch.setattr(index, "_LAYOUT", "later")
    assert scores(Library()) == in_memory(Library()) and not earlier.exists()
