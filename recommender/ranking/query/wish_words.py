"""The words in a clause that may ask for a kind of paper, or for an institution's papers."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from recommender.papers import institutions
from recommender.papers.lists import Papers
from recommender.ranking.query.facets import Facet
from recommender.text import chinese, tokens

Clause = re.Match[str]

NEVER_SUBJECTS = ("oral", "spotlight", "code")  # unlike "position papers", which one may follow
HEDGE = re.compile(
    r"\b(?:prefer\w*|ideally|especially|also|too|plus|includ\w+|bonus|if possible|nice|even|mostly"
    r"|maybe|as well|first|such as|for example)\b|\be\.g|例如|比如"
    r"|最好|[优優]先|尤其|特[别別]|也|包括",
    re.I,
)

_PAPERS = r"(?:papers?|articles?|preprints?|work|research|studies|ones|those|论文|論文|文章|工作)"
_CODE = r"(?:(?:open[- ]source|source|public|released|available|their) )*code(?:bases?)?"
_HAVE = (
    r"(?:with|w/|(?:that |which |must )(?:comes? with|ha(?:ve|s)|release|include|provide|share)s?)"
)
_RANDOMISED = r"randomi[sz]ed(?: controlled| clinical)*"
_DOCUMENT = r"(?: ?(?:papers?|articles?|论文|論文|文章))"
# For each kind: words that can mean nothing else, and words that may as well be a subject.
_WORDINGS = {
    "oral": (
        rf"orals|oral(?:{_DOCUMENT}| talks?)|oral(?=(?: ?/ ?| and | or | ?[和或])spotlight)"
        r"|(?:accepted|presented) as (?:an? )?orals?|口[头頭](?:报告|報告)",
        r"oral(?: presentations?)?",
    ),
    "spotlight": (
        rf"spotlights|spotlight(?:{_DOCUMENT}| talks?)|(?:亮[点點]|焦[点點]){_DOCUMENT}",
        r"spotlight(?: presentations?)?",
    ),
    "position": (
        rf"position{_DOCUMENT}|(?:立[场場]|[观觀][点點]){_DOCUMENT}",
        r"position (?:track|pieces|statements)",
    ),
    "review": (
        rf"(?:review|survey){_DOCUMENT}|(?:文[献獻]|系[统統])?[综綜]述",
        r"(?:systematic |literature )?reviews?|surveys?|meta-?analys[ei]s",
    ),
    "trial": (
        r"RCTs|随机对照试验|隨機對照試驗",
        rf"(?:(?:{_RANDOMISED}|clinical|controlled) )?trials|RCT|临床试验|臨床試驗",
    ),
    "code": (
        rf"(?:{_PAPERS} )?{_HAVE} {_CODE} (?:available|released)|{_PAPERS} {_HAVE} {_CODE}"
        rf"|(?:that|which|must) (?:comes? with|ha(?:ve|s)|releases?) {_CODE}"
        r"|(?:附?[有带帶附含]|提供|[开開]源了?)(?:[开開]源)?(?:[代源]|程式)[码碼]的?|代[码碼][开開]源的?",
        rf"{_HAVE} {_CODE}|code (?:is )?available",
    ),
}
_KIND = re.compile(
    r"(?<![a-z0-9+\"“-])(?:"
    + "|".join(
        f"(?P<{kind}{suffix}>{wordings[n]})"
        for n, suffix in enumerate(("", "_maybe"))
        for kind, wordings in _WORDINGS.items()
    )
    + r")(?![a-z0-9-])",
    re.I,
)
_INSTITUTION = re.compile(
    r"\b(?P<lead>from|by|out of) (?P<names>\w.{1,80}?)"
    r"(?= (?:on|about|with|that|only|please)\b|\s*$)"
    r"|(?:(?P<from>[来來]自)|^[我想要看找只仅僅]*) ?(?P<chinese>.{2,30}?) ?(?:[发發]表)?的",
    re.I,
)
# What says nothing of a subject: "please show me only the best …".
_FILLER = re.compile(
    r"\b(?:I(?:['’][md]| am| would)?|we|me|want|need|like|looking for|interested in|show|give|find"
    r"|list|recommend|read|see|to|please|only|just|all|any|some|an?|the|best|good|top|new|recent"
    rf"|latest|anything|and|or|but|{_PAPERS})\b|论文|論文|文章|工作|[我想要看找请請给給推荐薦只仅僅的和或]"
    rf"|{HEDGE.pattern}|[\W_]",
    re.I,
)
# What may follow a wish. Any other word makes it part of a name, as in "oral cancer".
_CONNECTOR = re.compile(
    rf"\s*(?:{_PAPERS}|的|$|(?P<preposition>on|about|of|in|for|regarding|related to)\b|[关關][于於]"
    r"|[中里裡]的?)|(?=\s*(?:(?:from|by|with|that|which|only|please|and|or)\b|[/和或]))"
    rf"|(?=\s*(?:{HEDGE.pattern}))|(?<=[文述告])(?= )",
    re.I,
)
_NAME_FIRST = re.compile(r"\s*(?P<names>[A-Z][\w ]{1,60}?) papers\b")
_AN_ACT = re.compile(r"\w+ing|.*(?:生成|[写寫])")  # "writing review articles"


class Mention(NamedTuple):
    facet: Facet
    start: int
    end: int  # past its connector: "oral papers on"
    is_evident: bool  # its words can be no subject


def mentions(clauses: Iterable[Clause], papers: Papers) -> Iterator[tuple[Clause, Mention]]:
    """Find each clause's possible wishes, with their places in the whole text."""
    open_list: list[Mention] = []  # an institution that ended the clause before
    for clause in clauses:
        words, offset = clause[0], clause.start()
        found = [*_kinds(words, papers), *_institutions(words, papers)]
        if open_list and clause.string[offset - 1] in ",，、":
            found += _further_institutions(words, papers, open_list[0])
        open_list = [m for m in found if m.facet.is_institution and m.end == len(words)]
        for mention in found:
            yield clause, mention._replace(start=offset + mention.start, end=offset + mention.end)


def names_subject(words: str) -> bool:
    return bool(_FILLER.sub("", words))


def _kinds(clause: str, papers: Papers) -> Iterator[Mention]:
    for found in _KIND.finditer(clause):
        kind, _, maybe = str(found.lastgroup).partition("_")
        connector = _CONNECTOR.match(clause, found.end())
        if not (connector or found[0].endswith("的")):  # "有代码的扩散模型"
            continue
        before, after = clause[: found.start()], clause[found.end() :]
        leads = not names_subject(_KIND.sub(" ", before))
        if kind == "code" and found[0].endswith("的"):  # "带代码的推理" is reasoning with code
            is_evident = not names_subject(after) or _speaks_of_papers(clause)
        elif not maybe:
            is_evident = leads or kind in NEVER_SUBJECTS or _is_noun_phrase(_KIND.sub(" ", before))
        elif kind == "code":  # "papers on agents with code", but "reasoning with code"
            is_evident = leads or _speaks_of_papers(before) or bool(_KIND.search(before))
        else:
            is_evident = _reads_as_kind(kind, found[0].lower(), _KIND.sub("", after), leads)
            is_evident = is_evident and bool(papers.of_kind([kind]).any())
        if is_evident or leads or not maybe or kind == "code":
            end = (connector or found).end()
            yield Mention(Facet("filter", kind, found[0]), found.start(), end, is_evident)


def _reads_as_kind(kind: str, words: str, after: str, leads: bool) -> bool:
    """Judge words such as "oral" or "trials" by what follows them."""
    preposition = _preposition(after)
    if kind in NEVER_SUBJECTS:  # "oral presentations on agents", but "… in the classroom"
        return not names_subject(after) or preposition in ("on", "about")
    # "Trials of aspirin", but there are "surveys of galaxies" and "reviews of hotels".
    is_of = preposition == "of" and words not in ("surveys", "reviews")
    is_plural = words.endswith("s") and not words.endswith("sis")  # "A review of …" is a title
    return leads and is_plural and (is_of or preposition in ("on", "about"))


def _preposition(rest: str) -> str:
    """Find what joins a wish, or a run of them, to its subject: "reviews and trials of …"."""
    found = _CONNECTOR.match(re.sub(r"^(?:\s*(?:and\b|or\b|/))+", "", rest))
    return (found and found["preposition"]) or ""


def _is_noun_phrase(words: str) -> bool:
    own = _FILLER.sub(" ", words).lower().split()
    return tokens.STOP_WORDS.isdisjoint(own) and not _AN_ACT.fullmatch(" ".join(own))


def _speaks_of_papers(words: str) -> bool:
    return bool(re.search(rf"\b{_PAPERS}\b|论文|論文|文章|工作", words, re.I))


def _institutions(clause: str, papers: Papers) -> Iterator[Mention]:
    if first := _NAME_FIRST.match(clause):  # "Stanford papers", but also "Meta papers"
        for facet in _known(first["names"], papers):
            yield Mention(facet, *first.span(), is_evident=False)
    for found in _INSTITUTION.finditer(clause):
        whole, before = found["names"] or found["chinese"], clause[: found.start()]
        known = _known(whole, papers)
        if not known or (found["lead"] == "by" and papers.by_author(whole)):
            continue
        if found["chinese"]:  # "清华大学的…", but "北京的空气污染"
            is_evident = bool(found["from"] or whole.endswith(("学", "學", "院", "室")))
            is_evident |= not names_subject(clause[found.end() :])
        elif re.search(rf"\b{_PAPERS} $", before, re.I) or not names_subject(before):
            is_evident = True
        elif whole.islower():  # "learning from data", whatever some author gave as an address
            if " " not in whole:
                continue
            is_evident = False
        else:
            is_evident = _speaks_of_papers(before) or bool(_KIND.search(before))
        end = (_CONNECTOR.match(clause, found.end()) or found).end()
        yield from (Mention(facet, found.start(), end, is_evident) for facet in known)


def _further_institutions(clause: str, papers: Papers, earlier: Mention) -> list[Mention]:
    """Read a clause that goes on with a list: "from Stanford, Berkeley and CMU"."""
    completed = "from " + re.sub(r"^\s*(?:(?:and|or) )?", "", clause)
    own = (mention for mention in _institutions(completed, papers) if not mention.start)
    shift = len(clause) - len(completed)
    return [Mention(facet, 0, end + shift, earlier.is_evident) for facet, _, end, _ in own]


def _known(names: str, papers: Papers) -> list[Facet]:
    """Make a filter of one name or several, if each is all of some institution's name."""

    def english(written: str) -> str:
        senses = _in_english(written.removeprefix("the "))
        return next(filter(papers.is_institution, senses), "")

    several = [names] if english(names) else re.split(" or | and |[/和或]", names)
    facets = [Facet("filter", english(name), name, is_institution=True) for name in several]
    return facets if all(facet.text for facet in facets) else []


def _in_english(name: str) -> list[str]:
    if not chinese.is_in(name):
        return [name]
    dictionary = chinese.dictionary()
    word = dictionary.simplified(name)
    senses = dictionary.senses(word) + dictionary.senses(f"{word}大学")
    return [institutions.short_name(sense) for sense in senses]
