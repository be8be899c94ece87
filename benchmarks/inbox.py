"""What the inbox lists: python -m benchmarks.inbox DATA [SETTING=VALUE ...]

A week is the 1,000 papers of interest-profiles, for its readers with at most 35 papers of grade 2.
A quiet week lacks all that a reader graded, and a foreign week has aeronautics papers. A later week
follows other papers of ICML 2026. The readers of subjects-held-out check the settings.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.quality import embedded
from benchmarks.sets import labelled_sets
from recommender import Paper
from recommender.evaluation import Case, LabelledSet
from recommender.library.arrivals import EARLIER
from recommender.library.inbox import PER_SUBJECT
from recommender.ranking.config import BEST, TFIDF, RankingConfig
from recommender.ranking.cutoff import worth_a_look
from recommender.ranking.features import Embeddings
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request

WEEK, MOST_WANTED = 1000, 35  # papers
LIKES = 3  # for each subject
PLAIN_TOP = 30

Papers = tuple[Paper, ...]


@lru_cache(8)
def opened(papers: Papers) -> tuple[Ranker, Embeddings]:
    corpus, embeddings = embedded(papers)
    return Ranker(corpus), embeddings


def listings(
    new: Papers, earlier: Papers, requests: dict[str, Request], config: RankingConfig
) -> Iterator[tuple[str, set[Paper]]]:
    ranker, embeddings = opened(new + earlier)
    old = {"old": np.arange(len(new + earlier)) >= len(new)}
    ways = {name: (request, embeddings) for name, request in requests.items()}
    for name, (request, meaning) in (ways | {"text, no model": (requests["text"], None)}).items():
        result = ranker.rank(replace(request, filtered_out=old), config, meaning)
        yield name, {new[row] for own in worth_a_look(result).values() for row in own[:PER_SUBJECT]}
    plain = ranker.rank(replace(requests["text"], filtered_out=old), TFIDF)
    yield f"TF-IDF's top {PLAIN_TOP}", {new[row] for row in plain.top(PLAIN_TOP)}


def measure(
    week: Papers,
    earlier: Papers,
    foreign: Papers,
    wanted: set[Paper],
    related: set[Paper],
    requests: dict[str, Request],
    config: RankingConfig,
) -> Iterator[dict[str, object]]:
    quiet = tuple(paper for paper in week if paper not in related)
    weeks = {
        "usual, first": (week, ()),
        "usual, later": (week, earlier),
        "quiet, first": (quiet, ()),
        "quiet, later": (quiet, earlier),
        "foreign, first": (foreign, ()),
    }
    for kind, (new, before) in weeks.items():
        for given, listed in listings(new, before, requests, config):
            row: dict[str, object] = {"week": kind, "from": given, "listed": len(listed)}
            if there := wanted.intersection(new):
                row["recall"] = len(listed & there) / len(there)
                row["precision"] = len(listed & related) / max(1, len(listed))
            yield row


def of_profiles(
    profiles: LabelledSet, icml: Papers, foreign: Papers, config: RankingConfig
) -> Iterator[dict[str, object]]:
    week, titles = tuple(profiles.papers), {paper.title for paper in profiles.papers}
    earlier = tuple(paper for paper in icml if paper.title not in titles)[:EARLIER]
    for case in profiles.cases:
        wanted = {week[row] for row, grade in case.grades.items() if grade == 2}
        related = {week[row] for row, grade in case.grades.items() if grade}
        if len(wanted) <= MOST_WANTED:
            requests = {"text": Request(case.interest)}
            yield from measure(week, earlier, foreign, wanted, related, requests, config)


def of_statement(
    case: Case, papers: list[Paper], icml: Papers, foreign: Papers, config: RankingConfig
) -> Iterator[dict[str, object]]:
    week, earlier, others = icml[:WEEK], icml[WEEK:][:EARLIER], icml[WEEK + EARLIER :]
    subjects = [{papers[row] for row in rows} for rows in case.subjects]
    wanted = set().union(*subjects)
    liked = [paper for own in subjects for paper in [p for p in others if p in own][:LIKES]]
    requests = {
        "text": Request(case.interest),
        "likes": Request(liked=liked),
        "text and likes": Request(case.interest, liked),
    }
    return measure(week, earlier, foreign, wanted, wanted, requests, config)


def main(data: Path, config: RankingConfig) -> None:
    sets = {labelled.name: labelled for labelled in labelled_sets(data)}
    held_out, cranfield = sets["subjects-held-out"], sets["interest-cranfield"].papers
    order = np.random.default_rng(0).permutation(len(held_out.papers))
    icml = tuple(held_out.papers[row] for row in order)
    foreign = tuple(replace(paper, id=f"foreign {paper.id}") for paper in cranfield[:WEEK])
    profiles = sets["interest-profiles"]
    profiles = replace(profiles, papers=[replace(p, id=f"new {p.id}") for p in profiles.papers])
    measured = {
        profiles.name: of_profiles(profiles, icml, foreign, config),
        held_out.name: (
            row
            for case in held_out.cases
            for row in of_statement(case, held_out.papers, icml, foreign, config)
        ),
    }
    for name, rows in measured.items():
        table = pd.DataFrame(rows).groupby(["from", "week"]).mean()
        print(name, table.round(2).to_string(na_rep=""), sep="\n", flush=True)


if __name__ == "__main__":
    changes = {name: float(value) for name, value in (a.split("=") for a in sys.argv[2:])}
    main(Path(sys.argv[1]), replace(BEST, **changes))
