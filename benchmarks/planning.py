"""Topics and picks, against ICML's own topics: python -m benchmarks.planning DATA"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from recommender.ranking.arrays import best
from recommender.ranking.outcome import Outcome
from recommender.ranking.ranker import Ranker
from sklearn.metrics import adjusted_mutual_info_score

from recommender import picking, read_papers
from recommender.library.unstored import ranker_for
from recommender.topics import clusters
from recommender.topics.labels import label_topics

READERS, PICKS, LIKES = 60, 40, 5


def subject(topic: str) -> str:
    return topic.split("->")[1]


def readers(ranker: Ranker) -> list[list[str]]:
    """One topic of 300 papers or more, and two of 40 to 150 whose names say what they are."""
    sizes = Counter(paper.topic for paper in ranker.papers if paper.topic)
    names = Counter(map(subject, sizes))
    named = sorted(topic for topic in sizes if names[subject(topic)] == 1)
    large, small = (
        [t for t in named if sizes[t] >= 300],
        [t for t in named if 40 <= sizes[t] <= 150],
    )
    chance = random.Random(0)
    return [[chance.choice(large), *chance.sample(small, 2)] for _ in range(READERS)]


def topics(ranker: Ranker) -> None:
    found = clusters.cluster(
        clusters.positions(ranker.index, ranker.meaning and ranker.meaning.vectors)
    )
    own = np.array([paper.topic for paper in ranker.papers])
    agreement = adjusted_mutual_info_score(own[own != ""], found[own != ""])
    print(f"  {found.max() + 1} topics: AMI {agreement:.4f}")
    print("  " + "; ".join(label_topics(ranker.papers, ranker.index, found)))


def bare_titles(ranker: Ranker) -> None:
    queries = {subject(paper.topic) for paper in ranker.papers if paper.topic}
    for method in ("best", "bm25", "tfidf"):
        rows = np.concatenate([Outcome(ranker, query, method=method).top(20) for query in queries])
        ratio = ranker.index.title_only[rows].mean() / ranker.index.title_only.mean()
        print(f"  {method}: bare titles have {ratio:.2f} times their share of the top 20")


def served(outcome: Outcome, chosen: list[picking.Pick], wanted: list[str]) -> np.ndarray:
    """How many picks each topic got. A field's picks are split as its liked papers are."""
    got = np.zeros(len(wanted))
    for facet in (outcome.facets[pick.facet] for pick in chosen):
        if facet.interest:
            got[list(map(subject, wanted)).index(facet.interest.text)] += 1
        else:
            for like in facet.likes:
                got[wanted.index(outcome.learned.liked[like].topic)] += 1 / len(facet.likes)
    return got


def picks(ranker: Ranker, *, write: bool, like: bool) -> None:
    chance, results = random.Random(0), []
    for wanted in readers(ranker):
        members = [[p for p in ranker.papers if p.topic == t and p.abstract] for t in wanted]
        liked = [paper for papers in members for paper in chance.sample(papers, LIKES * like)]
        outcome = Outcome(ranker, "\n".join(map(subject, wanted)) * write, liked)
        chosen = picking.pick(outcome, PICKS)
        highest = best(np.where(outcome.listed, outcome.merit, -np.inf), PICKS)
        picked, plain, first = (
            np.array([sum(ranker.papers[row].topic == topic for row in rows) for topic in wanted])
            for rows in ([pick.row for pick in chosen], highest, outcome.top(20))
        )
        least_served = served(outcome, chosen, wanted).min() / PICKS
        results.append(
            {
                "on topic": picked.sum() / PICKS,
                "on topic, plain": plain.sum() / PICKS,
                "weakest interest": least_served,
                "a fifth each": least_served >= 0.199,
                "weakest by filing": picked.min() / PICKS,
                "weakest by filing, plain": plain.min() / PICKS,
                "all three in the top 20": first.all(),
            }
        )
    means = (f"{name} {np.mean([r[name] for r in results]):.3f}" for name in results[0])
    print(f"  text {write}, likes {like}:", " | ".join(means))


def main(data: Path) -> None:
    papers = read_papers(data / "corpora" / "icml2026.jsonl").papers
    for with_meaning in (True, False):
        ranker, notice = ranker_for(papers, [], with_meaning, lambda *_: None)
        print(notice or ("With the model" if with_meaning else "Keywords only"))
        topics(ranker)
        bare_titles(ranker)
        for write, like in ((True, False), (True, True), (False, True)):
            picks(ranker, write=write, like=like)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
