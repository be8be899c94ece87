"""Snapshots, whole backups and retractions on the page."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from recommender.library import Library, marking
from tests.browser.driving import go_to, press, settle, thumb, wait_until
from tests.helpers import add, made_up_papers, workspace_of

PAPERS = made_up_papers({"birds": 6})


def test_a_thumb_makes_a_snapshot_which_is_offered_after_damage(url, open_tab, home):
    page = open_tab(url)
    assert not list(home.glob("backups/*.db"))
    thumb(page, 0).click()
    settle(page)
    wait_until(page, lambda: list(home.glob("backups/*.db")))
    (home / "broken").write_bytes(b"\xff" * 9000)
    (home / "broken").replace(home / "library.db")
    for log in home.glob("library.db-*"):
        log.unlink()

    page.reload()
    expect(page.get_by_text("is damaged and was left untouched")).to_be_visible()
    expect(page.get_by_text("1 rating and 0 saved papers")).to_be_visible()
    press(page, "Restore this snapshot")
    expect(page.get_by_text("Restored the library, with 1 rating")).to_be_visible()
    thumb(page, 0).click()
    settle(page)
    assert len(workspace_of(Library()).marks.ratings) == 2


def test_a_lost_library_is_offered_until_the_reader_declines(url, open_tab, shortlist, home):
    shortlist("follow", "Mara Quell")
    (home / "library.db").unlink()
    shortlist("refresh")
    page = open_tab(url)
    expect(page.get_by_role("button", name="Restore this snapshot")).to_be_visible()
    press(page, "Keep the new one")
    expect(page.get_by_text("Your library was gone")).to_have_count(0)


@pytest.mark.slow
def test_a_whole_library_is_backed_up_and_restored(url, open_tab, library, tmp_path):
    add(library, PAPERS)
    marking.rate(workspace_of(library), "birds-0", 1)
    page = open_tab(url)
    go_to(page, "Library")
    press(page, "Back up everything")
    page.get_by_label("Save as").fill(str(tmp_path / "all.db"))
    press(page, "Write the backup")
    expect(page.get_by_text("with 1 rating, 0 saved papers and 1 collection")).to_be_in_viewport()

    go_to(page, "Discover")
    thumb(page, 0).click()
    settle(page)
    go_to(page, "Library")
    press(page, "Restore a backup")
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(
        tmp_path / "all.db"
    )
    expect(page.get_by_role("button", name="Remove all.db")).to_be_visible()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_text("The earlier library is kept as")).to_be_in_viewport()
    assert len(workspace_of(library).marks.ratings) == 1
    go_to(page, "Discover")
    settle(page)
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()


def test_a_reader_is_told_that_a_saved_paper_is_retracted(url, open_tab, library):
    add(library, PAPERS)
    marking.save(workspace_of(library), ["birds-0"])
    add(library, [replace(PAPERS[0], retracted=True)], "notices")
    page = open_tab(f"{url}/reading-list")
    expect(page.locator(".badge.alarm")).to_have_text("retracted")
    warning = page.get_by_text("on your reading list, has been retracted")
    expect(warning).to_be_visible()
    press(page, "Noted")
    expect(warning).to_have_count(0)
