"""A collection, ready to be scored by interest text and by ratings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import get_args

import numpy as np

from recommender.errors import ShortlistError
from recommender.papers import Paper
from recommender.ranking import tokens, wording
from recommender.ranking.arrays import Floats, Ints, Mask, best, stack
from recommender.ranking.feedback import Examples, Feedback, as_query_expansion, learn_pulls
from recommender.ranking.index import Index
from recommender.ranking.interests import Interest, Method, score_interest, score_unwanted
from recommender.ranking.meaning import Meaning
from recommender.ranking.weights import Weights
from recommender.ranking.wishes import read_wishes

MAX_INTEREST_LENGTH = 50_000
MAX_INTERESTS = 100  # each is a ranking of its own


@dataclass(frozen=True, eq=False)
class Prior:
    """What interest text alone says about the collection."""

    interests: list[Interest]  # those that match some paper
    unwanted: Weights
    scores: Floats  # under the best-fitting interest, less what is unwanted
    allowed: Mask  # by required and excluded words
    muted: Ints
    texts: list[str]  # every interest, matching or not


class Ranker:
    """Shared between threads. Its caches never change a result."""

    def __init__(self, papers: Sequence[Paper], index: Index, meaning: Meaning | None) -> None:
        self.papers = papers
        self.index = index
        self.meaning = meaning
        self.row_of = {paper.id: position for position, paper in enumerate(papers)}
        self.prior = lru_cache(maxsize=8)(self._prior)
        self._outside_vector = lru_cache(maxsize=20_000)(index.vector)

    def locate(self, paper: Paper) -> int | None:
        """A paper's row. An outside paper may share an id by chance, or the text under another."""
        position = self.row_of.get(paper.id)
        if position is not None:
            own = self.papers[position]
            same_abstract = paper.abstract and own.abstract == paper.abstract
            if own is paper or own.title == paper.title or same_abstract or not paper.text:
                return position
        return self._row_of_text.get((paper.own_title, paper.abstract))

    @cached_property
    def _row_of_text(self) -> dict[tuple[str, str], int]:
        return {(p.own_title, p.abstract): position for position, p in enumerate(self.papers)}

    @cached_property
    def languages(self) -> list[str]:
        """Those of a sample of the papers, the commonest first."""
        sample = self.papers[:: 1 + len(self.papers) // 200]
        counts = Counter(wording.language(paper.text[:400]) or "English" for paper in sample)
        return [name for name, count in counts.most_common() if count > len(sample) / 20]

    def foreign_language(self, text: str) -> str:
        found = wording.language(text)
        return found if found and found not in self.languages else ""

    def meaning_for(self, method: Method) -> Meaning | None:
        return self.meaning if method == "best" else None

    def _prior(self, text: str, method: Method, muted_words: tuple[str, ...]) -> Prior:
        if method not in get_args(Method):
            raise ValueError(f"The method must be best, bm25 or tfidf, not {method!r}.")
        check_interest(text)
        index, wishes = self.index, read_wishes(text)
        muted = index.vocabulary.mentioning(_with_their_words(muted_words, text))
        interests = []
        for interest in wishes.interests:
            language = self.foreign_language(interest)
            meaning = None if language else self.meaning_for(method)
            plain = _without(wording.without_function_words(interest, language), muted_words)
            if scored := score_interest(index, meaning, plain, method, muted):
                interests.append(replace(scored, text=interest))
        wanted = ". ".join(wishes.interests)
        unwanted = sum(
            (score_unwanted(index, u, wanted, muted) for u in wishes.unwanted), Weights()
        )
        scores = unwanted.scores(index, None)
        if interests:
            scores += reduce(np.maximum, (interest.scores for interest in interests))
        allowed = np.ones(len(index), bool)
        for words in wishes.required:
            allowed &= self._containing(words)
        for words in wishes.excluded:
            allowed &= ~self._containing(words)
        return Prior(interests, unwanted, scores, allowed, muted, wishes.interests)

    def _containing(self, words: str) -> Mask:
        terms = [term for term in tokens.terms(words) if term != tokens.BREAK]
        found = np.ones(len(self.index), bool)
        for term in set(terms) - tokens.STOP_WORDS:
            found &= self.index.having_any(self.index.vocabulary.columns([term]))
        if len(terms) != 1 or terms[0] in tokens.STOP_WORDS:
            phrase = f" {' '.join(terms)} "
            for position in np.flatnonzero(found).tolist():
                found[position] = (
                    phrase in f" {' '.join(tokens.terms(self.papers[position].text))} "
                )
        return found

    def examples(
        self, papers: Sequence[Paper], rows: Sequence[int | None], meaning: Meaning | None
    ) -> Examples:
        located = list(zip(papers, rows, strict=True))
        words = [
            self._outside_vector(p) if r is None else self.index.unit_row(r) for p, r in located
        ]
        vectors: Floats = np.zeros((len(papers), 0), np.float32)
        if meaning:
            vectors = meaning.places(np.array([row or 0 for row in rows]))
            for place, (paper, row) in enumerate(located):
                if row is None:
                    vectors[place] = meaning.embed(paper.text)
        return Examples(self.index, meaning, stack(words, len(self.index.vocabulary)), vectors)

    def similar(self, position: int, count: int) -> list[int]:
        """The rows of the papers most like this one."""
        this = self.examples([self.papers[position]], [position], self.meaning)
        scores = this.weights(np.ones(1)).scores(self.index, self.meaning)
        scores[position] = 0
        return [row for row in best(scores, count).tolist() if scores[row] > 0]

    def feedback(
        self, prior: Prior, rated: list[Paper], rows: list[int | None], likes: int, method: Method
    ) -> Feedback:
        meaning, dislikes = self.meaning_for(method), len(rated) - likes
        # Likes alone point to a subject. Dislikes draw lines within it, which a blur would hide.
        examples = self.examples(rated, rows, meaning and meaning.blurred(1 / (1 + dislikes)))
        inside = [(place, row) for place, row in enumerate(rows) if row is not None]
        places, inside_rows = np.array(inside, int).reshape(-1, 2).T
        interest_scores = np.zeros((len(prior.interests), len(rated)), np.float32)
        for scores, interest in zip(interest_scores, prior.interests, strict=True):
            if len(inside) < len(rated):
                scores[:] = _estimate(interest.weights, examples)
            scores[places] = interest.scores[inside_rows]
        expected: Floats = np.zeros(len(rated), np.float32)
        if prior.interests:
            expected = interest_scores.max(axis=0) - prior.scores.mean()
        pulls = learn_pulls(examples, likes, expected)
        weights = examples.weights(pulls)
        assert weights.tfidf is not None
        weights.tfidf[prior.muted] = 0
        if method == "bm25":
            weights = as_query_expansion(self.index, weights.tfidf, examples.words.indices)
        return Feedback(rated[:likes], examples, interest_scores, pulls, weights)


def check_interest(text: str) -> None:
    if len(text) > MAX_INTEREST_LENGTH:
        limit = f"{MAX_INTEREST_LENGTH:,} characters"
        raise ShortlistError(f"The interest text is longer than the limit of {limit}.")
    if text.count("\n") >= MAX_INTERESTS and len(read_wishes(text).interests) > MAX_INTERESTS:
        advice = "add a long list of titles as papers you like"
        raise ShortlistError(f"That is more than the limit of {MAX_INTERESTS} interests; {advice}.")


def _estimate(weights: Weights, examples: Examples) -> Floats:
    """Scores for papers from outside the collection, which have no BM25 values of their own."""
    index = examples.index
    tfidf = np.zeros_like(index.idf) if weights.tfidf is None else weights.tfidf.copy()
    tfidf[list(weights.bm25)] += np.array(list(weights.bm25.values())) / (index.tfidf_per_bm25 or 1)
    scores: Floats = examples.words @ tfidf
    if examples.meaning and weights.direction is not None:
        scores += (examples.vectors - examples.meaning.centre) @ weights.direction
    return scores


def _with_their_words(muted: Sequence[str], text: str) -> list[str]:
    """A muted phrase takes its words with it, but for those that the text also uses elsewhere."""
    still_wanted = {*tokens.terms(_without(text, muted)), *tokens.STOP_WORDS} if muted else set()
    words = (word for phrase in muted for word in tokens.words(phrase))
    return [*muted, *(word for word in words if tokens.term(word) not in still_wanted)]


def _without(text: str, muted: Sequence[str]) -> str:
    """Muted words and phrases must not act through the text's embedding either."""
    for unwanted in filter(None, map(tokens.terms, muted)):
        spans = list(tokens.spans(text))
        terms = [tokens.term(text[start:end]) for start, end in spans]
        for first in range(len(terms)):
            if terms[first : first + len(unwanted)] == unwanted:
                start, end = spans[first][0], spans[first + len(unwanted) - 1][1]
                text = text[:start] + ",".ljust(end - start) + text[end:]
    return text
