"""How often the hint that little is left is right: python -m benchmarks.stopping DATA [THUMBS]

A reader rates each thumbs set's top five, again and again, until every subject has the hint.
"""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd

from benchmarks.quality import embedded
from benchmarks.sets import TUNED_ON, labelled_sets
from recommender.evaluation import Case
from recommender.ranking.config import BEST, RankingConfig
from recommender.ranking.features import Embeddings
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request
from recommender.ranking.subjects import History

NEXT, FEW = 20, 2  # the hint is right if so many more thumbs would have found no more than so many


def replay(
    case: Case, ranker: Ranker, embeddings: Embeddings, config: RankingConfig
) -> dict[str, float]:
    corpus = ranker.corpus
    relevant = {row for row, grade in case.grades.items() if grade > 0} | set(case.liked)
    rated, hinted_at = case.liked + case.disliked, 0
    while len(rated) < (hinted_at + NEXT if hinted_at else len(corpus)):
        liked, disliked = ([r for r in rated if (r in relevant) == up] for up in (True, False))
        history = History(order=[paper.id for paper in corpus.papers.at(rated)])
        request = Request(case.interest, *map(corpus.papers.at, (liked, disliked)), history=history)
        result = ranker.rank(request, config, embeddings)
        if not hinted_at and all(subject.is_little_left for subject in result.subjects):
            hinted_at = len(rated)
        if not (top := result.top(5).tolist()):
            break
        rated += top
    if not hinted_at:
        return {"hinted": 0}
    found = len(relevant.intersection(rated[:hinted_at])) / len(relevant)
    later = len(relevant.intersection(rated[hinted_at:]))
    return {
        "hinted": 1,
        "right": float(later <= FEW),
        f"likes in the next {NEXT}": later,
        "thumbs": hinted_at,
        "found": found,
        "found four fifths": float(found >= 0.8),
    }


def main(data: Path, config: RankingConfig) -> None:
    records = []
    reviews = (s for s in labelled_sets(data) if s.kind == "thumbs" and s.name != "thumbs-profiles")
    for labelled in reviews:
        corpus, embeddings = embedded(labelled.papers)
        ranker = Ranker(corpus)
        about = {"set": labelled.name, "tuned on": labelled.name in TUNED_ON}
        records += [about | replay(case, ranker, embeddings, config) for case in labelled.cases]
    table = pd.DataFrame(records)
    for grouping in ("set", "tuned on"):
        print(table.groupby(grouping).mean(numeric_only=True).round(2).to_string())
    print(table.mean(numeric_only=True).round(2).to_string())


if __name__ == "__main__":
    main(Path(sys.argv[1]), replace(BEST, dry_run=int(sys.argv[2])) if sys.argv[2:] else BEST)
