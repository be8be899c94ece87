import csv
import io
import json
import re
from dataclasses import replace

import bibtexparser
import pytest
import rispy
from markdown_it import MarkdownIt

from recommender import Paper
from recommender.library import scheduling, steering
from recommender.library.reading_list import ReadingList
from tests.helpers import add, dump, made_up_papers, read, titles, workspace_of
from tests.mock_site import conference_records

PAPERS = [
    replace(paper, authors=(author,), year=year, venue=venue)
    for paper, author, year, venue in zip(
        made_up_papers({"birds": 2, "boats": 2}),
        ["Ann Zeller", "Mara de Quell", "Zoe Brandt", "Jörg Oro"],
        [2021, 2024, None, 2023],
        ["", "Nature", "eLife", "Écologie"],
        strict=True,
    )
]
IDS = [paper.id for paper in PAPERS]
NOTE = "See [[Other note]] and #thesis.\n\nER  - \n  @misc{x, 50% & <b>\n# Title: no\n- Year: 1999"
HOSTILE = Paper(
    "hostile",
    '../CON: [[Secret]] <script>alert(1)</script> "a" #b?',
    "Text %%hidden%% ==lit== ![[embed]] #tag `= this.file` <% tp.run() %> key:: value $x^2$ ^id",
    ("[[Link]] Doe",),
)


@pytest.fixture
def saved(library, shortlist):
    add(library, PAPERS[:3], "first")
    add(library, PAPERS[3:], "second")
    steering.set_interests(workspace_of(library), "birds\nboats")
    shortlist("save", *IDS)
    shortlist("save", *IDS[:3], "--tag", "Club, #to cite")
    shortlist("save", *IDS[1:3], "--tag", "club", "--tag", "thesis", "--status", "Done")
    shortlist("save", IDS[0], "--note", NOTE)
    shortlist("rate", IDS[0], "up")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--tag CLUB", [0, 1, 2]),
        ("--tag club --tag thesis --status done --subject boats", [2]),
        ("--status to-read", [0, 3]),
        ("--collection second", [3]),
        ("--search jorg", [3]),
        ("--search other", [0]),
        ("--search thes --status reading", []),
        ("--sort year", [1, 3, 0, 2]),
        ("--sort author", [2, 1, 3, 0]),
        ("--sort venue", [3, 2, 1, 0]),
        ("--sort changed", [0, 1, 2, 3]),
        ("--sort author --group subject", [2, 3, 1, 0]),
    ],
)
def test_any_part_of_the_list_is_exported(saved, ranked, options, expected):
    exported = ranked("export", *options.split())
    assert [entry["title"] for entry in exported] == [PAPERS[n].title for n in expected]


def test_many_papers_change_at_once_or_not_at_all(saved, shortlist, ranked, library, monkeypatch):
    before = dump(library)
    for wrong, says in [
        (["nothing"], "No paper in the library has the id"),
        (["--untag", "clubb"], "No saved paper has the tag"),
        (["--status", "read"], "is no status"),
        (["--tag", "x" * 61], "longer than 60"),
    ]:
        status, _, errors = shortlist("save", IDS[3], "--tag", "new", *wrong)
        assert status == 1 and says in errors and dump(library) == before
    assert "they have “Club”, “thesis”, “to cite”" in shortlist("export", "--tag", "clubb")[2]

    ids = shortlist("export", "--status", "done", "--format", "ids")[1]
    monkeypatch.setattr("sys.stdin", io.StringIO(ids))
    assert shortlist("save", "-", "--untag", "club", "--status", "reading")[1].count("Changed") == 2
    shortlist("save", IDS[3], "--remove")
    assert [(entry["status"], entry["tags"]) for entry in ranked("export")] == [
        ("to read", ["Club", "to cite"]),
        *[("reading", ["thesis", "to cite"])] * 2,
    ]
    assert (
        "Its note was: See [[Other note]]" in shortlist("save", IDS[0], "--replace-note", "New")[2]
    )


def test_a_paper_keeps_the_subject_that_it_was_saved_under(library, shortlist):
    add(library, PAPERS)
    shortlist("pick", 2, "--interest", "birds", "--save")
    steering.set_interests(workspace_of(library), "boats")
    shortlist("save", IDS[2])
    assert list(ReadingList(workspace_of(library)).subjects.values()) == ["birds", "birds", "boats"]


def test_by_relevance_the_list_has_the_order_of_the_ranking_in_any_collection(
    library, shortlist, ranked
):
    add(library, made_up_papers({"birds": 12, "bread": 12}), "first")
    steering.set_interests(workspace_of(library), "sparrow plumage")
    order = [item["id"] for item in ranked("rank", "--top", 24)]
    add(library, made_up_papers({"boats": 2}), "second")
    order[6:] = [library.current_id("boats-0")]
    shortlist("save", *reversed(order))
    assert [item["id"] for item in ranked("export", "--sort", "relevance")] == order


def test_a_skeleton_of_related_work_cites_the_keys_of_any_bibtex_export(saved, shortlist, library):
    add(library, [HOSTILE, replace(PAPERS[0], id="twin", title="On birds @home", abstract="")])
    shortlist("save", "hostile", "twin", "--tag", "late")
    text = shortlist("export", "--group", "subject", "--sort", "title")[1]
    assert re.findall(r"(?m)^#+ (.*)", text) == ["Related work", "birds", "boats", "Other papers"]
    assert set(re.findall(r"<(\w+)", MarkdownIt().render(text))) == {
        "h1",
        "h2",
        "ul",
        "li",
        "p",
        "strong",
        "br",
    }
    cited = re.findall(r"@([\w-]+)", text)
    assert sorted(cited) == sorted(
        re.findall(r"(?m)^@\w+\{(\w.*),", shortlist("export", "--format", "bibtex")[1])
    )
    assert "@home** [@zeller2021birds-2]" in text.replace("&#64;", "@")
    assert "{zeller2021birds-2," in shortlist("export", "--format", "bibtex", "--tag", "late")[1]
    assert shortlist("export", "--group", "subject", "--format", "html")[1].count("<h2>") == 3


def test_every_format_has_tags_the_rating_and_the_notes_lines(saved, shortlist):
    def exported(format):
        text = shortlist("export", "--format", format, "--notes")[1]
        assert titles(read(text)) == [paper.title for paper in PAPERS]
        assert (read(text).papers[0].abstract, read(text).papers[0].year) == (
            PAPERS[0].abstract,
            2021,
        )
        return text

    record = json.loads(exported("json"))[0]
    assert (record["tags"], record["my_rating"]) == (["Club", "to cite"], "liked")
    row = next(csv.DictReader(io.StringIO(exported("csv"))))
    assert (row["tags"], row["my rating"], row["my note"]) == ("Club; to cite", "liked", NOTE)

    entry = bibtexparser.parse_string(exported("bibtex")).entries[0]
    assert (entry["keywords"], entry["rating"]) == ("Club, to cite", "liked")
    assert entry["annote"].startswith("See [[Other note]] and \\#thesis.\n\nER -\n  {@}misc")

    text = exported("ris")
    assert rispy.loads(text)[0]["keywords"] == ["to read", "liked", "Club", "to cite"]
    assert "RN  - See [[Other note]] and #thesis.\r\n      \r\n ER - \r\n  @misc" in text
    assert len(rispy.loads(text)) == len(read(text).papers) == 4

    page = MarkdownIt().render(exported("markdown"))
    assert "Tags: Club, to cite" in page and "Rating: liked" in page
    note = re.search("(?s)Note: (.*?)</li>", page)[1].replace("\n", "").split("<br>")
    assert note[1:] == ["", "ER -", "  @misc{x, 50% &amp; &lt;b&gt;", "# Title: no", "- Year: 1999"]


def test_times_are_exported_in_the_venues_zone(site, pauses, shortlist, ranked, library):
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", "icml-2026")
    shortlist("save", "100")
    assert "2026-07-07T14:00:00+09:00" in shortlist("export", "--format", "csv")[1]
    scheduling.set_time_zone(workspace_of(library), "Europe/Vienna")
    assert ranked("export")[0]["oral"]["start"] == "2026-07-07T03:00:00+02:00"


def test_a_page_to_send_has_notes_only_when_asked(saved, shortlist, library, tmp_path):
    add(library, [HOSTILE])
    shortlist("save", "hostile", "--tag", "club")
    errors = shortlist("export", "--tag", "club", "--output", tmp_path / "club.html")[2]
    page = (tmp_path / "club.html").read_text()
    assert page.count("<article>") == 4 and "Other note" not in page and "--notes" in errors
    assert not re.search("<script|src=|liked|to read", page)
    page = shortlist("export", "--format", "html", "--notes", "--title", "<Club>")[1]
    assert "#thesis.\n\nER" in page and "&lt;b&gt;" in page and "<h1>&lt;Club&gt;" in page


@pytest.fixture
def to_vault(shortlist, tmp_path):
    return lambda: shortlist("export", "--format", "obsidian", "--output", tmp_path / "vault")[1]


def test_obsidian_gets_the_readers_links_and_none_from_papers(
    saved, shortlist, library, to_vault, tmp_path
):
    twins = [Paper(f"twin {n}", "Aux", authors=(name,)) for n, name in enumerate(["A Oro", "B Yu"])]
    add(library, [HOSTILE, *twins])
    shortlist("save", "hostile", "twin 0", "twin 1", "--tag", "2026")
    assert to_vault() == "Wrote 7 notes.\n"
    notes = {path.stem: path.read_text() for path in (tmp_path / "vault").iterdir()}
    assert notes.keys() - {paper.title for paper in PAPERS} == {
        "CON - Secret script alert(1) script a b",
        "Paper Aux",
        "Paper Aux (2)",
    }
    own = notes[PAPERS[0].title]
    assert own.endswith(f"## Notes\n\n{NOTE}\n") and 'tags: ["Club", "to-cite"]' in own
    hostile = next(text for name, text in notes.items() if "Secret" in name)
    body = hostile.partition("\n# ")[2]
    assert "[[" not in hostile and '"_2026"' in hostile and "$x^2$" in body
    assert not re.search(r"%%|==|::|`|<[%s]|[^\\&#\n]#|\s\^id", body)


def test_obsidian_never_loses_an_edit(saved, shortlist, to_vault, tmp_path):
    to_vault()
    vault = tmp_path / "vault"
    edited, moved, rewritten, _ = (vault / f"{paper.title}.md" for paper in PAPERS)
    edited.write_text(edited.read_text() + "My thought")
    (vault / "Read").mkdir()
    moved = moved.rename(vault / "Read" / "Renamed.md")
    moved.write_bytes(moved.read_bytes().replace(b"\n", b"\r\n"))  # as Git on Windows does
    rewritten.write_text("All mine")
    shortlist("save", *IDS[:3], "--status", "reading")

    report = to_vault()
    assert report.startswith("Wrote 1 note, and 1 needed no change. Left 2 that you edited")
    assert edited.read_text().endswith("My thought") and rewritten.read_text() == "All mine"
    assert 'status: "reading"' in moved.read_text() and len(list(vault.rglob("*.md"))) == 4


def test_obsidian_needs_a_folder(saved, shortlist, tmp_path, home):
    (tmp_path / "file").touch()
    for output, says in [(tmp_path / "file", "no folder"), (home / "cache" / "x", "own files")]:
        assert says in shortlist("export", "--format", "obsidian", "--output", output)[2]
    assert "Name a folder" in shortlist("export", "--format", "obsidian")[2]
