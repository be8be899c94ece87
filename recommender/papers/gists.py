"""What an abstract says: its problem, idea and result, and the one sentence that stands for it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from recommender.papers.identity import plain_words
from recommender.papers.labels import sentences
from recommender.papers.paper import Paper

Role = Literal["problem", "idea", "result", ""]

_READ = 6000  # letters
_STEM = 5  # letters
_SHORTEST = 30  # letters
_NAME_ONLY = 90  # letters
_WHOLE = 60  # letters that a sentence needs to say something by itself

_UNSPACED_END = re.compile(r"(?<=[a-z]{3}\.)(?=[A-Z][a-z]+,? )")  # where paragraphs were joined

_HEADINGS: dict[Role, str] = {
    "problem": "background|introduction|context|importance|motivation|rationale|objective|aim"
    "|purpose|goal|study objective",
    "idea": "design|setting|method|material|participant|patient|subject|intervention|main outcome"
    "|measure|data source|study (?:design|selection)|research design|search",
    "result": r"(?:\w+ )?(?:result|finding)|(?:authors'? |reviewer'?s'? )?conclusion|interpretation"
    "|discussion|data synthesis",
    "": "funding|trial registration|availability|copyright",
}
_HEADING = re.compile(
    r"\[?(?:"
    + "|".join(f"(?P<{role or 'other'}>{words})" for role, words in _HEADINGS.items())
    + r")s?(?:[\w /&,]{0,30}[:\]]|;|--|\.$|(?-i:(?= [A-Z][a-z ])))\s*",
    re.I,
)
_CONCLUSION_HEADING = re.compile(r"conclusion|interpretation", re.I)

_PAPER = r"(?:paper|work|study|article|review|survey)"
_AUTHORS = rf"\b(?:we|I|the authors?|th(?:is|e present) (?:\w+ )?{_PAPER})"
_WE = rf"{_AUTHORS} (?:\w+ )?"
_PROPOSES = re.compile(
    rf"{_WE}(?:propos|introduc|present|develop|releas|formulat|argu|advocat)e?[sd]?\b"
    r"(?! (?:\w+ )?evidence)|\b[Ww]e design\b|\bby (?:introducing|proposing)\b|我们提出|本文提出"
    r"|\b(?:is|are) (?:\w+ly )?(?:proposed|introduced)\b| and (?:propose|introduce) ",
    re.I,
)
_CLAIMS = re.compile(
    rf"{_AUTHORS} \w|\bour (?:method|approach|model)|\b(?:is|are) proposed|本文|我们", re.I
)
_FINDS = re.compile(
    rf"{_WE}(?:show|prov|establish|deriv|provid|giv|find|found|demonstrat|identif|reveal|buil"
    r"|construct|characteri[sz]|resolv|extend|discover|observ|report|uncover)"
    r"(?:e?[sd]?|y|ies|ied|t)\b",
    re.I,
)
_CONCLUDES = re.compile(
    r"\b(?:results?|findings?|data|study|studies|analys[ie]s|evidence|trial) (?:[\w-]+ ){0,4}?"
    r"(?:show|suggest|indicat|demonstrat|reveal|support|confirm)|\bconclu[ds]|^in summary"
    r"|^(?:thus|overall|taken together|collectively)\b|结果表明",
    re.I,
)
_RESULT = re.compile(
    r"\b(?:(?:experiments?|evaluations?|simulations) (?:\S+ ){0,12}?(?:show|demonstrat|confirm"
    r"|validat|verif|reveal|indicat)|outperform|achieves|surpass|empirically"
    r"|significantly (?!\w+s\b)|was (?:higher|lower|greater|associated|similar))"
    r"|\bp ?[<=]|\d ?%|\bCI\b",
    re.I,
)
_OWN = re.compile(
    rf"{_AUTHORS} \w|\bour\b|\b(?:was|were|is|are) (?:\w+ly )?(?:randomi[sz]ed|assigned|assessed"
    r"|studied|evaluated|investigated|compared|enrolled|conducted|performed|treated|presented"
    r"|described|reviewed)\b|本文|我们",
    re.I,
)
_PAST = re.compile(r"\b(?:was|were|did|had|(?:[Ww]e|authors) \w+ed)\b")
_AIM = re.compile(r"\b(?:aim|objective|purpose)s? (?:of|was)\b|\b(?:undertaken|conducted|sought)\b")
_FIGURE = re.compile(r"[<=%]|\d\.\d")
_ADVICE = re.compile(r"\b(?:should|needs?|will|must)\b")
# A side result, or a call for more work.
_ASIDE = re.compile(
    rf"^(?:in addition|additionally|moreover|further|finally|lastly|second|third|next|however)"
    rf"|{_AUTHORS} (?:also|further|additionally|finally|then)\b|\b(?:further|future|more|larger)"
    r" (?:\w+ )?(?:stud|research|work|trial|investig)|©|\bNCT\d"
    r"|\b(?:is|are) (?:needed|warranted|discussed)"
    r"|^(?:extensive|more broadly|to further)|\binsights?\b",
    re.I,
)
# These lean on a sentence that a card lacks.
_POINTER = re.compile(
    r"^(?:it(?! is \w+ that)|they|both|such|other|also)\b|\bthe (?:latter|former)\b"
    r"|\b(?:this|these|such(?! as| that))\b"
    rf"(?! (?:\w+ )?(?:{_PAPER}|trial|report|results|findings|data|observations))"
    r"(?: (?P<noun>\w+))?",
    re.I,
)
_CLAUSE_START = re.compile(
    r"[;:] |—|, (?=which |while |by |\w+ing )| (?=that \w+s (?:this|these|such) )"
)
_SOLVES = r"(?:address|resolv|overcom|tackl|bridg|clos|fill|eliminat|solv|mitigat|break|fix)\w*"
# "We close this gap by introducing X" is "We introduce X".
_BY_PROPOSING = re.compile(
    r"^We (?:\w+ ){1,3}th(?:is|ese) (?:[\w-]+ ){0,2}?by (?P<verb>introduc|propos)ing "
    rf"|^We (?:\w+ ){{0,2}}{_SOLVES} th(?:is|ese) (?:[\w-]+ ){{0,2}}?(?:with|via) "
)
_SOLVING_IT = re.compile(
    rf",? (?:(?:that|which|designed to|to) )?(?:\w+ly )?{_SOLVES} (?:this|these|such)"
    r"(?: [\w-]+){0,3}?(?= (?:by|through|via|with|using) |[,.:])"
)
_DESCRIBES = re.compile(rf"{_WE}(?:propose|introduce|present|develop)s? ", re.I)
_THESE = re.compile(r"(?<=\w )(?<!of )(?:these|such(?! as| an?| that)) (?=\w+ \w|\w+s\b)")
_LEAD_IN = re.compile(
    r"^(?:\(\w{1,3}\) |(?:in (?:conclusion|summary)|overall|taken together|collectively|thus|hence"
    r"|therefore|furthermore|in addition|moreover|(?:it is|we) concluded? that),? "
    rf"|to {_SOLVES} (?:in )?(?:th(?:is|ese|e gap)|such|it|both)\b[^,]{{0,80}}, "
    rf"|(?:here|to th(?:is|at) end|in th(?:is|e present) (?:\w+ )?{_PAPER}),? (?=we |this )"
    r"|(?:[^,]{0,80}\b(?:th(?:is|ese|ose)|them|its?|such)\b|motivated|inspired|in response|instead"
    r"|building on th|in contrast|specifically|concretely|to address|to further|then)[^,]{0,80}, "
    r"(?=we |this (?:paper|work) |in this (?:paper|work)))+",
    re.I,
)


class Sentence(NamedTuple):
    text: str
    role: Role
    heading: str  # that of its section, in a structured abstract


@lru_cache(maxsize=512)  # most cards stay from one thumb to the next
def summary(paper: Paper) -> str:
    """Give the gist as a card shows it. One that only names a method runs on into the next."""
    parts = [sentence.text for sentence in read_abstract(paper.abstract)]
    if not (main := gist(paper.own_title, paper.abstract)):
        return ""
    text, following = standing_alone(main), parts[parts.index(main) + 1 :]
    # A label that was derived from this sentence has said it already.
    if paper.title_derived and following and _stems(paper.title) <= _stems(text):
        return standing_alone(following[0])
    runs_on = len(text) < _NAME_ONLY and following and not _is_study(read_abstract(paper.abstract))
    return f"{text} {following[0]}" if runs_on else text


@lru_cache(maxsize=512)
def gist(title: str, abstract: str) -> str:
    """Find the sentence that says what a paper contributes or, of a study, what it found."""
    read = read_abstract(abstract)
    if not (
        telling := [s for s in read if len(s.text) > _SHORTEST and "://" not in s.text] or read
    ):
        return ""
    claims = (_findings if _is_study(read) else _contributions)(telling)
    stems = _stems(title)

    def merit(place: int) -> float:
        sentence = telling[place].text
        alone = standing_alone(sentence)
        restates = len(stems & _stems(alone)) / max(1, len(stems))
        leans = _pointer_in(alone) is not None
        return claims[place] + 2 * (restates - leans - bool(_ASIDE.search(sentence)))

    return telling[max(range(len(telling)), key=merit)].text


def _is_study(read: list[Sentence]) -> bool:
    """Tell a report of what was found from a paper that says "we propose" or "we prove"."""
    past = sum(bool(_PAST.search(sentence.text)) for sentence in read)
    claims = (s for s in read if _CLAIMS.search(s.text) and not _PAST.search(s.text))
    return past > len(read) / 4 or any(map(_is_conclusion, read)) or not any(claims)


def _contributions(read: list[Sentence]) -> list[float]:
    """Score the sentences of a paper that makes or proves something. Its first claim leads."""
    scores, has_proposed = [], False
    for place, sentence in enumerate(read):
        text = standing_alone(sentence.text)
        if _PROPOSES.search(text):
            claim, has_proposed = 3.5 if has_proposed else 5, True
        elif _FINDS.search(text):
            claim = 3.5
        elif _CONCLUDES.search(sentence.text) or re.match(_WE, text, re.I):
            claim = 2.5
        else:
            claim = 1 if sentence.role in ("idea", "result") or sentence is read[-1] else 0
        scores.append(claim - place / len(read) / 2)
    return scores


def _findings(read: list[Sentence]) -> list[float]:
    """Score the sentences of a study or a review, which concludes late and after its figures.

    The weights are fitted to structured abstracts that had their headings taken away.
    """
    last_figure = max((n for n, s in enumerate(read) if _FIGURE.search(s.text)), default=-1)
    scores = []
    for place, (text, role, _) in enumerate(read):
        score = 2.5 * place / len(read) - (place <= last_figure) - (place < last_figure)
        score += (bool(_CONCLUDES.search(text)) - bool(_ADVICE.search(text))) / 2
        if _is_conclusion(read[place]):
            score += 4 if _HEADING.match(text) else 3
        elif role == "problem" or _AIM.search(text) or (not role and read[place].heading):
            score -= 1.5
        scores.append(score)
    return scores


def _is_conclusion(sentence: Sentence) -> bool:
    return bool(_CONCLUSION_HEADING.search(sentence.heading))


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in plain_words(text) if len(word) > 3}


def without_lead_in(sentence: str) -> str:
    """Drop a heading, and words such as "To address this", which point to other sentences."""
    heading = found[0] if (found := _HEADING.match(sentence)) else ""
    # Without a colon or capitals, it may be a name: "Importance Sampling is …".
    may_be_name = heading.istitle() and heading.rstrip()[-1].isalpha() and "Concl" not in heading
    rest = _LEAD_IN.sub("", sentence.removeprefix("" if may_be_name else heading)).removesuffix(";")
    is_plain = rest.partition(" ")[0].islower()  # unlike "mRNA"
    return rest[0].upper() + rest[1:] if rest != sentence and is_plain else rest


def standing_alone(sentence: str) -> str:
    """Leave out of a sentence what only those before it explain, as far as it stays whole."""
    rest = without_lead_in(sentence)
    rest = _BY_PROPOSING.sub(lambda found: f"We {found['verb'] or 'propos'}e ", rest)
    rest = _SOLVING_IT.sub(lambda found: "…" if found.start() > _WHOLE / 2 else found[0], rest)
    if _DESCRIBES.search(rest):  # in a finding, "these patients" is not "patients"
        rest = _THESE.sub("", rest)
    if pointer := _pointer_in(rest):
        starts = [found.start() for found in _CLAUSE_START.finditer(rest, _WHOLE, pointer)]
        rest = f"{rest[: starts[-1]]}…" if starts else rest
    return rest.replace("….", "…")


def _pointer_in(sentence: str) -> int | None:
    """Find the first word such as "this" that points out of a sentence."""
    for found in _POINTER.finditer(sentence):
        if not (
            found["noun"] and found["noun"][:_STEM].lower() in sentence[: found.start()].lower()
        ):
            return found.start()
    return None


@lru_cache(maxsize=512)
def read_abstract(abstract: str) -> list[Sentence]:
    """Cut an abstract into sentences, each with its role: by headings, or else by its wording."""
    parts = [part.strip() for s in sentences(abstract[:_READ]) for part in _UNSPACED_END.split(s)]
    headings = [_HEADING.match(part) for part in parts]
    if sum(map(bool, headings)) < 2:
        found = zip(parts, _roles(parts), headings, strict=True)
        return [
            Sentence(part, role, heading[0] if heading else "") for part, role, heading in found
        ]
    read, latest = [], Sentence("", "problem", "")
    for part, heading in zip(parts, headings, strict=True):
        if heading:
            latest = Sentence("", next((r for r in _HEADINGS if r and heading[r]), ""), heading[0])
        read.append(latest._replace(text=part))
    return read


def _roles(parts: list[str]) -> list[Role]:
    """Find where the authors' own work starts, and where its results do."""

    def first(start: int, *signs: re.Pattern[str]) -> int:
        fitting = (n for n in range(start, len(parts)) if any(s.search(parts[n]) for s in signs))
        return next(fitting, len(parts))

    idea = first(0, _PROPOSES, _OWN)
    if "".join(parts[idea : idea + 1]).startswith("However"):  # "However, we find that they fail"
        idea = min(first(idea + 1, _PROPOSES, _OWN), len(parts) - 1)
    if idea == len(parts):  # an impersonal report, or an essay
        result = first(1, _RESULT, _CONCLUDES)
        return ["" if n < min(result, len(parts) - 1) else "result" for n in range(len(parts))]
    proposal = first(idea, _PROPOSES)
    after = 1 + (proposal if proposal < len(parts) else idea)
    result = min(first(after, _RESULT, _CONCLUDES, _FINDS), max(after, len(parts) - 1))
    return [
        "problem" if n < idea else "idea" if n < result else "result" for n in range(len(parts))
    ]


def marked_parts(abstract: str) -> list[tuple[Role, str]]:
    """Cut an abstract where its role changes. One that has headings of its own stays whole."""
    read = read_abstract(abstract)
    roles = {sentence.role for sentence in read} - {""}
    if len(roles) < 2 or sum(bool(sentence.heading) for sentence in read) > 1:
        return [("", abstract)]
    starts, position = dict[Role, int](), 0
    for sentence in read:
        position = abstract.index(sentence.text, position)
        starts.setdefault(sentence.role, position)
    ends = [*list(starts.values())[1:], len(abstract)]
    return [(role, abstract[a:b]) for (role, a), b in zip(starts.items(), ends, strict=True)]
