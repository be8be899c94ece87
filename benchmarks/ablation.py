"""What each tuned number is worth: python -m benchmarks.ablation DATA [NAME=VALUE,... ...]

Ranks the labelled sets once as configured, and once for each change. Without changes given, it
repeats the experiments in ranking/config.py.
"""

import sys
from ast import literal_eval
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.sets import TUNED_ON, halves, labelled_sets
from recommender import evaluation
from recommender.library import Waiting
from recommender.library.unstored import Unstored
from recommender.ranking.config import BEST, WEIGHTING, Weighting
from recommender.ranking.corpus import Corpus
from recommender.ranking.ranker import Ranker
from recommender.text.vocabulary import tokenize

CHANGES = """
    k1=2.0 b=0.4 title_weight=1 phrase_weight=1 same_papers=1 self_contained=99 unrelated_meaning=0
    background_weight=1 least_weight=0.6 mentioned_weight=1
    asked_weight=1 same_best_papers=1 topical_emphasis=0
    context_share=0 weak_context_share=0 phrase_share=0 siblings_share=0 meaning_share=0.0001
    pseudo_relevance_share=0 feedback_papers=10 expansion_terms=30
    text_weight=0.05 meaning_weight=0.45
    centring=1 neighbours=0 neighbour_weight=1 dislikes_weight=0.4 near_misses=1 doubted_from=1
    doubted_text_weight=0 doubted_meaning_weight=0 pseudo_likes=0 pseudo_likes_worth=2
    like_target=1 ridge=4
    corrected_meaning_weight=0 screening_closeness=0.9 head_start=0 unshared_places=0
"""


def measure(labelled: evaluation.LabelledSet, source: Unstored, change: dict[str, Any]) -> float:
    change = dict(change)
    weighting = {f.name: change.pop(f.name) for f in fields(Weighting) if f.name in change}
    corpus, config = source.opened.corpus, replace(BEST, **change)
    if weighting:
        corpus = Corpus.build(
            corpus.papers, tokenize(corpus.papers), replace(WEIGHTING, **weighting)
        )
    embeddings = source.opened.embedder.complete(corpus.papers)
    ranked = partial(Ranker(corpus).rank, config=config, embeddings=embeddings)
    return evaluation.evaluate(labelled, evaluation.shortlist_scorer(labelled.papers, ranked)).value


def main(data: Path, changes: list[str]) -> None:
    sets = [
        halves(s)[0] if s.name.endswith("-profiles") else s
        for s in labelled_sets(data)
        if s.kind != "thumbs" or s.name in (*TUNED_ON, "thumbs-profiles")
    ]
    sources = [Unstored(labelled.papers) for labelled in sets]
    for source in sources:
        source.opened.prepare_meaning(Waiting(for_all=True))
    print(
        "change", *(s.name for s in sets if s.name not in TUNED_ON), "thumbs, tuned on", sep=" | "
    )
    for text in ["", *(changes or CHANGES.split())]:
        pairs = (pair.split("=") for pair in text.split(",") if pair)
        change = {name: literal_eval(value) for name, value in pairs}
        values = {
            s.name: measure(s, source, change) for s, source in zip(sets, sources, strict=True)
        }
        thumbs = [values.pop(s.name) for s in sets if s.name in TUNED_ON]
        cells = (f"{value:.4f}" for value in (*values.values(), np.mean(thumbs)))
        print(text or "none", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
