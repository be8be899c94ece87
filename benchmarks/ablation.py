"""What each tuned number is worth: python -m benchmarks.ablation DATA [NAME=VALUE,... ...]

Ranks the labelled sets once as configured, and once for each change. Without changes given, it
repeats the experiments in ranking/config.py.
"""

import sys
from ast import literal_eval
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.sets import TUNED_ON, labelled_sets
from recommender import evaluation
from recommender.library import Waiting
from recommender.library.meaning import first_to_embed, of_some
from recommender.library.unstored import Unstored
from recommender.ranking.config import BEST, WEIGHTING, Weighting
from recommender.ranking.corpus import Corpus
from recommender.ranking.pipeline import Request, Result, rank
from recommender.text.counting import tokenize

CHANGES = """
    k1=2.0 b=0.4 title_weight=1 phrase_weight=1 partly_embedded=True least_evidence=0.01
    least_evidence=0.04 any_context=0 asked_for=0 same_papers=1 phrase_share=0 siblings_share=0
    meaning_share=0.0001 pseudo_relevance_share=0 leaders=10 expansion_terms=30 text_weight=0.05
    meaning_weight=0.2 centring=0 centring=1 neighbours=0 neighbour_weight=1 dislikes_weight=0.4
    near_misses=1 doubted_from=1 doubted_text_weight=0 doubted_meaning_weight=0 guesses=0
    guesses_worth=2 sifting_closeness=0.9 head_start=0
"""


def measure(labelled: evaluation.LabelledSet, source: Unstored, change: dict[str, Any]) -> float:
    change = dict(change)
    is_partial = change.pop("partly_embedded", False)
    weighting = {f.name: change.pop(f.name) for f in fields(Weighting) if f.name in change}
    corpus, config = source.corpus, replace(BEST, **change)
    if weighting:
        corpus = Corpus.build(
            corpus.papers, tokenize(corpus.papers), replace(WEIGHTING, **weighting)
        )
    store, embeddings = source.embedder.store, source.embedder.complete(corpus.papers)
    assert store, source.embedder.fault

    def ranked(request: Request) -> Result:
        if not is_partial:
            return rank(corpus, request, config, embeddings)
        rows = tuple(first_to_embed(rank(corpus, request, config)).tolist())
        return rank(corpus, request, config, of_some(store, corpus.papers, rows, config))

    return evaluation.evaluate(labelled, evaluation.shortlist_scorer(labelled.papers, ranked)).value


def main(data: Path, changes: list[str]) -> None:
    sets = [s for s in labelled_sets(data) if s.kind != "thumbs" or s.name in TUNED_ON]
    sources = [Unstored(labelled.papers) for labelled in sets]
    for source in sources:
        source.embedder.prepare(source.corpus, Waiting(for_all=True))
    print("change", *(s.name for s in sets if s.kind != "thumbs"), "thumbs, tuned on", sep=" | ")
    for text in ["", *(changes or CHANGES.split())]:
        pairs = (pair.split("=") for pair in text.split(",") if pair)
        change = {name: literal_eval(value) for name, value in pairs}
        values = {
            s.name: measure(s, source, change) for s, source in zip(sets, sources, strict=True)
        }
        thumbs = [values.pop(s.name) for s in sets if s.kind == "thumbs"]
        cells = (f"{value:.4f}" for value in (*values.values(), np.mean(thumbs)))
        print(text or "none", *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
