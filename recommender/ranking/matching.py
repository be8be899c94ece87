"""Score every paper by one passage, and find those that a refusal, a +/- word or a name selects."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats, Ints, Mask, best, best_among
from recommender.papers import kinds
from recommender.papers.lists import Papers
from recommender.ranking import bm25, tfidf
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.features import Features, Signal, Weights
from recommender.ranking.query.facets import Facet, holds, without_muted
from recommender.sparse import row
from recommender.text import spelling, tokens
from recommender.text.languages import language, without_function_words

FEW_WORDS = 5
SMALL_COLLECTION = (
    150  # papers. A smaller collection has few on any subject, and none on two at once
)

IN_PASSING, _ABOUT = 1.5, 3  # uses of a word in a paper of usual length; in its title, it has 3


class Muted(NamedTuple):
    words: tuple[str, ...]
    columns: Ints


@dataclass(frozen=True, eq=False)
class Match:
    """How the papers answer one passage, taken by itself."""

    facet: Facet
    features: Features  # without embeddings where the model cannot read the passage
    uses: Counter[int]  # of each column that can match
    direction: Floats | None
    signal: Signal
    matches: Mask
    is_far: bool  # papers have some of its words, but none is on it

    def best_papers(self, most: int) -> Ints:
        """Find so many; in a small collection, fewer."""
        count = min(most, math.ceil(most * len(self.matches) / SMALL_COLLECTION))
        return best_among(self.signal.scores, self.matches, count)


def match_passage(
    features: Features,
    facet: Facet,
    muted: Muted,
    config: RankingConfig,
    siblings: Sequence[str] = (),
) -> Match:
    """Score by a facet's text, less the muted words, and a little by its siblings' words."""
    corpus, embeddings = features.corpus, features.embeddings
    foreign = foreign_language(corpus, facet.text)
    text = without_muted(without_function_words(facet.text, foreign), muted.words)
    uses = searchable(corpus, text, muted.columns)
    by_words = keywords(corpus, uses, config, is_prose=facet.standing != "stated")
    signal = Signal.of(by_words, features)
    matches, is_far = signal.scores > 0, not _has_most_words(corpus, text)
    if siblings:  # in "diffusion, sampling", the sampling of diffusion models comes first
        others = searchable(corpus, ", ".join(siblings), muted.columns)
        hint = Signal.of(keywords(corpus, others, config, is_prose=False), features)
        signal = signal.plus(hint.scaled(config.siblings_share / len(siblings)))
    # Gibberish has an embedding too, and some paper is always nearest to it.
    is_readable = embeddings and not foreign and (uses or embeddings.encoder.knows(text))
    if not (
        embeddings
        and is_readable
        and (direction := embeddings.encoder.embed(spelled_out(corpus, text))).any()
    ):
        return Match(facet, Features(corpus, None), uses, None, signal, matches, is_far)
    meaning = Signal.of(Weights(direction=direction), features)
    cosines = meaning.scores + embeddings.centre @ direction
    matches |= cosines >= config.close_in_meaning
    is_far &= bool(cosines.max(initial=0) < config.same_in_meaning)
    signal = signal.blended(meaning, config.meaning_share)
    return Match(facet, features, uses, direction, signal, matches, is_far)


def spelled_out(corpus: Corpus, text: str) -> str:
    """Put each acronym's long form beside it. The model has never heard of VLAs."""
    vocabulary = corpus.vocabulary

    def with_long_form(word: re.Match[str]) -> str:
        terms = corpus.acronyms.get(tokens.term(word[0]), [])
        long_form = " ".join(vocabulary.spellings[vocabulary.column(term)] for term in terms)
        return f"{long_form} ({word[0]})" if terms and not holds(text, long_form) else word[0]

    return re.sub(r"\w+", with_long_form, text)


def foreign_language(corpus: Corpus, text: str) -> str:
    found = language(text)
    return found if found and found not in corpus.languages else ""


def searchable(corpus: Corpus, text: str, muted: Ints) -> Counter[int]:
    """Count how often the text has each column that can match."""
    spellings = ", ".join([text, *spelling.variants(text, corpus.usage)])
    columns = corpus.vocabulary.columns(tokens.terms(spellings))
    return Counter(columns[(corpus.frequencies[columns] > 0) & ~np.isin(columns, muted)].tolist())


def keywords(
    corpus: Corpus, uses: Counter[int], config: RankingConfig, *, is_prose: bool
) -> Weights:
    """Weigh a text's words. In prose, those that papers are about count for more."""
    columns = np.array(list(uses), int)
    emphasis = corpus.usage.repetition(columns) ** (config.topical_emphasis * is_prose)
    if config.keywords == "tfidf":
        vector = tfidf.query_vector(uses, corpus.tfidf_statistics)
        vector[columns] *= emphasis
        return Weights(tfidf=vector)
    plain = bm25.query_weights(uses, corpus.vocabulary, config.phrase_share)
    return Weights(
        {c: plain[c] * factor for c, factor in zip(uses, emphasis.tolist(), strict=True)}
    )


def expanded(found: Match, muted: Muted, config: RankingConfig) -> Signal:
    """Take the best few papers as relevant, and add their terms and their meaning."""
    features, signal, matches = found.features, found.signal, found.matches
    if not config.pseudo_relevance_share:
        return signal
    corpus, scores = features.corpus, signal.standardised().scores
    relevant = best_among(scores, matches, config.feedback_papers)
    trust = np.exp(scores[relevant] - scores[relevant[0]])
    rows = corpus.bm25[relevant]
    columns = np.setdiff1d(rows.indices, muted.columns)
    # A word that only one of them has lifts no other paper, and would be named as a reason.
    columns = columns[corpus.vocabulary.is_keyword[columns] & (corpus.frequencies[columns] > 1)]
    expansion_weights = (trust @ rows)[columns]
    strongest = best(expansion_weights, config.expansion_terms)
    terms = dict(
        zip(columns[strongest].tolist(), expansion_weights[strongest].tolist(), strict=True)
    )
    expansion = Signal.of(Weights(terms), features)
    if features.embeddings:
        by_meaning = Signal.of(Weights(direction=trust @ features.vectors(relevant)), features)
        expansion = expansion.blended(by_meaning, config.meaning_share)
    return signal.blended(expansion, config.pseudo_relevance_share)


def _has_most_words(corpus: Corpus, text: str) -> bool:
    """Tell whether one paper has more than half of a few words."""
    if len(terms := set(tokens.content_terms(text))) > FEW_WORDS:
        return True
    columns = [column for column in map(corpus.vocabulary.column, terms) if column]
    rows = [row(corpus.postings, column)[0] for column in columns]
    return bool(rows) and np.bincount(np.concatenate(rows)).max(initial=0) > len(terms) / 2


def aboutness(corpus: Corpus, text: str, wanted: set[str]) -> Floats:
    """Say how far each paper is about the text: 0 if it only mentions it, and up to 1.

    "Language models, not diffusion models" has nothing against the wanted term "models".
    """
    found = np.zeros(len(corpus), np.float32)
    least, full = (bm25.saturation(uses, 1, corpus.weighting) for uses in (IN_PASSING, _ABOUT))
    for wording in _wordings(corpus, text):
        terms = set(tokens.content_terms(wording))
        terms = (terms - wanted) or terms
        saturation = corpus.search(dict.fromkeys(terms, 1)) / (sum(map(corpus.idf, terms)) or 1)
        found = np.maximum(found, (saturation - least) / (full - least))
    return np.minimum(found, 1)


def papers_with(corpus: Corpus, facet: Facet) -> Mask:
    """Find the papers by its author, or with its words in any spelling."""
    if facet.is_author:
        return np.isin(np.arange(len(corpus)), corpus.papers.by_author(facet.text))
    return reduce(np.logical_or, (_containing(corpus, w) for w in _wordings(corpus, facet.text)))


def filtered_by(papers: Papers, constraints: Sequence[Facet]) -> dict[Facet, Mask]:
    """Find the papers that each filter keeps out. Of several institutions, any one will do."""
    wishes = [facet for facet in constraints if facet.kind == "filter"]
    families = kinds.in_families([wish.text for wish in wishes if not wish.is_institution])
    groups = [[wish for wish in wishes if wish.text in family] for family in families]
    groups.append([wish for wish in wishes if wish.is_institution])
    return {
        wish: ~np.logical_or.reduce([other.passing(papers) for other in group])
        for group in groups
        for wish in group
    }


def _wordings(corpus: Corpus, text: str) -> list[str]:
    return [text] if " " in text else [text, *spelling.variants(text, corpus.usage)]


def _containing(corpus: Corpus, words: str) -> Mask:
    terms = list(filter(None, tokens.terms(words)))
    phrases = [corpus.vocabulary.column(*pair) for pair in pairwise(terms)]
    found = np.ones(len(corpus), bool)
    for column in {*map(corpus.vocabulary.column, terms), *filter(None, phrases)}:
        found &= corpus.with_column(column)
    if len(terms) > 2 or not all(phrases):  # the index has only phrases of two that papers share
        rows = np.flatnonzero(found)
        found[rows] = [holds(paper.text, words) for paper in corpus.papers.at(rows)]
    return found
