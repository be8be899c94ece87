"""The sheet on a phone with no network, and its marks on their way back."""

import json
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from recommender.library import marking, steering
from tests.browser.driving import download, ids, press, settle, thumb
from tests.helpers import add, keys_in, made_up_papers, read, workspace_of
from tests.mock_site import conference_records

PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}
MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def keys(library):
    """Of a conference whose first two papers are saved, and whose talks clash."""
    records = conference_records(made_up_papers({"birds": 6, "boats": 30}))
    url = {"url": "https://icml.cc/virtual/2026/poster/1"}
    papers = read(json.dumps([record | url for record in records])).papers
    add(library, [replace(papers[0], title=f"On birds {MARKUP}"), *papers[1:]])
    steering.set_interests(workspace_of(library), "birds")
    marking.save(workspace_of(library), (keys := keys_in(workspace_of(library)))[:2])
    return keys


def test_from_the_schedule_to_a_phone_and_back(url, open_tab, context, library, keys, tmp_path):
    page = open_tab(f"{url}/schedule")
    expect(page.locator(".warning").first).to_contain_text("see the poster of")
    shown = ids(page)
    assert set(shown) <= set(keys[:6]) and shown.count(keys[0]) == 2
    page.locator(".card .open").first.click()
    expect(page.locator(".card.is-open")).to_have_count(1)
    disliked, visited = [key for key in shown if key not in keys[:2]][:2]
    thumb(page, shown.index(disliked), "down").click()
    settle(page)
    assert ids(page) == shown
    (sheet := tmp_path / "schedule.html").write_bytes(download(page, "Sheet for phone"))
    assert disliked not in sheet.read_text("utf-8")

    phone = context.browser.new_context(**PHONE, offline=True, timezone_id="Europe/Vienna")
    phone.clock.set_fixed_time("2026-07-07T14:30:00+09:00")
    (hall := phone.new_page()).goto(sheet.as_uri())
    expect(hall.locator("#now a")).to_contain_text(["Now Tue 7 Jul, 14:00", "Next Wed 8 Jul"])
    visit = hall.locator(f'[data-id="{visited}"]')
    visit.locator("summary").tap()
    expect(visit.locator(".why")).to_contain_text("birds")
    for name in ("Seen", "Thumbs up"):
        visit.get_by_role("button", name=name).tap()
    visit.get_by_label("Note").fill(f"Ask Zoë {MARKUP}")
    assert hall.evaluate("document.documentElement.scrollWidth") <= 360
    hall.close()
    (hall := phone.new_page()).goto(sheet.as_uri())
    expect(hall.locator(f'[data-id="{visited}"] [aria-pressed="true"]')).to_have_count(2)
    (file := tmp_path / "marks.txt").write_bytes(download(hall, "Save as a file"))
    text = hall.get_by_label("Your marks as text").input_value()
    phone.close()

    marking.annotate(workspace_of(library), visited, note="Meanwhile")
    press(page, "Bring marks back")
    page.get_by_label("Or paste them").fill(text)
    press(page, "Take the marks")
    expect(page.get_by_text("Took 1 thumb, 1 tick, 1 note.")).to_be_visible()
    page.get_by_label("Or paste them").fill("")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name="Remove marks.txt")).to_be_visible()
    page.wait_for_timeout(500)  # or it counts as a double click
    press(page, "Take the marks")
    expect(page.get_by_text("nothing new")).to_be_visible()
    workspace = workspace_of(library)
    assert workspace.marks.listings[visited].note == f"Meanwhile\n\nAsk Zoë {MARKUP}"
    assert workspace.marks.ratings == {disliked: -1, visited: 1}
    assert workspace.tags == {visited: ["seen"]}


def test_the_sheet_reads_without_a_script_and_tells_when_it_keeps_nothing(
    context, keys, shortlist, tmp_path
):
    shortlist("save", keys[0], "--note", "For my eyes")
    shortlist("schedule", "--output", sheet := tmp_path / "schedule.html")
    assert "For my eyes" not in sheet.read_text("utf-8")
    viewer = context.browser.new_context(**PHONE, java_script_enabled=False)
    (page := viewer.new_page()).goto(sheet.as_uri())
    page.locator("summary", has_text=MARKUP).first.click()
    expect(page.locator("details[open] p").last).to_contain_text("sparrow")
    assert not page.get_by_role("button").count() and page.locator("#unkept").is_visible()
    viewer.close()

    page = context.new_page()
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.goto(sheet.as_uri())
    expect(page.locator("#unkept")).to_contain_text("does not keep marks")
    page.get_by_role("button", name="Seen").first.click()
    expect(page.locator("#count")).to_contain_text("1 paper")
    page.emulate_media(media="print")
    boxes = "all => all.map(one => getComputedStyle(one, '::after').content).join('')"
    assert page.locator("summary").evaluate_all(boxes).count("☑") == 2  # its talk and its poster
    assert not page.locator("button:visible").count()
    page.close()
