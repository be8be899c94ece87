"""Uses what the user docs of commit cc1168a show, and notes what a program could rely on.

version-2-replay.json is what it noted with that commit. It leaves out the breaks in CHANGELOG.md.
It imports nothing private, so that it runs on any release: `python -P tests/released/replay.py`,
with that release's folder on PYTHONPATH.
"""

import contextlib
import csv
import io
import json
import os
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from recommender import Paper, Recommender, ShortlistError, Slot, read_papers
from recommender.cli import main
from tests.mock_site import MockSite, Reply, arxiv_feed, conference_records

SEED = Path(__file__).parents[2] / "seeds" / "icml-2026-list-1.txt"
TEXTS = {
    "Sparrows in Winter": "Sparrows flock in winter, and sparrows share one nest.",
    "Finches by Their Song": "We tell finches apart by song, plumage and beak.",
    "Keels for Racing Boats": "A deep keel steadies boats in a regatta.",
    "Harbours and Tides": "Tides silt harbours up, unless they are dredged.",
    "Sourdough at Altitude": "Yeast rises faster on mountains, so the crumb opens.",
    "Rye Without Kneading": "Gluten matters little in rye loaves from a hot oven.",
}
PAPERS = [Paper(f"p-{n}", title, text) for n, (title, text) in enumerate(TEXTS.items())]
# Of JSON output. Other keys were not promised.
KEYS = {
    "id",
    "title",
    "abstract",
    "score",
    "subject",
    "gist",
    "authors",
    "year",
    "venue",
    "url",
    "poster",
    "status",
    "my_note",
    "my_rating",
    "tags",
    "set",
    "metric",
    "value",
}

# Each prints one JSON array, or else the text after the bar, or writes it to the file "out…".
COMMANDS = """
--version | Shortlist 1.
rank papers.jsonl --interest sparrows --top 1 --format json
rank - --interest keel --top 1 --method bm25 --no-model --wait --format json
rank papers.jsonl --interest xqzzv --method tfidf --format json
rank papers.jsonl --like liked.bib --dislike disliked.bib --top 1 --format json
rank papers.jsonl --interest sparrows | Sparrows in Winter
rank papers.jsonl --interest sparrows --format csv | Sparrows in Winter
rank papers.jsonl --interest sparrows --format markdown | Sparrows in Winter
rank papers.jsonl --interest sparrows --format bibtex | Sparrows in Winter
rank papers.jsonl --interest sparrows --format ris | TI  - Sparrows in Winter
rank missing.jsonl --interest sparrows |
pick 2 papers.jsonl --interest sparrows --interest rye --long-shots 0 --format json
add odd.csv --title-column Heading --abstract-column Blurb --to Odd | 1 read, 1 new, 0 merged
add odd.csv --column title=Heading --column abstract=Blurb --encoding utf-8 --to Odd | 0 new
add repeats.csv |
add repeats.csv --repeated-titles | 12 read
rename repeats Repeats | is now
add arxiv:cs.LG --since 2026-07-01 --until 2026-07-01 | 1 read, 1 new
digest --interest moss --top 5 --no-model --format html | Moss on Roofs
add icml-2026 | 6 read, 6 new, 0 merged, 0 title-only, 0 skipped as headings, 0 failed.
add liked.bib --like --profile "My interests" | 1 read
rate 2607.00001 down --profile "My interests" |
rate 2607.00001 clear |
rate 103 up |
rate nothing up |
search keel --top 1 --no-model --format json
search Tides and Harbours | Harbours and Tides
save 10.1000/a 104 --tag club --note "Read section 3" --status reading | Saved: Sourdough
save 104 --untag club --status done | Changed: Sourdough
export --tag club --format ids | p
export --status done --search yeast --sort title --format table | Sourdough at Altitude
export --collection "ICML 2026" --no-notes --format json
export --tag club --notes --output out.html | Read section 3
export --format obsidian --output vault |
save 10.1000/a 104 --remove | Removed: Sourdough
follow Mara Quell | Following Mara Quell
follow | Mara Quell
unfollow Mara Quell | No longer following
abstracts --collection Odd |
rank --collection Odd --profile "My interests" --interest lichen --top 1 --format json
pick 1 --interest sparrows --save --method best --no-model --format json
export --format json --profile "My interests"
export --format bibtex | Sparrows in Winter
export --format ris | TI  - Sparrows in Winter
export --format csv | Sparrows in Winter
export --output out.md | Sparrows in Winter
schedule --time-zone Asia/Seoul --visits 0 --no-model --format table | #1100  Sparrows in Winter
schedule --interest rye --collection "ICML 2026" --output out.ics | DTSTART:20260707T050000Z
schedule --format html | Poster Session 1
refresh --collection "ICML 2026" | 6 read, 0 new
digest --interest rye --collection "ICML 2026" --output out-digest.md | Rye Without Kneading
backup out.json --profile "My interests" | "Sparrows in Winter"
restore out.json | My interests (2)
export --format json
evaluate interest-toy --method bm25 --no-model --format json
evaluate interest-toy --no-interest | interest-toy
"""


def replay(folder, site):
    """In an empty folder, with a mock site for the conference and arXiv."""
    with contextlib.chdir(folder):
        _prepare(site)
        commands = {}
        for number, line in enumerate(COMMANDS.strip().splitlines()):
            commands[f"{number}: {line}"] = _run(line)
        return {"api": _api(), "commands": commands}


def _prepare(site):
    site.serve_conference(conference_records(PAPERS))
    site.routes["/api/query"] = Reply(arxiv_feed([("2607.00001", "Moss on Roofs", "Moss grows.")]))
    records = "\n".join(json.dumps(paper.to_dict()) for paper in PAPERS)
    Path("interest-toy").mkdir()
    files = {
        "papers.jsonl": records,
        "interest-toy/papers.jsonl": records,
        "interest-toy/cases.jsonl": '{"interest": "sparrows", "labels": {"p-0": 1}}',
        "liked.bib": "@article{a, title={Regatta Boats with a Keel}, doi={10.1000/a}}",
        "disliked.bib": "@article{b, title={Yeast and the Open Crumb}}",
        "repeats.csv": "Title,Abstract\n" + "".join(f"Birds,On bird {n}.\n" for n in range(12)),
        "odd.csv": "Heading,Blurb\nLichen on Walls,Lichen likes lime.\n",
    }
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def _run(line):
    command, bar, expected = line.partition(" |")
    (arguments,) = csv.reader([command], delimiter=" ")
    given = io.TextIOWrapper(io.BytesIO(Path("papers.jsonl").read_bytes()))
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    status = None
    with patch.multiple(sys, argv=["shortlist", *arguments], stdin=given, stdout=output):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    printed = output.buffer.getvalue().decode()
    if not bar:
        return {"status": status, "items": list(map(_item, json.loads(printed)))}
    written = (Path(name).read_text("utf-8") for name in arguments if name.startswith("out"))
    return {"status": status, "says it": expected.strip() in printed + "".join(written)}


def _item(record):
    """Scores and reasons may improve, so of most keys only the type is noted."""
    types = {key: type(value).__name__ for key, value in record.items() if key in KEYS}
    # A conference's ids are made from all that was read of its list, which may improve too.
    exact = ["title", "set", "value", *([] if record.get("poster") else ["id"])]
    return types | {key: record[key] for key in exact if key in record}


def _api():
    seed, odd = read_papers(SEED), read_papers("odd.csv")
    chosen = read_papers("odd.csv", columns={"title": "Heading"})
    mine = Paper(id="mine", title="Racing", abstract="A keel for a regatta.")
    engine = Recommender(PAPERS)
    ranking = engine.rank(interest="keel", liked=[mine], disliked=[], method="best", limit=3)
    two, repeats = (
        engine.rank("sparrows\nrye", limit=2),
        read_papers("repeats.csv", encoding="utf-8"),
    )
    best, why = ranking[0], ranking[0].explanation
    parts = "terms", "meaning", "balance", "no_match", "meaning_share", "sentence", "resembles"
    return {
        "seed": [len(seed.papers), seed.problems, seed.warnings],
        "seed ids": [paper.id for paper in seed.papers],
        "unclear": [odd.papers, odd.headers, odd.problems[0].line],
        "chosen": [paper.title for paper in chosen.papers],
        "ranking": [isinstance(ranking, list), len(ranking), ranking.message, best.paper.id],
        "adds up": round(sum(part.value for part in why.parts) - best.score, 4) == 0,
        "subjects": [[s.name for s in two.subjects], two[0].explanation.subject, why.subject],
        "interest": [two[0].explanation.interest, why.interest],
        "frame": [list(two.to_frame()), two.to_frame().index.name, list(two.to_frame().index)],
        "printed": str(two).splitlines()[0],
        "doubt": [bool(repeats.doubt), len(repeats.warnings), repeats.headers, bool(seed.doubt)],
        "name": Paper("a", authors=("Mara van Quell Jr.",))
        .parts_of("Mara van Quell Jr.")
        ._asdict(),
        "slots": [slot.board for slot in Paper("a", poster=Slot(board="7")).posters + mine.orals],
        "explanation": {name: type(getattr(why, name)).__name__ for name in parts},
        "one line": len(str(why).splitlines()),
        "all but the rated": len(engine.rank("keel", PAPERS[:1], PAPERS[1:2], "tfidf", None)),
        "empty": [list(engine.rank("xqzzv")), bool(engine.rank("xqzzv").message)],
        "repeated id": _raises(ValueError, Recommender, [mine, mine]),
        "no model": _raises(ShortlistError, Recommender, PAPERS, True),
        "no file": _raises(OSError, read_papers, "missing.bib"),
    }


def _raises(kind, function, *arguments):
    with contextlib.suppress(kind):
        function(*arguments)
        return False
    return True


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, MockSite() as mock:
        urls = {f"SHORTLIST_{service}_URL": mock.url for service in ("ARXIV", "CONFERENCE")}
        os.environ |= urls | {"SHORTLIST_HOME": f"{name}/home", "SHORTLIST_MODEL": "off"}
        print(json.dumps(replay(name, mock), indent=1, ensure_ascii=False))
