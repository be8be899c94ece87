import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from recommender import Recommender
from tests.browser.driving import (
    STREAMLIT,
    card_titles,
    choose,
    dashboard,
    download,
    go_to,
    ids,
    interest_box,
    press,
    rank_by,
    settle,
    thumb,
    upload,
)
from tests.helpers import COMMAND, INPUTS, ROOT, add, made_up_papers, workspace_of, write_papers

INFERENCE = "efficient LLM inference, KV cache, speculative decoding"
ADD_AND_RANK = """
import sys
from recommender.cli import main

file, subject = sys.argv[1:]
for command in (["add", file, "--to", "papers"], ["rank", "--interest", subject]):
    sys.argv = ["shortlist", *command]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code
"""
SAVE = """card => {
    card.querySelector(".save[aria-pressed=false]")?.click();
    return card.dataset.id;
}"""


def test_paste_rank_thumb_reorder_reload(url, open_tab):
    page = open_tab(url)
    assert len(card_titles(page)) == 20
    rank_by(page, INFERENCE)
    names = {title.split(":")[0] for title in card_titles(page)[:3]}
    assert names == {"Learning to Evict from Key-Value Cache", "ARC-Decode", "DyLLM"}
    assert "speculative decoding" in page.locator(".card mark").all_text_contents()

    before, place = card_titles(page), thumb(page, 1).bounding_box()
    thumb(page, 0).click()
    expect(thumb(page, 0)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".bar")).to_contain_text("Rising")
    assert card_titles(page)[:3] == before[:3] and thumb(page, 1).bounding_box() == place

    press(page, "Show new order")
    settle(page)
    after = card_titles(page)
    assert before[0] not in after and after[: len(before) - 1] != before[1:]
    assert any(page.locator(".rose").all_text_contents())
    page.reload()
    expect(page.locator(".card h3")).to_have_text(after)
    expect(interest_box(page)).to_have_value(INFERENCE)


def test_quick_clicks_and_keys_all_land_where_they_were_aimed(url, open_tab, library):
    page = open_tab(url)
    rank_by(page, "language models")
    shown = ids(page)
    thumb(page, 0).dblclick()  # which also puts the keyboard's cursor on this card
    page.locator(".card .act.down").evaluate_all(
        "buttons => buttons.slice(1, 3).forEach(b => b.click())"
    )
    for key in "jjjysuyu":  # to the fourth card: like, save, undo, and undo again
        page.keyboard.press(key)
    page.keyboard.press("s")
    settle(page)
    marks = workspace_of(library).marks
    assert (marks.ratings, marks.saved) == ({shown[0]: 1, shown[1]: -1, shown[2]: -1}, [shown[3]])

    thumb(page, 3).click()
    page.reload()  # before any answer
    page.locator(".list").wait_for()
    settle(page)
    assert workspace_of(library).marks.ratings[shown[3]] == 1


def test_why_mute_and_look_up(url, open_tab, library):
    page = open_tab(url)
    rank_by(page, INFERENCE)
    card = page.locator(".card", has_text="ARC-Decode")
    marked = card.locator("mark", has_text="speculative")
    expect(marked.first).to_be_visible()
    card.get_by_role("button", name="Details").click()
    card.get_by_text("What the score is made of").click()
    press(page, "Mute speculative")
    expect(marked).to_have_count(0)
    expect(card.locator(".why")).to_contain_text("atches decoding")
    assert workspace_of(library).marks.muted == ["speculative"]
    expect(page.locator(".is-muted")).to_have_text("speculative+0.00unmute")
    press(page, "Unmute speculative")
    expect(marked.first).to_be_visible()
    assert workspace_of(library).marks.muted == []
    press(page, "What it learned")
    expect(page.locator(".js-plotly-plot")).to_contain_text("decoding")
    page.keyboard.press("Escape")

    page.get_by_role("searchbox", name="Search").fill("tsef")
    page.keyboard.press("Enter")
    expect(page.locator(".card").first).to_contain_text(re.compile(r"in your list.*TSEF"))

    page.get_by_role("searchbox", name="Search").fill("")
    interest_box(page).fill("the of and")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".notice")).to_contain_text("names no subject")
    expect(page.locator(".head")).to_contain_text("Not ranked")


@pytest.mark.slow
def test_two_tabs_and_the_command(url, open_tab, library):
    papers = workspace_of(library).papers
    library.profiles.create("Other")
    first, second, other = open_tab(url), open_tab(url), open_tab(url)
    choose(other, "Profile", "My interests")
    other.wait_for_url("**/?*profile=1*")
    shown = ids(first)
    by_command = next(paper.id for paper in papers if paper.id not in shown)
    with subprocess.Popen([*COMMAND, "rate", by_command, "up", "--profile", "Other"]):
        for position, page in enumerate([first, second, other]):
            thumb(page, position).click()
    for page in (first, second, other):
        settle(page)
    assert set(workspace_of(library, "Other").marks.ratings) == {shown[0], shown[1], by_command}
    assert set(workspace_of(library, "My interests").marks.ratings) == {shown[2]}

    first.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(thumb(first, 1)).to_have_attribute("aria-pressed", "true")
    expect(thumb(first, 2)).to_have_attribute("aria-pressed", "false")
    first.reload()
    expect(first.get_by_role("combobox", name="Profile")).to_have_value("Other")


@pytest.mark.slow
def test_two_commands_and_the_dashboard_grow_the_index_at_once(url, open_tab, library, tmp_path):
    add(library, made_up_papers({"bread": 50}))
    page = open_tab(url)
    rank_by(page, "birds\nboats\nbread")
    scripts = []
    for subject in ("birds", "boats"):
        file = write_papers(tmp_path / f"{subject}.jsonl", made_up_papers({subject: 300}))
        scripts.append([sys.executable, "-c", ADD_AND_RANK, file, subject])
    first, second = (subprocess.Popen(script, stdout=subprocess.PIPE) for script in scripts)
    saved = set()
    with first, second:
        while first.poll() is None or second.poll() is None:
            if len(saved) < 15:
                saved.add(page.locator(".card").nth(len(saved)).evaluate(SAVE))
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
            settle(page)
        for process, subject in ((first, b"birds"), (second, b"boats")):
            assert process.returncode == 0 and b"Matches " + subject in process.stdout.read()
    page.reload()
    expect(page.locator(".head")).to_contain_text(f"{650 - len(saved)} papers")
    workspace = workspace_of(library)
    assert set(workspace.marks.saved) == saved
    expected = [item.score for item in Recommender(workspace.papers).rank("keel", limit=20)]
    result = workspace.rank(workspace.request("keel"))
    assert result.totals[result.top(20)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.slow
def test_a_rating_that_was_not_stored_is_not_shown_as_stored(site, open_tab, tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux's resource limits")
    with dashboard(tmp_path, [*STREAMLIT[:-1], ROOT / "dashboard.py"]) as (url, server):
        page = open_tab(url)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
        thumb(page, 0).click()
        expect(page.locator(".alert")).to_contain_text("Nothing was stored, because the disk")
        expect(thumb(page, 0)).to_have_attribute("aria-pressed", "false")


def test_a_papers_text_stays_text_on_every_page(url, open_tab):
    page = open_tab(url)
    upload(page, INPUTS / "markup.jsonl")
    expect(page.get_by_text("2 read")).to_be_visible()
    rank_by(page, "![x](http://127.0.0.1:9/x.png) <img src=y> alert\nFastPlan")
    assert sorted(card_titles(page)) == [
        "<img src=x onerror=alert(1)> :red[Alert] ![x](http://127.0.0.1:9/x.png)",
        "A* and D* for $5 and $10",
    ]
    expect(page.locator(".snippet math")).to_have_count(1)
    for name, landmark in [("Topics", "text=too few"), ("Give me 40", ".card .swap")]:
        assert page.locator("img, .card a").count() == 0
        go_to(page, name)
        page.locator(landmark).first.wait_for()
    press(page, "Save all")
    press(page, "Export")
    assert b"\"'=HYPERLINK" in download(page, "CSV") and page.locator("img, .card a").count() == 0
