"""A kill during an import, an index append or a background fetch loses nothing confirmed."""

import pytest

from recommender import Recommender, sources
from recommender.background import silently
from recommender.formats.reader import Batch
from recommender.importing import pipeline
from recommender.library import Library, marking
from recommender.library.reading_list import ReadingList
from tests.helpers import add, dump, keys_in, made_up_papers, workspace_of, write_papers
from tests.killing import run_until_killed
from tests.mock_site import conference_records

OLD, NEW = made_up_papers({"birds": 40, "boats": 10}), made_up_papers({"boats": 60}, seed=1)
COMMAND = """
from recommender.cli import main
sys.argv = ["shortlist", *{!r}]
main()
"""
RATE_DURING_A_FETCH = """
import threading, time
from recommender import sources
from recommender.importing.inputs import Destination, Source
from recommender.library import Workspace, marking

library, is_rated, fetch = Library(), threading.Event(), sources.fetch
workspace = Workspace(library, library.profiles.get(), library.collections.get())
sources.fetch = lambda *arguments: (fetch(*arguments), is_rated.wait())[0]

library.jobs.start("ICML 2026", [Source("icml-2026")], Destination(), "icml")
print(marking.rate(workspace, "birds-1", -1).id)
is_rated.set()
time.sleep(30)
"""


@pytest.fixture
def before(library):
    """All that is stored, with a thumb and a note, and an index that is up to date."""
    add(library, OLD)
    workspace = workspace_of(library)
    marking.rate(workspace, "birds-0", 1)
    marking.annotate(workspace, "boats-0", note="Ask about the keel")
    assert len(workspace.papers) == len(OLD)
    stored = dump(library)
    library.database.close()
    return stored


def assert_ranks_as_without_an_index(library, size):
    workspace = workspace_of(library)
    result = workspace.rank(request := workspace.request("regatta"))
    expected = Recommender(workspace.papers).rank("regatta", request.liked, request.disliked)
    assert len(set(keys_in(workspace))) == size
    assert result.totals[result.top(20)] == pytest.approx([i.score for i in expected], abs=1e-5)


@pytest.mark.parametrize("moment", [("INTO records", 30), ("INTO lookup", 1)])
def test_during_an_import(before, tmp_path, shortlist, moment):
    command = ["add", str(write_papers(tmp_path / "new.jsonl", NEW)), "--to", "papers"]
    assert run_until_killed(COMMAND.format(command), *moment) == []
    assert dump(Library()) == before
    assert "60 new" in shortlist(*command)[1]
    assert_ranks_as_without_an_index(Library(), len(OLD + NEW))


@pytest.mark.parametrize("moment", [("INTO postings", 50), ("REPLACE INTO collections", 1)])
def test_during_an_index_append(before, library, monkeypatch, moment):
    monkeypatch.setattr(pipeline, "_index", lambda *_: None)  # it is left to the command
    add(library, NEW, into="papers")
    confirmed = dump(library)
    run_until_killed(COMMAND.format(["rank"]), *moment)
    assert dump(Library()) == confirmed
    assert_ranks_as_without_an_index(Library(), len(OLD + NEW))


@pytest.mark.parametrize("moment", [("INTO records", 30), ("UPDATE jobs", 1)])
def test_during_a_background_fetch(before, site, moment):
    site.serve_conference(conference_records(NEW))
    (rated,) = run_until_killed(RATE_DURING_A_FETCH, *moment)
    library = Library()
    workspace = workspace_of(library)
    assert workspace.marks.ratings[rated] == -1 and len(workspace.marks.ratings) == 2
    assert ReadingList(workspace).entries[0].note == "Ask about the keel"
    assert [collection.name for collection in library.collections.all()] == ["Sample", "papers"]
    assert "stopped before this was done" in library.jobs.all()[0].fault

    again = Batch("again", "", sources.fetch("icml-2026", silently).result)
    assert library.add([again])[0].new == len(NEW)
