"""From a text to its facets, passage by passage and sentence by sentence."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise

from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Collection
from recommender.ranking.query import cues, genre, layout, lists, prose, stance
from recommender.ranking.query.facets import Facet, Kind
from recommender.ranking.query.keyphrases import strongest
from recommender.ranking.query.people import take_names
from recommender.ranking.query.prose import Candidate
from recommender.ranking.query.stance import Span
from recommender.text import chinese, spelling, tokens
from recommender.text.languages import language

_KEYWORDS = re.compile(r"[a-z][\w-]*(?: [a-z][\w-]*){0,3}")  # a line typed under a pasted page
_TYPED = 20  # words, at most. Anything longer was pasted, and is not corrected
_BYLINE = 4  # lines, at most, between a title and its abstract


class Reader:
    """Reads one text. Unless it `corrects`, it takes every spelling as meant."""

    def __init__(self, collection: Collection, config: RankingConfig, corrects: bool = True):
        self._collection, self._config, self._corrects = collection, config, corrects
        self._corpus, self._usage = collection.typical, collection.typical.usage
        self._sources: dict[str, str] = {}  # of translated phrases
        self._found: list[Facet | Candidate] = []
        self._background: list[Span] = []
        self._sentences: list[tuple[str, list[Facet | Candidate]]] = []  # with what each gave

    def read(self, text: str) -> tuple[list[Facet], list[str]]:
        """The facets, and the sentences that gave none."""
        if chinese.is_in(text):
            is_needless = self._corpus.languages[:1] == ["Chinese"]
            text, self._sources = chinese.translate(text, self._usage, keep_words=is_needless)
        passages = self._take_abstracts(layout.passages(text))
        is_page = genre.is_page(passages, is_translated=bool(self._sources))
        lines: dict[Facet | Candidate, str] = {}
        for passage in passages:
            if language(passage) not in ("", "English", "Chinese"):  # whose grammar is unknown
                passage = layout.OPERATOR.sub(self._take_operator, passage)
                self._found.append(Facet("subject", passage, passage))
                continue
            before = len(self._found)
            self._read_passage(passage, is_page)
            lines |= dict.fromkeys(self._found[before:], "" if is_page else passage)
        kept = self._chosen()
        left_out = [sentence for sentence, own in self._sentences if not kept.keys() & own]
        left_out = [s for s in left_out if not any(f.written in s for f in kept.values())]
        facets = (replace(facet, line=lines.get(one, "")) for one, facet in kept.items())
        distinct = {(f.kind, *tokens.terms(f.keyphrase or f.text)): f for f in facets}
        return list(distinct.values()), [self._as_written(sentence) for sentence in left_out]

    def _take_abstracts(self, passages: list[str]) -> list[str]:
        """Each is one subject, with its title. Returns the other passages and any instructions."""
        rest: list[str] = []
        is_alone = not genre.is_page(sorted(passages, key=len)[:-1])
        for passage in passages:
            parts = layout.sentences(passage)
            is_typed = len(passage.split()) < 3 * _TYPED and not cues.OF_A_PAPER.search(passage)
            may_refuse = is_typed and len(parts) > 1
            told = [p for p in parts if _is_instruction(p) or (may_refuse and self._refuses(p))]
            body = " ".join(part for part in parts if part not in told)
            is_labelled = bool(rest) and rest[-1].lower().rstrip(":") == "abstract"
            if not (is_labelled or genre.is_abstract(body, self._usage, is_alone=is_alone)):
                rest.append(passage)
                continue
            above = range(len(rest))[-_BYLINE - 1 :]
            title = next((n for n in above if genre.is_title_of(rest[n], body)), None)
            if title is not None:
                body, rest[title:] = f"{rest[title]}. {body}", []
            elif is_labelled:
                rest.pop()
            self._found.append(self._facet("subject", body))
            rest += told
        return rest

    def _refuses(self, sentence: str) -> bool:
        spans = stance.spans(sentence, self._usage, is_personal=False)
        return any(span.stance == "refused" for span in spans)

    def _read_passage(self, passage: str, is_page: bool) -> None:
        parts = layout.sentences(passage)
        is_personal = is_page or bool(cues.PERSON.search(passage))
        telling = (part for part in parts if lists.trimmed(part) and not self._refuses(part))
        is_prose = is_page or (len(parts) > 1 and len(list(telling)) > 1)
        for sentence, following in pairwise([*parts, ""]):
            before = len(self._found)
            if is_page and cues.NARROWING.match(following) and not _is_instruction(sentence):
                self._background.append(Span("background", sentence))
            else:
                self._read_sentence(sentence, is_page, is_prose, is_personal)
            self._sentences.append((sentence, self._found[before:]))

    def _read_sentence(
        self, sentence: str, is_page: bool, is_prose: bool, is_personal: bool
    ) -> None:
        sentence = layout.OPERATOR.sub(self._take_operator, sentence)
        spans, wanted = stance.spans(sentence, self._usage, is_personal), []
        has_filler = is_page or sentence.endswith(":")
        has_filler |= is_prose and genre.is_statement(sentence)
        has_filler |= any(span.stance in ("background", "aside") for span in spans)
        for span in spans:
            if span.stance == "refused":
                self._refuse(span, has_filler)
            elif span.stance == "background":
                self._background.append(span)
            elif span.stance != "aside":
                wanted.append(span._replace(text=self._take_names(span.text, "subject")))
        is_all_asked = not is_page and all(span.stance == "asked" for span in wanted)
        if has_filler and not is_all_asked and not _KEYWORDS.fullmatch(sentence):
            self._found += self._candidates(wanted)
            return
        for span in wanted:
            items = [lists.trimmed(span.text)]
            if span.stance == "asked" or not genre.is_statement(span.text):
                items = lists.wanted_items(span.text, self._corpus, self._config)
            listed = [self._facet("subject", item) for item in items if item]
            for facet in listed:
                siblings = tuple(other.text for other in listed if other != facet)
                self._found.append(replace(facet, siblings=siblings))

    def _take_operator(self, found: re.Match[str]) -> str:
        words = found["phrase"] or found["word"]
        kind: Kind = "required" if found["sign"] in "+＋" else "excluded"
        if take_names(words, self._collection.papers, self._usage)[0] == [words]:
            self._found.append(Facet(kind, words, words, is_author=True))
        else:
            self._found.append(self._facet(kind, words))
        return ""

    def _take_names(self, text: str, kind: Kind) -> str:
        names, rest = take_names(text, self._collection.papers, self._usage)
        self._found += [Facet(kind, name, name, is_author=True) for name in names]
        return rest

    def _refuse(self, span: Span, is_page: bool) -> None:
        for item in lists.refused_items(self._take_names(span.text, "refusal")):
            phrase = strongest(item, self._usage)
            is_subject = phrase and phrase.topicality > self._config.least_evidence
            if is_subject or not (is_page and span.is_doubtful):  # "No recruiters, please"
                self._found.append(self._facet("refusal", item))

    def _candidates(self, spans: list[Span]) -> list[Candidate]:
        spans = [span._replace(text=spelling.respelled(span.text, self._usage)) for span in spans]
        return list(prose.candidates(spans, self._usage, self._config))

    def _chosen(self) -> dict[Facet | Candidate, Facet]:
        """All that was found, in order, but for the candidates that are no subjects."""
        found = self._found
        is_needed = not any(isinstance(one, Facet) and one.kind == "subject" for one in found)
        choose = partial(
            prose.subjects, corpus=self._corpus, config=self._config, is_needed=is_needed
        )
        subjects = set(choose([one for one in found if isinstance(one, Candidate)]))
        if is_needed and not subjects:
            found += (more := self._candidates(self._background))
            subjects = set(choose(more))
        return {
            one: one if isinstance(one, Facet) else self._subject_of(one)
            for one in found
            if isinstance(one, Facet) or one in subjects
        }

    def _subject_of(self, candidate: Candidate) -> Facet:
        named = self._facet("subject", candidate.name)
        text = candidate.text.replace(candidate.name, named.text)
        return replace(named, text=text, keyphrase=named.text)

    def _facet(self, kind: Kind, written: str) -> Facet:
        text = spelling.respelled(written, self._usage)
        if (source := self._as_written(written)) != written:
            return Facet(kind, text, source, "translated")
        if self._corrects and len(text.split()) <= _TYPED:
            mended = spelling.corrected(text, self._usage, self._collection.has)
            if mended != text:
                return Facet(kind, mended, written, "corrected")
        return Facet(kind, text, written)

    def _as_written(self, english: str) -> str:
        """The Chinese for it, if it is a translation."""
        if english in self._sources:
            return self._sources[english]
        within = [source for phrase, source in self._sources.items() if phrase in english]
        around = [source for phrase, source in self._sources.items() if english in phrase]
        return "、".join(within or around[:1]) or english


def _is_instruction(sentence: str) -> bool:
    """Whether the reader says it, and not a paper's authors."""
    if not (cue := cues.CUE.match(sentence)):
        return bool(layout.OPERATOR.match(sentence))
    if cue.lastgroup == "doubt":
        return len(sentence.split()) <= 5
    is_mine = re.match(r"(?:I|also,? I|please)\b", sentence, re.I)
    return (cue.lastgroup == "refusal" and not sentence.startswith("We")) or (
        cue.lastgroup == "request" and bool(is_mine)
    )
