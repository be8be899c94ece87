"""Topics and picks, against ICML's own topics: python -m benchmarks.planning DATA"""

import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from benchmarks.quality import embedded
from recommender import read_papers
from recommender.arrays import best_among
from recommender.planning.picks import Pick, pick
from recommender.ranking.config import BEST, PRESETS
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request
from recommender.topics import clusters
from recommender.topics.clusters import label_topics

READERS, PICKS, LIKES = 60, 40, 5


def subject(topic: str) -> str:
    return topic.split("->")[1]


def readers(corpus: Corpus) -> list[list[str]]:
    """One topic of 300 papers or more, and two of 40 to 150 whose names say what they are."""
    sizes = Counter(paper.topic for paper in corpus.papers if paper.topic)
    names = Counter(map(subject, sizes))
    named = sorted(topic for topic in sizes if names[subject(topic)] == 1)
    large, small = (
        [t for t in named if sizes[t] >= 300],
        [t for t in named if 40 <= sizes[t] <= 150],
    )
    chance = random.Random(0)
    return [[chance.choice(large), *chance.sample(small, 2)] for _ in range(READERS)]


def topics(corpus: Corpus, embeddings: Embeddings | None) -> None:
    found = clusters.cluster(clusters.positions(corpus, embeddings and embeddings.vectors[:-1]))
    own = np.array([paper.topic for paper in corpus.papers])
    agreement = adjusted_mutual_info_score(own[own != ""], found[own != ""])
    print(f"  {found.max() + 1} topics: AMI {agreement:.4f}")
    print("  " + "; ".join(label_topics(corpus, found)))


def bare_titles(corpus: Corpus, embeddings: Embeddings | None) -> None:
    ranker = Ranker(corpus)
    queries = {subject(paper.topic) for paper in corpus.papers if paper.topic}
    for method, config in PRESETS.items():
        used = embeddings if config.meaning_share else None
        rows = np.concatenate([ranker.rank(Request(q), config, used).top(20) for q in queries])
        ratio = corpus.is_bare[rows].mean() / corpus.is_bare.mean()
        print(f"  {method}: bare titles have {ratio:.2f} times their share of the top 20")


def served(chosen: list[Pick], wanted: list[str]) -> np.ndarray:
    """How many picks each topic got. Those for a group of likes are split as its papers are."""
    got = np.zeros(len(wanted))
    for owner in (one.subject for one in chosen):
        if owner.interest:
            written = owner.interest.facet.written  # a topic's name may give several subjects
            got[next(n for n, topic in enumerate(wanted) if written in subject(topic))] += 1
        else:
            for like in owner.liked:
                got[wanted.index(like.paper.topic)] += 1 / len(owner.liked)
    return got


def picks(corpus: Corpus, embeddings: Embeddings | None, *, write: bool, like: bool) -> None:
    chance, ranker, results = random.Random(0), Ranker(corpus), []
    for wanted in readers(corpus):
        members = [[p for p in corpus.papers if p.topic == t and p.abstract] for t in wanted]
        liked = [
            paper for papers in members for paper in chance.sample(papers, LIKES if like else 0)
        ]
        text = "\n".join(map(subject, wanted)) if write else ""
        result = ranker.rank(Request(text, liked), BEST, embeddings)
        chosen = pick(result, PICKS)
        highest = best_among(
            result.relevance + result.no_match * ~result.matches, result.listed, PICKS
        )
        picked, plain, first = (
            np.array([sum(corpus.papers[row].topic == topic for row in rows) for topic in wanted])
            for rows in ([one.row for one in chosen], highest, result.top(20))
        )
        least_served = served(chosen, wanted).min() / PICKS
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
    corpus, complete = embedded(read_papers(data / "corpora" / "icml2026.jsonl").papers)
    for embeddings in (complete, None):
        print("With the model" if embeddings else "Keywords only")
        topics(corpus, embeddings)
        bare_titles(corpus, embeddings)
        for write, like in ((True, False), (True, True), (False, True)):
            picks(corpus, embeddings, write=write, like=like)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
