"""Ranking quality of Shortlist and its peers: python -m benchmarks.quality DATA"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import peers
from recommender import evaluation
from recommender.library.unstored import ranker_for

# Each peer, with the kinds of set that it has the input for.
PEERS = {
    "rank-bm25": (peers.rank_bm25, ["interest"]),
    "bm25s": (peers.bm25s_with_stems, ["interest", "likes", "pairs"]),
    "arxiv-sanity": (peers.arxiv_sanity, ["likes", "pairs", "thumbs"]),
    "ASReview": (peers.asreview, ["thumbs"]),
}


def measure(labelled: evaluation.LabelledSet) -> dict[str, evaluation.Figure]:
    figures = {}
    for name, with_meaning in (("Shortlist", True), ("keywords only", False)):
        ranker, notice = ranker_for(labelled.papers, [], with_meaning, lambda *_: None)
        if notice:
            sys.exit(notice)
        scorer = evaluation.shortlist_scorer(ranker)
        figures[name] = evaluation.evaluate(labelled, scorer)
        if labelled.kind == "thumbs":
            figures[f"{name}, no text"] = evaluation.evaluate(
                evaluation.without_interests(labelled), scorer
            )
    for name, (build, kinds) in PEERS.items():
        if labelled.kind in kinds:
            figures[name] = evaluation.evaluate(labelled, build(labelled.papers))
    return figures


def main(data: Path) -> None:
    thumbs = []
    for folder in sorted(path for path in (data / "eval").iterdir() if path.is_dir()):
        figures = measure(labelled := evaluation.load_set(folder))
        cells = (f"{n} {f.value:.4f} ±{f.standard_error:.3f}" for n, f in figures.items())
        print(folder.name, *cells, sep=" | ", flush=True)
        thumbs += [figures] * (labelled.kind == "thumbs")
    means = (f"{name} {np.mean([f[name].value for f in thumbs]):.4f}" for name in thumbs[0])
    print("thumbs, mean", *means, sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
