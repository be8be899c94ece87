import shutil

from playwright.sync_api import expect

from tests.browser.driving import choose, choose_file, go_to, press, upload
from tests.helpers import PDFS, workspace_of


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
