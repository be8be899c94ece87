"""Name each topic by the phrases that its papers use and other papers do not."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from recommender.arrays import Ints, best
from recommender.papers import Paper
from recommender.papers.labels import shorten
from recommender.ranking.corpus import Corpus
from recommender.text import tokens

_CANDIDATES = 30
_PAPERS_READ = 150  # of each topic, to see how it writes a phrase
_SINGLE_WORD = 0.4  # a phrase names a subject better than a word does
_FULLER_NAME = 0.3  # of the strength of the word in it
_SECOND_NAME = 0.35  # of the first one's strength
_LONGEST = 48


def label_topics(corpus: Corpus, topics: Ints) -> list[str]:
    labels: list[str] = []
    for topic in range(int(topics.max()) + 1):
        rows = np.flatnonzero(topics == topic)
        names = _names(corpus.papers.at(rows[:_PAPERS_READ]), corpus, rows)
        label = _join(names, labels, corpus) or shorten(corpus.papers[rows[0]].title, _LONGEST)
        labels.append(label if label not in labels else f"{label} ({topic + 1})")
    return labels


def _names(members: list[Paper], corpus: Corpus, rows: Ints) -> Iterator[tuple[str, float]]:
    """Candidate names with their strengths, the strongest first."""
    vocabulary = corpus.vocabulary
    inside = np.bincount(corpus.tfidf[rows].indices, minlength=len(vocabulary))
    # Authors put subjects in titles, and stock phrases only in abstracts.
    in_titles = np.zeros(len(vocabulary))
    for paper in members:
        in_titles[vocabulary.columns(tokens.terms(paper.title))] += 1 / len(members)
    coverage = inside / len(rows) / 3 + in_titles
    precision = inside / (corpus.frequencies + 1)
    is_shared = (corpus.frequencies > 0) & (inside >= min(2, len(rows)))
    strength = np.where(is_shared, coverage * precision**0.6, 0)
    strength[: len(vocabulary.terms)] *= _SINGLE_WORD

    texts = [text for paper in members for text in (paper.own_title, paper.abstract)]
    terms = [tokens.terms(text) for text in texts]
    candidates = [c for c in best(strength, _CANDIDATES).tolist() if strength[c] > 0]
    for column in candidates:
        # "graph" leads only because it is in "graph neural networks", which says more.
        fuller = (c for c in candidates if c != column and column in vocabulary.parts(c))
        chosen = next((c for c in fuller if strength[c] > _FULLER_NAME * strength[column]), column)
        core = [vocabulary.terms[part] for part in vocabulary.parts(chosen)]
        name = _as_written(core, texts, terms)
        if len(name) > 1 and not name.isdigit() and tokens.STOCK_TERMS.isdisjoint(core):
            yield name, float(strength[column])


def _as_written(core: list[str], texts: list[str], terms: list[list[str]]) -> str:
    """The commonest spelling, with the words that mostly go with it: "graph neural networks"."""
    places = [
        (number, start)
        for number, text in enumerate(terms)
        if core[0] in text
        for start, term in enumerate(text)
        if term == core[0] and text[start : start + len(core)] == core
    ]
    length = len(core)
    while length < 4:
        # One word after or before, or two where the inner one is "of", as in "mixture of experts".
        for offset, size in ((length, 1), (-1, 1), (length, 2), (-2, 2)):
            beside = [
                tuple(terms[n][max(0, s + offset) : max(0, s + offset + size)]) for n, s in places
            ]
            more, uses = max(Counter(beside).items(), key=lambda item: item[1], default=((), 0))
            words = more if offset > 0 else more[::-1]
            fits = (
                len(words) == size
                and words[-1] not in tokens.STOP_WORDS
                and words[:-1] in ((), ("of",))
            )
            if fits and uses > max(2, len(places) / 2):
                kept = (place for place, found in zip(places, beside, strict=True) if found == more)
                places, length = [(n, s + min(offset, 0)) for n, s in kept], length + size
                break
        else:
            break
    written: Counter[str] = Counter()
    # Titles are capitalised whatever their words, so abstracts, the odd texts, come first.
    for number, start in sorted(places, key=lambda place: place[0] % 2 == 0)[:60]:
        text, spans = texts[number], list(tokens.spans(texts[number]))[start : start + length]
        prefix = re.search(r"\w+-$", text[: spans[0][0]])  # as in "in-context"
        written[text[prefix.start() if prefix else spans[0][0] : spans[-1][1]]] += 1
    commonest = max(written, key=written.__getitem__, default="")
    lower = re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), commonest)
    return lower if lower in written else commonest


def _join(names: Iterator[tuple[str, float]], taken: list[str], corpus: Corpus) -> str:
    """The strongest name, and a second if it is strong too or is needed to tell topics apart."""

    def subjects(name: str) -> set[str]:
        terms = tokens.content_terms(name)
        return {*terms, *(part for term in terms for part in corpus.acronyms.get(term, ()))}

    first, strength = next(names, ("", 0))
    is_repeat = any(subjects(label.split(" · ")[0]) == subjects(first) for label in taken)
    for second, second_strength in names:
        if not is_repeat and second_strength < _SECOND_NAME * strength:
            break
        label = f"{first} · {second}"
        if not subjects(first) & subjects(second) and len(label) <= _LONGEST and label not in taken:
            return label
    return first
