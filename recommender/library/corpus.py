"""Make papers ready to be ranked: in memory where they fit, and otherwise from the index."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.library.stored_papers import StoredPapers
from recommender.papers.lists import Papers
from recommender.ranking import bm25
from recommender.ranking.config import WEIGHTING
from recommender.ranking.corpus import VERSION, Collection, Corpus
from recommender.storage.cache import ArrayCache
from recommender.storage.index import Index
from recommender.text.counting import Texts

MOST_IN_MEMORY = 100_000  # papers; each takes 6 kB
MOST_WEIGHED_TOGETHER = 20_000  # of all collections, which are weighed anew when any changes
_TYPICAL = 5000  # papers that stand for a larger collection when interest text is read


def open_corpus(
    papers: StoredPapers, index: Index, cache_folder: Path, earlier: Collection | None, name: str
) -> Collection:
    if len(papers) > (MOST_IN_MEMORY if papers.collection else MOST_WEIGHED_TOGETHER):
        return IndexedCorpus(papers, index, cache_folder)
    if isinstance(earlier, Corpus) and earlier.papers.fingerprint == papers.fingerprint:
        return replace(earlier, papers=papers)
    return weighted(papers, lambda: index.texts(papers.members["text"]), cache_folder, name)


def weighted(papers: Papers, texts: Callable[[], Texts], cache_folder: Path, name: str) -> Corpus:
    """The weights are kept under `name` for as long as the papers' texts stay the same."""
    cache = ArrayCache(cache_folder / "indexes", keep=8)
    stamp = np.array(f"{VERSION}-{papers.fingerprint}")
    if (arrays := cache.load(name)) and arrays["stamp"] == stamp:
        return Corpus.from_arrays(papers, arrays)
    corpus = Corpus.build(papers, texts())
    cache.save(name, corpus.to_arrays() | {"stamp": stamp})
    return corpus


class IndexedCorpus:
    """Searched through the index's postings. Only the papers that are found are weighted."""

    def __init__(self, papers: StoredPapers, index: Index, cache_folder: Path) -> None:
        self.papers, self._index, self._cache_folder = papers, index, cache_folder
        self._texts, lengths = papers.members["text"].astype(np.intp), papers.members["length"]
        self._relative_lengths = np.full(self._texts.max() + 2, -1, np.float32)  # -1: not ours
        self._relative_lengths[self._texts] = lengths / (lengths.mean() or 1)
        self._corpus_of = lru_cache(maxsize=3)(self._build)
        self._scores_of = lru_cache(maxsize=256)(self._term_scores)

    @cached_property
    def typical(self) -> Corpus:
        sample = self.papers.subset(self.papers.sample(_TYPICAL))
        texts = partial(self._index.texts, sample.members["text"])
        return weighted(sample, texts, self._cache_folder, f"sample-{self.papers.collection}")

    def has(self, term: str) -> bool:
        return len(self._scores_of(term)[0]) > 0

    def having(self, term: str) -> Mask:
        return self.search({term: 1}) > 0

    def search(self, terms: Mapping[str, float]) -> Floats:
        scores = np.zeros(len(self._relative_lengths), np.float32)
        for term, weight in terms.items():
            texts, values = self._scores_of(term)
            scores[texts] += np.float32(weight) * values
        return scores[self._texts]

    def load(self, rows: Ints) -> tuple[Corpus, Ints]:
        return self._corpus_of(tuple(rows.tolist())), rows

    def _term_scores(self, term: str) -> tuple[Ints, Floats]:
        texts, counts = self._index.postings(term)
        lengths = self._relative_lengths.take(texts, mode="clip")
        is_ours = lengths >= 0
        idf = np.float32(bm25.idf(len(self.papers), is_ours.sum()))
        saturated = bm25.saturation(counts[is_ours].astype(np.float32), lengths[is_ours], WEIGHTING)
        return texts[is_ours].astype(np.int32), idf * saturated

    def _build(self, rows: tuple[int, ...]) -> Corpus:
        papers = self.papers.subset(np.array(rows))
        return Corpus.build(papers, self._index.texts(papers.members["text"]))
