"""A click does what it says, to what is shown."""

from playwright.sync_api import expect

from recommender.library import marking, steering
from recommender.library.reading_list import ReadingList
from tests.browser.driving import (
    choose_file,
    download,
    go_to,
    press,
    rank_by,
    settle,
    thumb,
    wait_until,
)
from tests.helpers import add, made_up_papers, workspace_of, write_papers

PAPERS = made_up_papers({"birds": 6, "boats": 6})


def test_a_failed_action_is_shown_once_and_bibtex_has_notes_only_if_asked(url, open_tab, library):
    add(library, PAPERS)
    marking.annotate(workspace_of(library), "birds-0", note="Sloppy proof")
    page = open_tab(f"{url}/reading-list")
    press(page, "Export")
    assert b"Sloppy" not in download(page, "BibTeX")
    page.get_by_text("BibTeX with my notes").click()
    assert b"Sloppy" in download(page, "BibTeX")

    page.get_by_label("A folder in your vault").fill("~Vault/Papers")
    press(page, "Write notes")
    expect(page.locator(".alert")).to_contain_text("Did you mean “~/Vault/Papers”?")
    press(page, "Close")
    go_to(page, "Discover")
    rank_by(page, "boats")
    expect(page.locator(".alert")).to_have_count(0)


def test_a_typed_name_counts_without_enter(url, open_tab, library, tmp_path):
    page = open_tab(url)
    go_to(page, "Library")
    choose_file(page, write_papers(tmp_path / "export.jsonl", PAPERS))
    page.get_by_role("tabpanel", name="Files").get_by_label("Named").press_sequentially("Thesis")
    press(page, "Add the files")
    wait_until(page, lambda: len(library.collections.all()) > 1)
    assert library.collections.all()[1].name == "Thesis"


def test_a_new_collection_is_new_whatever_the_file_is_called(url, open_tab, library, tmp_path):
    add(library, PAPERS[:3], "export.jsonl")
    page = open_tab(url)
    go_to(page, "Library")
    name = page.get_by_role("tabpanel", name="Files").get_by_label("Named")
    name.fill("sample")
    name.press("Enter")
    choose_file(page, write_papers(tmp_path / "export.jsonl", PAPERS[3:]))
    press(page, "Add the files")
    expect(page.locator(".alert")).to_contain_text("There is already a collection “sample”")
    page.wait_for_timeout(600)  # or it is a double click
    name.fill("Thesis")
    press(page, "Add the files")
    wait_until(page, lambda: len(library.collections.all()) > 2)
    assert library.collections.all()[2].name == "Thesis"


def test_saved_picks_are_all_shown_and_no_arrow_key_changes_them(url, open_tab, library):
    add(library, PAPERS)
    steering.set_interests(workspace_of(library), "birds")
    marking.save(workspace_of(library), ["boats-0"])
    page = open_tab(f"{url}/reading-list")
    page.get_by_role("radio", name="Done").click()
    expect(page.locator(".head")).to_contain_text("0 of 1 paper")
    go_to(page, "Give me 40")
    press(page, "Save all")
    expect(page.locator(".card .tick")).to_have_count(7)

    page.get_by_label("Select all").check()
    page.keyboard.press("Tab")
    for key in ("ArrowDown", "ArrowDown", "d"):
        page.keyboard.press(key)
    settle(page)
    assert {entry.status for entry in ReadingList(workspace_of(library)).entries} == {"to read"}
    for key in ("Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    settle(page)
    assert {entry.status for entry in ReadingList(workspace_of(library)).entries} == {"reading"}


def test_undo_outlasts_a_look_elsewhere_and_takes_back_the_latest_mute(url, open_tab, library):
    add(library, PAPERS)
    page = open_tab(url)
    rank_by(page, "birds, regatta")
    thumb(page, 0).click()
    press(page, "More like this")
    press(page, "Back")
    page.locator(".chip .words").first.click()
    expect(page.locator(".head")).to_contain_text("Only")
    page.get_by_role("button", name="Undo like").click(timeout=10_000)
    settle(page)
    assert workspace_of(library).marks.ratings == {}

    press(page, "Details")
    page.get_by_text("What the score is made of").click()
    press(page, "Mute ")
    settle(page)
    on_the_card = workspace_of(library).marks.muted
    press(page, "What it learned")
    page.get_by_role("combobox", name="Muted words").fill("zebra")
    page.keyboard.press("Enter")
    expect(page.locator(".bar")).to_contain_text("Muted “zebra”")
    page.get_by_role("heading", name="Shortlist").click()
    press(page, "Undo mute")
    settle(page)
    assert workspace_of(library).marks.muted == on_the_card != []
