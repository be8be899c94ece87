"""What the inbox calls worth a look: python -m benchmarks.inbox DATA [SETTING=VALUE ...]

Weeks are drawn at random from ICML 2026, and patterns say which papers are on a reader's subjects.
A quiet week has none of those. A foreign week has aeronautics papers, and no earlier ones.
The settings were chosen on subjects-statements and subjects-varied.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.quality import embedded
from benchmarks.sets import labelled_sets
from recommender import Paper
from recommender.evaluation import Case, LabelledSet
from recommender.library.inbox import PER_SUBJECT
from recommender.ranking.config import BEST, RankingConfig
from recommender.ranking.cutoff import worth_a_look
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request

NEW, EARLIER, LIKES = 500, 3000, 3  # papers; likes for each subject

Week = tuple[str, list[Paper], list[Paper]]  # its kind, and the new and the earlier papers


def weeks(papers: list[Paper], wanted: set[int], foreign: list[Paper], seed: int) -> Iterator[Week]:
    order = np.random.default_rng(seed).permutation(len(papers)).tolist()
    earlier = [papers[row] for row in order[:EARLIER]]
    usual = [papers[row] for row in order[EARLIER:][:NEW]]
    quiet = [papers[row] for row in order[EARLIER:] if row not in wanted][:NEW]
    yield from [("usual", usual, earlier), ("usual, the first", usual, [])]
    yield from [("quiet", quiet, earlier), ("quiet, the first", quiet, [])]
    yield "foreign", foreign[:NEW], []


def measure(
    labelled: LabelledSet, case: Case, foreign: list[Paper], seed: int, config: RankingConfig
) -> Iterator[dict[str, object]]:
    papers, wanted = labelled.papers, set().union(*case.subjects)
    chance = np.random.default_rng(seed)
    liked = [papers[r] for own in case.subjects for r in chance.choice(sorted(own), LIKES, False)]
    relevant = {papers[row] for row in wanted} - set(liked)
    for kind, new, earlier in weeks(papers, wanted, foreign, seed):
        corpus, complete = embedded([p for p in (*new, *earlier) if p not in liked])
        ranker = Ranker(corpus)
        is_new = np.arange(len(corpus)) < len(set(new) - set(liked))
        requests = {"text": Request(case.interest), "likes": Request(liked=liked)}
        requests["both"] = Request(case.interest, liked)
        for given, request in requests.items():
            for method, embeddings in (("best", complete), ("keywords", None)):
                result = ranker.rank(
                    replace(request, filtered_out={"old": ~is_new}), config, embeddings
                )
                lists = {
                    "worth a look": [
                        row for own in worth_a_look(result).values() for row in own[:PER_SUBJECT]
                    ],
                    "top 10": [row for row in result.top(10) if result.matches[row]],
                }
                for rule, rows in lists.items():
                    right = len(relevant.intersection(corpus.papers.at(rows)))
                    about = {"week": kind, "from": given, "method": method, "rule": rule}
                    there = len(relevant.intersection(new))
                    yield about | {"listed": len(rows), "right": right, "there": there}


def main(data: Path, config: RankingConfig) -> None:
    sets = {labelled.name: labelled for labelled in labelled_sets(data)}
    foreign = [replace(p, id=f"foreign {p.id}") for p in sets["interest-cranfield"].papers]
    for name, labelled in sets.items():
        if name in ("subjects-statements", "subjects-held-out"):
            rows = (
                row
                for seed, case in enumerate(labelled.cases)
                for row in measure(labelled, case, foreign, seed, config)
            )
            table = pd.DataFrame(rows).groupby(["from", "method", "week", "rule"]).mean()
            print(name, table.unstack("rule").round(1).to_string(), sep="\n", flush=True)


if __name__ == "__main__":
    changes = {name: float(value) for name, value in (a.split("=") for a in sys.argv[2:])}
    main(Path(sys.argv[1]), replace(BEST, **changes))
