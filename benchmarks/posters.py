"""The schedule's suggestions: python -m benchmarks.posters DATA

Each set's papers are dealt into eight sessions, which are filled up to eight. The plain way takes
the best matches. With thumbs, the reader has first rated their top ten by the labels.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.quality import embedded
from benchmarks.sets import labelled_sets
from recommender.evaluation import LabelledSet
from recommender.ranking.config import BEST
from recommender.ranking.cutoff import worth_a_visit
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request, Result

SESSIONS, VISITS, THUMBS = 8, 8, 10


def suggested(result: Result) -> Iterator[tuple[str, set[int]]]:
    plain = [row for row in result.top().tolist() if result.matches[row]]
    for way, rows in {"Shortlist": worth_a_visit(result), "best matches": plain}.items():
        sessions = ([row for row in rows if row % SESSIONS == n] for n in range(SESSIONS))
        yield way, {row for own in sessions for row in own[:VISITS]}


def measure(labelled: LabelledSet) -> Iterator[dict[str, object]]:
    corpus, embeddings = embedded(labelled.papers)
    ranker = Ranker(corpus)
    for case in labelled.cases:
        grades = case.grades or dict.fromkeys(set().union(*case.subjects), 2)
        by_text = ranker.rank(Request(case.interest), BEST, embeddings)
        rated = by_text.top(THUMBS).tolist()
        liked = [labelled.papers[row] for row in rated if grades.get(row)]
        disliked = [labelled.papers[row] for row in rated if not grades.get(row)]
        results = {
            "text": by_text,
            "text, no model": ranker.rank(Request(case.interest), BEST),
            "text and thumbs": ranker.rank(
                Request(case.interest, liked, disliked), BEST, embeddings
            ),
            "thumbs": ranker.rank(Request("", liked, disliked), BEST, embeddings),
        }
        for given, result in results.items():
            for way, rows in suggested(result):
                found = pd.Series([grades.get(row, 0) for row in rows], dtype=float)
                shares = {"squarely on": (found == 2).mean(), "related": (found > 0).mean()}
                yield {"from": given, "way": way, "suggested": len(rows), "none": not rows} | shares


if __name__ == "__main__":
    for labelled in labelled_sets(Path(sys.argv[1])):
        if labelled.name in ("interest-profiles", "subjects-held-out"):
            table = pd.DataFrame(measure(labelled)).groupby(["from", "way"]).mean()
            print(labelled.name, table.round(2).to_string(), sep="\n", flush=True)
