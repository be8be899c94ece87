"""Every tuned number of the ranking, with the experiment behind it.

"At 0: thumbs −0.043" is what another value costs on the labelled sets of docs/figures.md. "Text" is
the mean of the three interest sets, "thumbs" that of the five sets tuned on, "statements" that of
the three English subjects sets, and a lower "pairs" is a higher loss. To repeat them all, run
`python -m benchmarks.ablation DATA`.
"""

from dataclasses import dataclass, replace
from typing import Literal

Method = Literal["best", "bm25", "tfidf"]


@dataclass(frozen=True)
class Weighting:
    """From term counts to weights. A corpus is weighted once, for all presets."""

    k1: float = 1.2  # BM25's usual value. At 2: text −0.007
    b: float = 0.75  # BM25's usual value. At 0.4: text −0.001
    title_weight: int = 3  # At 1: text −0.004
    phrase_weight: float = 0.75  # in TF-IDF. At 1: no loss on the sets, but worse topics
    # The least length of a paper without an abstract, over the average. At 0, such papers have 1.5
    # (BM25) and 4.3 (TF-IDF) times their share of the top 20 on ICML 2026.
    bare_title_length: float = 0.33
    bare_title_norm: float = 0.8


@dataclass(frozen=True)
class RankingConfig:
    # Retrieve. These are budgets of time: a thumb costs 0.6 ms for each 1,000 papers scored.
    scored_whole: int = 20_000
    candidates: int = 2000
    background: int = 500
    search_terms: int = 100
    likes_sampled: int = 64
    # Five seconds of embedding. Against all papers: text −0.007, likes −0.011, pairs −0.030
    embedded_first: int = 200
    embedded_background: int = 64

    # Find the subjects in prose: a clause's evidence is its topicality times its context.
    least_evidence: float = 0.02  # At 0.01: statements −0.049. At 0.04: −0.002
    # Added to the share of a sentence's phrases that papers use. At 0: statements −0.001, and a
    # subject of one word needs a phrase beside it.
    any_context: float = 0.2
    asked_for: float = 0.5  # added after "I work on" and the like. At 0: statements −0.008
    same_papers: float = 0.5  # the overlap that makes two phrases one. At 1: statements −0.009

    # Score by interest text
    keywords: Literal["bm25", "tfidf"] = "bm25"
    phrase_share: float = 0.5  # At 0: no loss, but "KV cache" is no longer given as a reason
    siblings_share: float = 0.6  # At 0: no loss, but a vague item of a list finds vague papers
    meaning_share: float = 0.6  # At 0: text −0.036
    pseudo_relevance_share: float = 0.45  # At 0: text −0.013
    leaders: int = 5  # papers that count as relevant. At 10: text −0.003
    expansion_terms: int = 100  # At 30: SciFact −0.006, CISI +0.007
    # These three decide which papers are said to match, and hardly move the order.
    close_in_meaning: float = 0.3  # a cosine
    same_in_meaning: float = 0.45  # below it, a subject whose words no paper has gets no share
    on_subject: float = 0.3  # of the best papers' score

    # Refine a subject by likes. The weights are beside that of a TF-IDF cosine.
    text_weight: float = 0.2  # At 0.05: subjects-statements after 30 thumbs −0.050
    meaning_weight: float = 0.45  # At 0.2: likes −0.007, pairs −0.008
    centring: float = 0.3  # of the embeddings. At 0: likes −0.004. At 1: pairs −0.039
    neighbours: int = 4  # At 0: likes −0.010, pairs −0.012
    neighbour_weight: float = 0.5  # At 1: likes −0.001

    # And by dislikes
    dislikes_weight: float = 0.8  # of very many. At 0.4: thumbs −0.015
    near_misses: float = 10  # so many have half that weight. At 1: thumbs −0.040
    doubted_from: float = 0.25  # dislikes for each like. At 1: thumbs −0.023
    doubted_text_weight: float = 0.1  # At 0: thumbs −0.010
    doubted_meaning_weight: float = 0.2  # At 0: thumbs −0.015
    guesses: int = 70  # At 0: thumbs −0.043
    guesses_worth: float = 7  # likes, all together. At 2: thumbs −0.017

    # Group the likes that are on no written subject. Either cosine puts two papers on one subject;
    # that of words best parts three, one and one likes from three fields of ICML 2026.
    same_subject_words: float = 0.058
    same_subject_meaning: float = 0.52
    # The share of those cosines from which a like joins a written subject. At 0.7, one in nine
    # likes from another field of ICML 2026 does; at 0.9, one in fifty.
    joining_closeness: float = 0.9
    sifting_closeness: float = 0.6  # beside many dislikes. At 0.9: thumbs −0.029
    most_groups: int = 6  # more chips would crowd the page
    small_group: float = 0.25  # of the likes
    small_group_score: float = 0.5  # of its best papers, which then never lead the list

    # Share the first places. benchmarks/planning.py has readers with three subjects.
    balanced_places: int = 40
    groups_share: float = 1 / 3  # of the written subjects' share, at most
    head_start: int = 6  # places that groups take by score alone. At 0: likes −0.008
    latest_thumbs: int = 10
    fades_below: float = 1 / 3  # of those being likes
    dry_run: int = 20  # dislikes in a row that hint that little is left; see benchmarks/stopping.py
    twin: float = 0.3  # the TF-IDF cosine from which two picks fold into one

    # Choose what is worth a look in the inbox; benchmarks/inbox.py measures these. A least score
    # that is 0.1 lower finds 12 to 18% more of a week's papers, and doubles a quiet week's list.
    least_score: float = 0.45  # of the best papers'
    least_score_by_likes: float = 0.6  # every paper is somewhat like a liked one
    most_words: float = 0.6  # of a subject's words, by their IDF


WEIGHTING = Weighting()
BEST = RankingConfig()
BM25 = replace(BEST, meaning_share=0, pseudo_relevance_share=0)
TFIDF = replace(BM25, keywords="tfidf")
PRESETS: dict[Method, RankingConfig] = {"best": BEST, "bm25": BM25, "tfidf": TFIDF}
