"""Marks from a phone. tests/browser/test_sheet.py has the sheet that makes them."""

import json
import time
from base64 import encodebytes

import pytest

from recommender import ShortlistError
from recommender.library import marking, sheet_marks
from tests.helpers import add, dump, made_up_papers, read, workspace_of

KEY = "birds-0"


@pytest.fixture(autouse=True)
def papers(library):
    add(library, made_up_papers({"birds": 3}))


def sent(at=1, was=0, device="phone", profile="My interests", key=KEY, **marks):
    own = {kind: {"value": value, "at": at, "was": was} for kind, value in marks.items()}
    whole = {"profile": profile, "device": device, "papers": {key: {"title": "Owls"} | own}}
    return f"Shortlist marks (\n{encodebytes(json.dumps(whole).encode()).decode()})\n"


def take(library, *given):
    return str(sheet_marks.take(workspace_of(library), given))


def note(library):
    return workspace_of(library).marks.listings[library.current_id(KEY)].note


def test_a_note_joins_the_laptops_and_its_later_wording_replaces_only_itself(library):
    marking.annotate(workspace_of(library), KEY, note="Before")
    take(library, sent(1, note="Good"))
    marking.add_to_note(workspace_of(library), KEY, "Meanwhile")
    take(library, sent(2, note="Good, ask for the code"), sent(1, note="Good"))
    take(library, sent(1, device="tablet", note="Big poster"))
    assert note(library) == "Before\n\nGood, ask for the code\n\nMeanwhile\n\nBig poster"
    marking.annotate(workspace_of(library), KEY, note="Good, ask for the code and data")
    take(library, sent(3, note="Bad"))
    assert note(library) == "Good, ask for the code and data\n\nBad"


def test_marks_that_were_taken_back_here_do_not_return_even_after_a_restore(
    library, shortlist, tmp_path
):
    marks = sent(thumb=1, seen=1, note="Good")
    assert take(library, marks) == "Took 1 thumb, 1 tick, 1 note."
    shortlist("rate", KEY, "clear")
    shortlist("save", KEY, "--untag", "seen", "--replace-note", "Mine")
    shortlist("backup", tmp_path / "backup.json")
    assert shortlist("restore", tmp_path / "backup.json")[0] == 0
    library.profiles.delete(library.profiles.get("My interests").id)
    assert take(library, marks) == "These marks hold nothing new."
    assert (note(library), workspace_of(library).marks.ratings) == ("Mine", {})


@pytest.mark.parametrize(
    ("was", "here", "phone", "hours_ahead", "result"),
    [(1, 1, -1, -9000, -1), (0, 1, -1, -1, 1), (0, 1, -1, 1, -1), (0, 1, 0, 1, 1), (1, 1, 0, 0, 0)],
)
def test_clocks_decide_a_thumb_only_if_both_sides_changed_it(
    library, was, here, phone, hours_ahead, result
):
    marking.rate(workspace_of(library), KEY, here)
    said = take(library, sent(int(time.time() + 3600 * hours_ahead) * 1000, was, thumb=phone))
    assert workspace_of(library).marks.ratings.get(library.current_id(KEY), 0) == result
    assert ("Kept 1 thumb" in said) == (result != phone)


def test_a_tick_saves_a_paper_unless_it_was_turned_down(library):
    marking.save(workspace_of(library), ["birds-2"], saved=False)
    take(library, sent(seen=1), sent(key="birds-1", seen=1, thumb=-1), sent(key="birds-2", seen=1))
    assert workspace_of(library).marks.saved == [library.current_id(KEY)]
    assert len(workspace_of(library).tags) == 3
    take(library, sent(int(time.time() + 60) * 1000, device="later", key="birds-2", seen=1))
    assert len(workspace_of(library).marks.saved) == 2


@pytest.mark.parametrize(
    "carried",
    [
        lambda text: "On Monday I wrote (twice):\n> " + text.replace("\n", "\n> ") + "My phone",
        lambda text: text.replace("\n", " "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    ],
)
def test_marks_outlast_mail_and_are_never_read_as_papers(library, carried):
    take(library, text := carried(sent(note="“好” (see α)")))
    assert note(library) == "“好” (see α)"
    assert not read(text).papers and "under Schedule" in read(text).problems[0].message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Owls", "no marks from a sheet"),
        (sent(note="Good")[:-20], "cut short"),
        (sent(thumb=5), "cut short or changed"),
        (sent(profile="Second", thumb=1), "profile “Second”"),
        (sent(2, note="x" * 100_001), "longer than the limit"),
    ],
    ids=range(5),
)
def test_wrong_marks_change_nothing(library, text, says):
    library.profiles.create("Second")
    workspace, before = workspace_of(library, "My interests"), dump(library)
    with pytest.raises(ShortlistError, match=says):
        sheet_marks.take(workspace, [sent(seen=1), text])
    assert dump(library) == before


def test_marks_on_a_missing_paper_wait_for_it(library, shortlist, tmp_path):
    (file := tmp_path / "marks.txt").write_text(sent(key="boats-0", thumb=1))
    status, _, errors = shortlist("schedule", "--marks", file)
    assert status == 1 and "lacks 1 marked paper, such as “Owls”" in errors
    add(library, made_up_papers({"boats": 1}))
    assert shortlist("schedule", "--marks", file)[1] == "Took 1 thumb.\n"
