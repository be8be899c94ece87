import re
import shutil

import pytest
from playwright.sync_api import expect

from recommender import Paper
from tests import mock_services as mock
from tests.browser.driving import choose, choose_file, go_to, press, upload
from tests.helpers import FIELD, PDFS, workspace_of


def test_a_misreading_is_seen_undone_and_put_right(url, open_tab, library, tmp_path):
    sheet = tmp_path / "club.csv"
    sheet.write_bytes("Title,Author,By\nÉlagage *des* <i x>,Ivo,Mara Quell".encode("mac-roman"))
    page = open_tab(url)
    upload(page, sheet)
    expect(page.locator(".glances")).to_contain_text("lagage des <i x> Ivo")
    expect(page.locator(".notice.warning")).to_contain_text("not in Unicode")
    press(page, "Undo")
    expect(page.locator(".glances")).to_have_count(0)
    assert len(library.collections.all()) == 1

    choose_file(page, sheet)
    page.get_by_text("Choose columns or encoding").click()
    choose(page, "Encoding", "Mac Roman")
    expect(page.get_by_role("cell", name="Élagage *des* <i x>")).to_be_visible()
    choose(page, "Authors column", "By")
    expect(page.get_by_role("combobox", name="Authors column")).to_have_value("By")
    press(page, "Add the files")
    expect(page.locator(".glances")).to_contain_text("Élagage des <i x> Mara Quell")


def test_a_folder_of_pdfs(url, open_tab, library, tmp_path):
    folder = tmp_path / "Thesis"
    (folder / "old").mkdir(parents=True)
    shutil.copy(PDFS / "latex-two-columns.pdf", folder)
    shutil.copy(PDFS / "locked.pdf", folder / "old")
    page = open_tab(url)
    go_to(page, "Library")
    page.get_by_role("tab", name="Folder").click()
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_role("button", name="Remove Thesis/")).to_have_count(2)
    press(page, "Add the folder")
    expect(page.locator(".card h3")).to_contain_text(["Forecasting Coastal Tides"])
    expect(page.get_by_role("row", name="old/locked.pdf")).to_contain_text("password")
    assert workspace_of(library).collection.name == "Thesis"


@pytest.mark.slow
def test_a_pdf_in_doubt_is_mended_on_the_receipt_or_by_its_publishers_record(
    url, open_tab, library, site
):
    record = Paper(
        "1",
        "Night Shifts and Wound Healing",
        authors=("Mara R. Quell",),
        doi="10.5555/wound.2123476",
    )
    site.routes |= mock.openalex([mock.work(record)])
    page = open_tab(url)
    go_to(page, "Library")
    files = page.get_by_role("tabpanel", name="Files").locator("input[type=file]")
    files.set_input_files([FIELD / "doi-wrapped.pdf", PDFS / "latex-no-heading.pdf"])
    expect(page.get_by_role("button", name=re.compile(r"Remove .*pdf"))).to_have_count(2)
    press(page, "Add the files")
    expect(page.locator(".doubt")).to_have_text("latex-no-heading.pdf: Check the year.")
    press(page, "Mend")
    page.get_by_role("textbox", name="Year").fill("soon")
    press(page, "Save changes")
    expect(page.get_by_role("alert")).to_contain_text("“soon” is no year")
    page.get_by_role("textbox", name="Year").fill("1999")
    page.get_by_role("textbox", name="Title").fill("Tides <b x> *again*")
    page.wait_for_timeout(600)  # or it would count as a double click
    press(page, "Save changes")
    expect(page.locator(".glances").first).to_contain_text("Tides <b x> again")
    expect(page.locator(".doubt")).to_have_count(0)

    press(page, "Take the publishers' records")
    expect(page.locator(".card h3").filter(has_text=record.title)).to_be_visible()
    expect(page.get_by_role("button", name="Take the publishers' records")).to_have_count(0)
    taken, mended = workspace_of(library).papers
    assert (taken.authors, taken.year, mended.year) == (record.authors, 2022, 1999)
    assert taken.abstract.startswith("We followed 412")


def test_a_folders_unclear_sheets_get_their_pickers(url, open_tab, library, tmp_path):
    folder = tmp_path / "Club"
    folder.mkdir()
    for name in ("two-tabs.xlsx", "masthead.pdf"):
        shutil.copy(FIELD / name, folder)
    (folder / "counts.csv").write_text("Month,Read\n1,4\n2,5\n3,6")
    page = open_tab(url)
    go_to(page, "Library")
    page.get_by_role("tab", name="Folder").click()
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect(page.get_by_role("button", name="Remove Club/")).to_have_count(3)
    expect(page.get_by_text("Club/two-tabs.xlsx › Autumn")).to_be_visible()
    expect(page.get_by_role("combobox", name="Title column")).to_have_value("What")
    press(page, "Add the folder")
    expect(page.get_by_text("13 read · 13 new")).to_be_visible()
    assert workspace_of(library).papers[-1].authors == ("Mara Quell",)
