"""Subjects' groups, trends and gists: python -m benchmarks.topics DATA [SHEETS]

With SHEETS, it also writes into that folder what a judge reads: each group with some of its papers,
and gists with their abstracts.
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.quality import embedded
from recommender import Paper, read_papers
from recommender.arrays import Ints
from recommender.papers.gists import summary
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Embeddings
from recommender.ranking.naming import terminology
from recommender.ranking.ranker import Ranker
from recommender.ranking.result import Request
from recommender.topics import clusters
from recommender.topics.subtopics import Subtopic, papers_on, subtopics
from recommender.topics.trends import trends

# The first four were in view when the method was made.
SUBJECTS = """sparse autoencoders, diffusion models, protein design, federated learning,
    differential privacy, continual learning, mixture of experts, offline reinforcement learning,
    jailbreak attacks, retrieval-augmented generation, neural operators, conformal prediction,
    quantization, video generation, speech and audio, optimal transport, in-context learning,
    fairness, theorem proving, medical imaging"""
MEDICAL = (
    "ace",
    "antihistamines",
    "antipsychotics",
    "hypoglycemics",
    "incontinence",
    "nsaids",
    "ppi",
)
JUDGED, GISTS, SPLITS = 6, 50, 200


def plain_groups(corpus: Corpus, rows: Ints, count: int) -> list[Subtopic]:
    """The plainest method: k-means on TF-IDF, each cluster under the term that sets it apart."""
    vectors = corpus.tfidf[rows].multiply(corpus.vocabulary.is_content).tocsr()
    found, groups = KMeans(count, n_init=4, random_state=0).fit(vectors), []
    for number, centre in enumerate(found.cluster_centers_ - vectors.mean(axis=0)):
        (name,) = corpus.vocabulary.names(np.array([centre.argmax()]))
        groups.append(Subtopic(name, rows[found.labels_ == number]))
    return groups


def groups(corpus: Corpus, embeddings: Embeddings | None) -> Iterator[dict[str, object]]:
    """Print how far the groups cover each subject, and yield them with some papers at random."""
    ranker, known, chance = Ranker(corpus), terminology(corpus), random.Random(0)
    covered, counts = [], []
    for subject in map(str.strip, SUBJECTS.split(",")):
        result = ranker.rank(Request(subject), embeddings=embeddings)
        rows = papers_on(result, result.subjects, result.text.allowed)
        ours = subtopics(result.text.features, known, rows, subject)
        covered.append(sum(len(group.rows) for group in ours) / len(rows))
        counts.append(len(ours))
        for method, found in (("ours", ours), ("plain", plain_groups(corpus, rows, len(ours)))):
            for group in found:
                some = corpus.papers.at(chance.sample([*group.rows], min(JUDGED, len(group.rows))))
                papers = [f"{paper.title}. {summary(paper)}" for paper in some]
                about = {"method": method, "subject": subject, "size": len(group.rows)}
                yield about | {"name": group.name, "papers": papers}
    print(f"  {min(counts)} to {max(counts)} groups hold {min(covered):.0%} to {max(covered):.0%}")


def false_trends(corpus: Corpus, embeddings: Embeddings | None) -> None:
    """Split one conference at random, where nothing has changed."""
    of_paper = clusters.cluster(clusters.positions(corpus, embeddings and embeddings.vectors[:-1]))
    topics = [Subtopic("", np.flatnonzero(of_paper == n)) for n in range(of_paper.max() + 1)]
    halves = np.random.default_rng(0).random((SPLITS, len(corpus))) < 0.5
    alarms = sum(any(trend.change for trend in trends(topics, now, ~now)) for now in halves)
    print(f"  {alarms} of {SPLITS} random splits show any change")


def gists(papers: Sequence[Paper], name: str) -> Iterator[dict[str, object]]:
    for paper in random.Random(2).sample([p for p in papers if len(p.abstract) > 300], GISTS):
        yield {
            "set": name,
            "title": paper.title,
            "abstract": paper.abstract,
            "gist": summary(paper),
        }


def main(data: Path, sheets: Path | None = None) -> None:
    icml = read_papers(data / "corpora" / "icml2026.jsonl").papers
    corpus, complete = embedded(icml)
    found = {}
    for name, embeddings in (("keywords", None), ("model", complete)):
        print(f"By {name}")
        found[f"groups-by-{name}"] = list(groups(corpus, embeddings))
        false_trends(corpus, embeddings)
    files = (data / "eval" / f"thumbs-{name}" / "papers.jsonl" for name in MEDICAL)
    medical = [paper for file in files for paper in read_papers(file).papers]
    found["gists"] = [*gists(icml, "ICML"), *gists(medical, "medical")]
    for name, items in found.items() if sheets else ():
        (file := Path(sheets or "", f"{name}.json")).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(items, indent=1), "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
