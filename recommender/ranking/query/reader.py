"""Cut a text into facets. Every wanted word ends up in one; the papers then weigh them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

from recommender.papers.lists import Papers
from recommender.ranking.config import RankingConfig
from recommender.ranking.corpus import Corpus
from recommender.ranking.query import cues, genre, keyphrases, layout, lists, other_tools, stance
from recommender.ranking.query.facets import Facet, Kind, Standing
from recommender.ranking.query.layout import Passage
from recommender.ranking.query.people import take_names
from recommender.ranking.query.stance import Span
from recommender.text import chinese, spelling, tokens
from recommender.text.languages import language

_KEYWORDS = re.compile(r"[a-z][\w-]*(?: [a-z][\w-]*){0,3}")  # a line typed under a pasted page
_YOU = re.compile(r"\b[Yy]our?\b")  # "If you would like to work on …" is no wish of the writer's
_TYPED = 20  # words, at most. Anything longer was pasted, and is not corrected
_OWN_NAME = 40  # letters, at most, of a request that needs no shorter name
_BYLINE = 4  # lines, at most, between a title and its abstract


class WholeCollection(Protocol):
    """All papers, of which a corpus may be only a sample."""

    @property
    def papers(self) -> Papers: ...

    def has(self, term: str) -> bool: ...


class FacetReader:
    """Reads one text. Unless it `corrects`, it takes every spelling as meant."""

    def __init__(
        self, corpus: Corpus, whole: WholeCollection, config: RankingConfig, corrects: bool = True
    ) -> None:
        self._corpus, self._usage, self._whole = corpus, corpus.usage, whole
        self._config, self._corrects = config, corrects
        self._translation: chinese.Translation | None = None

    def read(self, text: str) -> list[Facet]:
        """Find the facets, in the order of the text."""
        if chinese.is_in(text):
            is_needless = self._corpus.languages[:1] == ["Chinese"]
            self._translation = chinese.translate(text, self._usage, keep_words=is_needless)
            text = self._translation.text
        passages = layout.passages(text)
        facets = list(self._read_passages(passages))
        lines = [passage.text for passage in passages]
        is_listing = sum(f.kind == "subject" and f.standing == "stated" for f in facets) > 1
        is_outline = any(passage.details or passage.is_numbered for passage in passages)
        if not (is_listing or is_outline) and genre.is_question(lines, self._corpus):
            facets = list(self._read_question(lines))
        distinct: dict[tuple[str, ...], Facet] = {}
        for facet in facets:
            same = (facet.kind, *tokens.terms(facet.text))
            if same not in distinct or facet.standing == "stated":
                distinct[same] = facet
        return list(distinct.values())

    def _read_question(self, lines: list[str]) -> Iterator[Facet]:
        """Read all but the refusals as one subject, which the question itself names if it can."""
        parts = [part for line in lines for part in layout.sentences(line)]
        told = dict.fromkeys(part for part in parts if _is_instruction(part, only_against=True))
        subject = self._subject(" ".join(part for part in parts if part not in told), "stated")
        telling = (q for q in genre.questions(lines) if lists.is_known_subject(q, self._corpus))
        yield replace(subject, keyphrase=next(telling, subject.keyphrase))
        yield from self._read_passages(list(map(Passage, told)))

    def _read_passages(self, passages: list[Passage]) -> Iterator[Facet]:
        abstracts, passages = self._take_abstracts(passages)
        lines = [line for passage in passages for line in (passage.text, *passage.details)]
        is_page = genre.is_page(lines, is_translated=bool(self._translation))
        is_page |= any(passage.is_heading for passage in passages)
        for abstract in abstracts:  # on a page, it may as well be about an evening school
            yield self._subject(abstract, "mentioned" if is_page else "stated")
        for passage in passages:
            for facet in self._read_passage(passage, is_page):
                yield facet if is_page else replace(facet, line=passage.text)

    def _take_abstracts(self, passages: list[Passage]) -> tuple[list[str], list[Passage]]:
        """Part the abstracts, with their titles, from the other passages and any instructions."""
        abstracts: list[str] = []
        rest: list[Passage] = []
        for passage in passages:
            text, parts = passage.text, layout.sentences(passage.text)
            is_typed = len(text.split()) < 3 * _TYPED and not cues.OF_A_PAPER.search(text)
            may_refuse = is_typed and len(parts) > 1
            told = dict.fromkeys(
                p for p in parts if _is_instruction(p) or (may_refuse and self._refuses(p))
            )
            body = " ".join(part for part in parts if part not in told)
            is_labelled = bool(rest) and rest[-1].text.lower().rstrip(":") == "abstract"
            is_item = passage.details or stance.has_label(text)
            if is_item or not (is_labelled or genre.is_abstract(body)):
                rest.append(passage)
                continue
            above = range(len(rest))[-_BYLINE - 1 :]
            title = next((n for n in above if genre.is_title_of(rest[n].text, body)), None)
            if (
                title is None
                and is_labelled
                and genre.is_front_page([rest[n].text for n in above][:-1])
            ):
                title = above[0]  # though the abstract has few of its words
            if title is not None and (is_labelled or not genre.is_page([rest[title].text])):
                body, rest[title:] = f"{rest[title].text}. {body}", []
            elif is_labelled:
                rest.pop()
            abstracts.append(body)
            rest += map(Passage, told)
        return abstracts, rest

    def _refuses(self, sentence: str) -> bool:
        spans = stance.spans(sentence, self._usage, is_personal=False)
        return any(span.stance == "refused" for span in spans)

    def _read_passage(self, passage: Passage, is_page: bool) -> Iterator[Facet]:
        text = passage.text
        if other_tools.is_boolean_query(text):
            wanted, refused = other_tools.read_boolean_query(text, self._usage)
            yield from (replace(self._facet("subject", words), passage=text) for words in wanted)
            yield from (replace(self._facet("refusal", words), passage=text) for words in refused)
        elif language(text) not in ("", "English", "Chinese"):  # whose grammar is unknown
            yield from self._operators(text)
            if text := layout.OPERATOR.sub("", text).strip():
                yield Facet("subject", text, text, standing="mentioned" if is_page else "stated")
        elif passage.details or (passage.is_numbered and is_page):
            yield from self._read_item(passage)
        else:
            yield from self._read_sentences(passage, is_page)

    def _read_item(self, item: Passage) -> Iterator[Facet]:
        """Read an item of an outline, with all that it wants under it, as one subject."""
        wanted = []
        for line in (item.text, *item.details):
            yield from self._operators(line)
            for _, spans in self._spans(line, is_personal=False):
                yield from self._refusals(spans, is_prose=True, is_detail=line != item.text)
                wanted += [
                    span.text
                    for span in spans
                    if span.stance not in ("refused", "doubted", "aside")
                ]
        if not (wanted and (head := lists.trimmed(wanted[0]))):
            return
        subject = self._subject(head, "asked")
        if len(wanted) > 1:
            text = spelling.respelled(" ".join(wanted), self._usage)
            # A head such as "Methods" says nothing, and the lines under it name the subject.
            is_echoed = set(tokens.content_terms(head)) & set(tokens.terms(" ".join(wanted[1:])))
            is_telling = is_echoed or lists.is_known_subject(head, self._corpus)
            name = keyphrases.name(subject.text if is_telling else text, self._corpus, text)
            change = "" if subject.change == "corrected" else subject.change
            subject = replace(subject, text=text, change=change, keyphrase=name)
        passage = self._as_written("\n".join([item.text, *item.details]))
        yield replace(subject, is_item=bool(item.details), passage=passage)

    def _read_sentences(self, passage: Passage, is_page: bool) -> Iterator[Facet]:
        text = passage.text
        is_personal = is_page or bool(cues.PERSON.search(text) or cues.INFORMAL.search(text))
        is_personal |= len(layout.sentences(text)) > 1
        yield from self._operators(text)
        read = list(self._spans(text, is_personal))
        telling = (s for s, spans in read if any(span.stance != "refused" for span in spans))
        has_several = len(list(filter(lists.trimmed, telling))) > 1
        for sentence, spans in read:
            is_prose = is_page or sentence.endswith(":")
            is_prose |= has_several and bool(
                genre.is_statement(sentence) or cues.PERSON.search(sentence)
            )
            is_prose |= any(span.stance == "background" for span in spans)
            is_prose &= not _KEYWORDS.fullmatch(sentence)
            found = list(self._refusals(spans, is_prose=is_prose))
            for span in spans:
                if span.stance == "asked" and is_page and _YOU.search(sentence):
                    span = span._replace(stance="mentioned")
                elif (
                    span.stance == "mentioned"
                    and has_several
                    and not is_page
                    and self._is_remark(span.text)
                ):
                    span = span._replace(stance="doubted")
                found += self._subjects(span, is_prose=is_prose, is_page=is_page)
            written = self._as_written(sentence)
            yield from (replace(facet, passage=written) for facet in found)

    def _is_remark(self, text: str) -> bool:
        """Tell whether text names a subject, and then only says something about it."""
        remark, usage = cues.REMARK.match(text), self._usage
        return bool(
            remark
            and keyphrases.topicality(remark[0], usage)
            > keyphrases.topicality(text[remark.end() :], usage)
        )

    def _spans(self, line: str, is_personal: bool) -> Iterator[tuple[str, list[Span]]]:
        """Yield each sentence with its spans. "Not relevant:" casts doubt on all of its line."""
        is_refusing = stance.has_label(line, "refusal")
        for sentence in layout.sentences(layout.OPERATOR.sub("", line)):
            spans = stance.spans(sentence, self._usage, is_personal)
            if is_refusing:
                spans = [
                    s._replace(stance="aside") if s.stance == "mentioned" else s for s in spans
                ]
            yield sentence, spans

    def _subjects(self, span: Span, *, is_prose: bool, is_page: bool) -> Iterator[Facet]:
        corpus, config, text = self._corpus, self._config, span.text
        if span.stance == "refused":
            return
        if span.stance in ("background", "doubted", "aside"):
            words = cues.CAREER.sub(",", cues.CUE.sub(",", text))
            if words := lists.trimmed(spelling.respelled(words, self._usage)):
                subject = self._facet("subject", lists.trimmed(text), span.stance)
                yield replace(subject, text=words, keyphrase=keyphrases.name(words, corpus))
            return
        names, text = take_names(text, self._whole.papers, self._usage)
        is_asked = span.stance == "asked"
        standing: Standing = "aside" if is_page and not is_asked else "stated"  # a page's own names
        yield from (Facet("subject", name, name, "", standing, is_author=True) for name in names)
        if is_prose:
            clauses = lists.clauses(text, corpus, config, is_asked=is_asked)
            is_list = sum(map(lists.is_bare, clauses)) > 1
            for clause in clauses:
                standing = "mentioned"
                if is_asked and f"{clause}:" not in text:  # not "I work on three things: …"
                    is_just_typed = not is_page and clause == clauses[0]
                    standing = self._standing_of_request(clause, is_list, is_just_typed)
                yield self._subject(clause, standing)
        elif is_asked or not genre.is_statement(text):
            for item in lists.wanted_items(text, corpus, config):
                yield self._subject(item, "stated")
        elif statement := lists.trimmed(text):
            yield self._subject(statement, "stated")

    def _standing_of_request(self, clause: str, is_list: bool, is_just_typed: bool) -> Standing:
        """Judge a clause after "I work on". A name that is specific enough has full weight."""
        is_known = lists.is_known_subject(clause, self._corpus)
        if lists.is_bare(clause):
            return "stated" if is_known or is_list or " " in clause else "asked"
        return "asked" if is_known or is_just_typed else "mentioned"

    def _refusals(
        self, spans: list[Span], *, is_prose: bool, is_detail: bool = False
    ) -> Iterator[Facet]:
        for span in (span for span in spans if span.stance == "refused"):
            names, text = take_names(span.text, self._whole.papers, self._usage)
            yield from (Facet("refusal", name, name, is_author=True) for name in names)
            named, described = lists.refused_items(text)
            described |= is_detail
            for item in named:
                is_evident = not (is_prose and (span.is_doubtful or described))
                if is_evident or lists.is_known_subject(item, self._corpus):
                    standing: Standing = "mentioned" if described else "stated"
                    yield self._facet("refusal", item, standing)
            if described:
                yield self._facet("refusal", lists.trimmed(text), "aside")

    def _operators(self, line: str) -> Iterator[Facet]:
        for found in layout.OPERATOR.finditer(line):
            words = found["phrase"] or found["word"]
            kind: Kind = "required" if found["sign"] in "+＋" else "excluded"
            if take_names(words, self._whole.papers, self._usage)[0] == [words]:
                yield Facet(kind, words, words, is_author=True)
            else:
                yield self._facet(kind, words)

    def _subject(self, written: str, standing: Standing) -> Facet:
        facet = self._facet("subject", written, standing)
        if facet.change == "translated" and standing in ("stated", "asked"):
            is_sure = chinese.has_research_term(facet.written)
            if not (is_sure or lists.is_known_subject(facet.text, self._corpus)):
                return replace(facet, standing="mentioned")
        is_named = standing == "asked" and len(written) <= _OWN_NAME
        if is_named or (standing == "stated" and len(written.split()) <= _TYPED):
            return facet
        return replace(facet, keyphrase=keyphrases.name(facet.text, self._corpus))

    def _facet(self, kind: Kind, written: str, standing: Standing = "stated") -> Facet:
        text = spelling.respelled(written, self._usage)
        if (source := self._as_written(written)) != written:
            return Facet(kind, text, source, "translated", standing)
        if self._corrects and standing in ("stated", "asked") and len(text.split()) <= _TYPED:
            mended = spelling.corrected(text, self._usage, self._whole.has)
            if mended != text:
                return Facet(kind, mended, written, "corrected", standing)
        return Facet(kind, text, written, "", standing)

    def _as_written(self, english: str) -> str:
        """Give the Chinese for it, if it is a translation."""
        return self._translation.source_of(english) if self._translation else english


def _is_instruction(sentence: str, only_against: bool = False) -> bool:
    """Tell whether the reader says a sentence, and not a paper's authors."""
    if not (cue := cues.CUE.match(sentence)):
        return bool(layout.OPERATOR.match(sentence))
    if cue.lastgroup == "doubt":
        return len(sentence.split()) <= 5
    is_mine = re.match(r"(?:I|also,? I|please)\b", sentence, re.I)
    return (cue.lastgroup == "refusal" and not sentence.startswith("We")) or (
        cue.lastgroup == "request" and bool(is_mine) and not only_against
    )
