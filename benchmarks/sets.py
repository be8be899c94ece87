"""The labelled sets: those in DATA/eval, and the statements of interest in statements.json."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from recommender.evaluation import METRICS, Case, LabelledSet, load_set

STATEMENTS = json.loads(Path(__file__).with_name("statements.json").read_bytes())
# The learner's settings were chosen on these thumbs sets, and the other five only check them.
TUNED_ON = [f"thumbs-{n}" for n in ("ace", "antihistamines", "hypoglycemics", "nudging", "virus")]


def halves(labelled: LabelledSet) -> list[LabelledSet]:
    """Part a profiles set into the cases that settings were chosen on, and the others."""
    return [replace(labelled, cases=labelled.cases[first::2]) for first in (0, 1)]


def labelled_sets(data: Path) -> Iterator[LabelledSet]:
    for folder in sorted((data / "eval").iterdir()):
        if folder.name.split("-")[0] in METRICS:
            yield load_set(folder)
    icml = load_set(data / "eval" / "subjects-statements").papers
    on_subject = {
        name: {row for row, paper in enumerate(icml) if re.search(pattern, paper.text, re.I)}
        for name, pattern in STATEMENTS["patterns"].items()
    }
    for name, statements in STATEMENTS["sets"].items():
        cases = [
            Case(one["interest"], subjects=[on_subject[subject] for subject in one["subjects"]])
            for one in statements
        ]
        yield LabelledSet(name, icml, cases)
