"""What was read from a PDF can be mended, and stays mended."""

import shutil
from dataclasses import replace

import pytest

from recommender import Paper, ShortlistError
from recommender.formats import folders
from recommender.importing import mending
from recommender.importing.inputs import Destination, Folder, PublishedRecords
from recommender.library import marking
from recommender.library.reading_list import ReadingList
from tests import mock_services as mock
from tests.helpers import FIELD, PDFS, workspace_of
from tests.mock_site import Reply, arxiv_feed

RECORD = Paper(
    "1", "Night Shifts and Wounds", "Nights delay it.", ("Mara Quell",), doi="10.5555/wound.2123476"
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Papers").mkdir()
    for source in (FIELD / "doi-wrapped.pdf", PDFS / "latex-two-columns.pdf"):
        shutil.copy(source, tmp_path / "Papers")
    return tmp_path / "Papers"


def add(library, folder):
    """Add the folder, and give its import with what that says of each PDF."""
    (receipt,) = library.add([Folder(folder.name, folders.files_in(folder))], Destination())
    stated = library.imports.stated(receipt.import_id, [pdf.id for pdf in receipt.pdfs])
    return receipt.import_id, list(stated.values())


def test_a_mended_reading_keeps_its_note_and_outlasts_adding_the_folder_again(library, folder):
    import_id, (paper, _) = add(library, folder)
    workspace = workspace_of(library)
    marking.annotate(workspace, workspace.papers[0].id, note="Ask about it")
    values = mending.as_typed(paper) | {"title": "Owls", "authors": "Wu, Kai", "abstract": ""}
    library.add([mending.typed(import_id, paper, values)], Destination())

    shutil.copy(PDFS / "latex-no-heading.pdf", folder / "new.pdf")
    assert add(library, folder)[0] == import_id
    (entry,) = ReadingList(workspace_of(library)).entries
    assert (entry.paper.title, entry.paper.authors, entry.paper.abstract) == (
        "Owls",
        ("Kai Wu",),
        "",
    )
    assert entry.note == "Ask about it" and entry.paper in workspace_of(library).papers
    assert add(library, folder.rename(folder.with_name("Other")))[1][0].title == "Owls"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [({"doi": "12"}, "is no DOI"), ({"title": " ", "abstract": ""}, "neither a title")],
)
def test_what_cannot_be_right_is_refused(library, folder, typed, cause):
    import_id, (paper, _) = add(library, folder)
    with pytest.raises(ShortlistError, match=cause):
        mending.typed(import_id, paper, mending.as_typed(paper) | typed)


def test_the_publishers_records_replace_the_readings_until_undone(site, pauses, library, folder):
    import_id, papers = add(library, folder)
    before = list(workspace_of(library).papers)
    site.routes |= mock.openalex([mock.work(RECORD)])
    site.routes["/api/query"] = Reply(
        arxiv_feed([("2401.12340", "Forecasting Coastal Tides", "Ebb.")])
    )
    receipts = library.add([PublishedRecords(import_id, papers)], Destination())
    assert [(paper.title, paper.abstract) for paper in workspace_of(library).papers] == [
        (RECORD.title, RECORD.abstract),
        ("Forecasting Coastal Tides", "Ebb."),
    ]
    library.imports.undo(receipts)
    assert list(workspace_of(library).papers) == before


def test_a_doi_that_is_another_papers_changes_nothing(site, library, folder):
    import_id, (paper, _) = add(library, folder)
    other = replace(RECORD, title="Owls at Dusk", authors=("Kai Wu",))
    site.routes |= mock.openalex([mock.work(other)])
    with pytest.raises(ShortlistError, match="is another paper's: “Owls at Dusk”"):
        library.add([PublishedRecords(import_id, [paper])], Destination())
    assert workspace_of(library).papers[0].title == paper.title
