"""Every tuned number of the ranking, with the experiment behind it.

"At 0: thumbs −0.043" is what another value costs on the labelled sets of docs/figures.md. "Text" is
the mean of CISI, Cranfield and SciFact, "thumbs" that of the five reviews tuned on, and
"statements" that of the three English subjects sets. "Profiles" are the half tuned on, and a lower
"pairs" is a higher loss. To repeat them all, run `python -m benchmarks.ablation DATA`.
"""

from dataclasses import dataclass, replace
from typing import Literal

Method = Literal["best", "bm25", "tfidf"]


@dataclass(frozen=True)
class Weighting:
    """From term counts to weights. A corpus is weighted once, for all presets."""

    k1: float = 1.2  # BM25's usual value. At 2: text −0.009
    b: float = 0.75  # BM25's usual value. At 0.4: no loss
    title_weight: int = 3  # At 1: text −0.006, profiles −0.043
    phrase_weight: float = 0.75  # in TF-IDF. At 1: likes −0.006, and worse topics
    # The least length of a paper without an abstract, over the average. At 0, such papers have 1.5
    # (BM25) and 4.3 (TF-IDF) times their share of the top 20 on ICML 2026.
    bare_title_length: float = 0.33
    bare_title_norm: float = 0.8
    # The share that it keeps of its embedding's distance from the average. Such papers are 10% of
    # ICML 2026, and of the top ten for 16 plain queries 13% at 1, 11% here and 6% at 0.9.
    bare_title_meaning: float = 0.95


@dataclass(frozen=True)
class RankingConfig:
    # Budgets of time
    likes_sampled: int = 64
    # A few seconds of embedding; docs/figures.md compares it with embedding all papers.
    embedded_first: int = 200
    embedded_background: int = 64

    # Part a sentence into its subjects
    same_papers: float = 0.5  # the overlap that makes two phrases one. At 1: no loss on the sets
    self_contained: int = 4  # terms, from which a clause stands alone. Never: profiles −0.024

    # Weigh the passages. A weight is the root of a passage's evidence over the clearest one's.
    unrelated_meaning: float = 0.2  # the cosine of no evidence. At 0: profiles −0.012
    background_weight: float = 0.25  # of its evidence, for biography. At 1: no loss on the sets
    least_weight: float = 0.3  # of a subject; the others are suggestions. At 0.6: statements −0.064
    # The least after "I work on", or in an outline. At 1: profiles −0.062
    asked_weight: float = 0.45
    mentioned_weight: float = 0.7  # the most for a mention beside those. At 1: no loss on the sets
    most_subjects: int = 10  # before none that is only mentioned is added; more crowd the page
    same_best_papers: float = 0.15  # of two passages' best papers, to be one. At 1: profiles −0.003
    topical_emphasis: float = 0.5  # the power of a word's repetition. At 0: profiles −0.036

    # Score a subject in its context: the whole text, or the other items of a typed line.
    context_share: float = 0.25  # At 0: profiles −0.032
    weak_context_share: float = 0.3  # added at a weight of 0. At 0: profiles −0.018
    stated_context_share: float = 0.06  # at 0.12, "language models" finds those on the other lines
    siblings_share: float = 0.6  # At 0: no loss, but a vague item of a list finds vague papers

    # Score by interest text
    keywords: Literal["bm25", "tfidf"] = "bm25"
    phrase_share: float = 0.5  # At 0: no loss, but "KV cache" is no longer given as a reason
    meaning_share: float = 0.55  # At 0: text −0.035, profiles −0.103
    pseudo_relevance_share: float = 0.45  # At 0: text −0.020, profiles −0.040
    feedback_papers: int = 5  # that count as relevant. At 10: profiles −0.031
    expansion_terms: int = 100  # At 30: text −0.002, profiles −0.015
    # These three decide which papers are said to match, and hardly move the order.
    close_in_meaning: float = 0.3  # a cosine
    same_in_meaning: float = 0.45  # below it, a subject whose words no paper has gets no share
    on_subject: float = 0.3  # of the best papers' score

    # Refine a subject by likes. The weights are beside that of a TF-IDF cosine.
    text_weight: float = 0.2  # At 0.05: subjects-statements after 30 thumbs −0.050
    meaning_weight: float = 0.8  # At 0.45: likes −0.004, pairs −0.006
    centring: float = 0.15  # of the embeddings. At 1: pairs −0.055
    neighbours: int = 6  # At 0: likes −0.004, pairs −0.021
    neighbour_weight: float = 0.5  # At 1: pairs −0.004

    # And by dislikes
    dislikes_weight: float = 0.8  # of very many. At 0.4: thumbs −0.009
    near_misses: float = 10  # so many have half that weight. At 1: thumbs −0.020
    doubted_from: float = 0.25  # dislikes for each like. At 1: thumbs −0.024
    doubted_text_weight: float = 0.1  # At 0: thumbs −0.005
    doubted_meaning_weight: float = 0.2  # At 0: thumbs −0.013
    pseudo_likes: int = 70  # the best unrated papers, which count as liked. At 0: thumbs −0.043
    pseudo_likes_worth: float = 7  # likes, all together. At 2: thumbs −0.019

    # Correct the subjects that were read out of prose
    like_target: float = 1.5  # the score that a like should have had. At 1: thumbs-profiles −0.008
    ridge: float = 0.8  # At 4: thumbs-profiles −0.033
    corrected_meaning_weight: float = 0.2  # At 0: thumbs-profiles −0.014
    thumbs_sampled: int = 300  # likes, and as many dislikes; a budget of time

    # Group the likes that are on no written subject. Either cosine puts two papers on one subject;
    # that of words best parts three, one and one likes from three fields of ICML 2026.
    same_subject_words: float = 0.058
    same_subject_meaning: float = 0.52
    # The share of those cosines from which a like joins a written subject. At 0.7, one in nine
    # likes from another field of ICML 2026 does; at 0.9, one in fifty.
    joining_closeness: float = 0.9
    screening_closeness: float = 0.6  # beside many dislikes. At 0.9: thumbs −0.013
    most_groups: int = 6  # more chips would crowd the page
    small_group: float = 0.25  # of the likes
    small_group_score: float = 0.5  # of its best papers, which then never lead the list

    # Share the first places. benchmarks/planning.py has readers with three subjects.
    balanced_places: int = 40
    groups_share: float = 1 / 3  # of the written subjects' share, at most
    head_start: int = 6  # places that groups take by score alone. At 0: likes −0.006
    unshared_places: int = 10  # the same for weighed subjects. At 0: profiles −0.093
    unshared_after_likes: int = 5  # at 10, one liked subject takes all ten
    gives_up_after: int = 3  # dislikes, without any like
    latest_thumbs: int = 10
    fades_below: float = 1 / 3  # of those being likes
    dry_run: int = 20  # dislikes in a row that hint that little is left; see benchmarks/stopping.py
    twin: float = 0.3  # the TF-IDF cosine from which two picks fold into one

    # Choose what is worth a look in the inbox; benchmarks/inbox.py measures these. A bar that is
    # 0.2 higher trades 0.02 of recall for 0.03 of precision.
    standing_out: float = 2.1  # standard deviations
    standing_out_by_words: float = 3.5  # without the model, which alone can tell a quiet week
    leading_share: float = 0.003  # of a week's papers: a subject's best, which tell if it is quiet
    usual_meaning: float = 0.55  # their cosine with the subject, in a week that is not
    quiet_slope: float = 15  # standard deviations that are added for each 1 that they fall short
    least_score: float = 0.5  # of the best papers'
    least_score_by_likes: float = 0.6  # every paper is somewhat like a liked one
    plain_meaning: float = 0.5  # a cosine
    most_words: float = 0.6  # of a subject's words, by their IDF
    # Of the best papers' score, for a poster. At 0.5: a third more, and 0.06 fewer related
    worth_a_visit: float = 0.6


WEIGHTING = Weighting()
BEST = RankingConfig()
BM25 = replace(BEST, meaning_share=0, pseudo_relevance_share=0)
TFIDF = replace(BM25, keywords="tfidf")
PRESETS: dict[Method, RankingConfig] = {"best": BEST, "bm25": BM25, "tfidf": TFIDF}
