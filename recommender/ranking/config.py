"""Every tuned number of the ranking, with what it is worth.

`python -m benchmarks.ablation DATA` repeats the experiments, and docs/figures.md has the results.
"""

from dataclasses import dataclass, replace
from typing import Literal

Method = Literal["best", "bm25", "tfidf"]


@dataclass(frozen=True)
class Weighting:
    """From term counts to weights. A corpus is weighted once, for all presets."""

    k1: float = 1.2
    b: float = 0.75
    title_weight: int = 3
    phrase_weight: float = 0.75
    bare_title_length: float = 0.33
    bare_title_norm: float = 0.8


@dataclass(frozen=True)
class RankingConfig:
    # Retrieve
    scored_whole: int = 20_000
    candidates: int = 2000
    background: int = 500
    search_terms: int = 100
    embedded_first: int = 200
    embedded_background: int = 64
    likes_sampled: int = 64

    # Score by interest text
    keywords: Literal["bm25", "tfidf"] = "bm25"
    phrase_share: float = 0.5
    meaning_share: float = 0.6
    pseudo_relevance_share: float = 0.45
    leaders: int = 5
    expansion_terms: int = 100
    close_in_meaning: float = 0.3
    on_subject: float = 0.3

    # Score by ratings
    like_target: float = 12.0
    kernel_meaning_share: float = 0.25
    centring: float = 0.3
    neighbours: int = 3
    neighbour_weight: float = 0.5
    like_ridge: float = 0.5
    dislike_ridge: float = 1.0
    least_push: float = 1.5

    # Diversify
    balanced_places: int = 40
    guaranteed: float = 0.75
    head_start: int = 10
    same_subject: float = 0.01
    twin: float = 0.3


WEIGHTING = Weighting()
BEST = RankingConfig()
BM25 = replace(BEST, meaning_share=0, pseudo_relevance_share=0)
TFIDF = replace(BM25, keywords="tfidf")
PRESETS: dict[Method, RankingConfig] = {"best": BEST, "bm25": BM25, "tfidf": TFIDF}
