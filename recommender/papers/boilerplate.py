"""What publishers and databases put around an abstract, or in place of one."""

import re

_FILLER = r"(?: (?:is|was|available|provided|found|given|for|this|the|article|paper|item|record))*"
_PLACEHOLDER = re.compile(
    rf"\W*(?:(?:there is )?no (?:english )?(?:abstract|summary|description){_FILLER}"
    rf"|(?:an |the )?(?:abstract|summary){_FILLER} (?:not|unavailable|missing|withheld){_FILLER}"
    r"|an abstract is not available for this content.*"
    r"|(?:this )?(?:article|paper|item) (?:has no|does not (?:have|include) an) abstract"
    r"|not (?:available|applicable|provided)|unavailable|(?:graphical |without )?abstract|tb[ad]"
    r"|international audience|peer reviewed|暂无摘要|无摘要|sin resumen|kein abstract(?: \w+)?)\W*",
    re.I,
)
# "Abstract reasoning is hard" starts with content.
_LABEL = re.compile(
    r"Abstract\s?[:.：—–]\s*|ABSTRACT\b[\s:.—–]*(?=[A-Z][a-z ])|摘\s?要[:：]\s*"
    r"|Abstract (?=(?:We|The|This|In|An?|Background|Objectives?|Purpose)\b)"
)
_ASIDE = re.compile(
    r" ?(?:\[(?:abstract )?from (?:the )?(?:authors?|publisher|contributor)\]"
    r"(?: ?\(?Copyright (?:of|applies|©).*)?|\(abstract truncated at \d+ words\)"
    r"|(?:graphical abstract:? ?)?\[(?:display omitted|figure not available[^\]]{0,30})\]\.?"
    r"|\((?:PsycInfo|PsycArticles|PsycBooks) Database Record(?:[^()]|\([^()]*\)){0,80}(?:\)\.?|$))",
    re.I,
)
# In brackets after the last sentence, these speak of the record and not of the study.
_OF_THE_RECORD = re.compile(
    r"^(?:\w+ )?copyright\b|©|\(c\) ?\d{4}|all rights reserved"
    r"|(?:printed|reproduced|published) (?:with|by) (?:the )?(?:kind )?permission"
    r"|document delivery|database record|^proquest:|^contains \w+ \w+|^references: \d+$"
    r"|^(?:[\w'’]+:? ){0,3}(?:abstracts?|summary|résumé)(?: d'auteur| modified|, edited)?\.?$"
    r"|^(?:th\w+ )?(?:abstract|summary) (?:\w+ )?(?:\w+ed|from|by|taken)\b"
    r"|^(?:authors?|publisher)(?:/\w+)*\.?$|^as provided\.?$|see (?:full ?)?text|^\w+ omitted\.?$",
    re.I,
)
_LAST_BRACKET = re.compile(
    r"(?<=[.!?。)\]”\"]) ?(?:\[([^\[\]]{1,800})\]|\(((?:[^()]|\([^()]*\)){1,800})\))\.?$"
)
_YEAR = r"(?:19|20)\d\d\b"
# Ordinary words open a notice only if no sentence goes on from them, as in "… to the states are".
_NO_VERB = r"(?! (?!(?:by|for|the|of|and|worldwide)\b(?!(?: the)? (?!the)[a-z]+ [a-z]))[a-z])"
_OPENING = (
    rf"(?:Crown )?(?:Copyright|COPYRIGHT):? ?(?:[©Ⓒ]|\([cC]\)|{_YEAR}{_NO_VERB})"
    rf"|[©Ⓒ](?![.,;]){_NO_VERB}"
    rf"|\([cC]\) ?(?:{_YEAR},? (?![a-z]{{4}})|The Author|(?:[A-Z][\w.,]* ){{1,6}}{_YEAR})"
    r"|Copyright (?:of [^a-z].{0,200}? (?:is the property of|belongs to) "
    rf"|(?:by )?(?:[A-Z][\w.,]* ){{1,8}}{_YEAR}[\W]*$)"
    rf"|(?:All [Rr]ights [Rr]eserved|This (?:article|work) is protected by copyright){_NO_VERB}"
    r"|Published(?: \d{4})? by(?: (?:[A-Z&]\S*|on behalf|of|for|the|and))+(?:$| rights reserved)"
    r"|This is an [Oo]pen[- ][Aa]ccess article"
    r"|Published \d{4}\. This article is|This article is (?:a U\.S\. Government work|licensed)"
)
# A notice follows a whole sentence, or has its year: "Excel© was used" is content.
_TAIL = re.compile(
    rf"(?:(?<=[.!?。)\]”\"%]) ?\(?(?:{_OPENING})| (?:Copyright:? ?)?© ?{_YEAR})(?!.{{800}})"
    r".*?(?=$| (?:Clinical )?[Tt]rial [Rr]egistration)"
)
# A holder's name has no ordinary words, so this cannot reach into the first sentence.
_HOLDER = (
    r"(?:[ ,]*(?:[A-Z\d&(][\w&()'’/-]*+|of|the|and|by|for|on behalf|et al|part|to|under"
    r"|exclusive|licen[cs]e|authors?)(?![\w(])){0,25}?"
)
_HEAD = re.compile(
    rf"(?:Copyright:? ?)?(?:©|\([cC]\)(?= ?{_YEAR})){_HOLDER}"
    r"(?:,? (?:Ltd|Inc|LLC|GmbH|AG|[BN]\.V|S\.[AL]|The Author\(s\))(?:\.|(?= ?[A-Z]))"
    r"|\.(?![A-Z]\.)|$)"
    r"(?: ?(?:Published by|All [Rr]ights|This is an open)[^.]{0,150}(?:\.V)?\.)* ?"
)
_LEGAL = re.compile(
    r"copyright|©|rights|licen[cs]|permi[st]|publish|reproduc|distribut|commercial|terms of|https?:"
    r"|open.access|public domain|abridged|warranty|users (?:may|should)|re-?use|government",
    re.I,
)
_SIGNS = ("©", "Ⓒ", "(c)", "copyright", "rights reserved", "published", "this article", "access")


def without_boilerplate(abstract: str) -> str:
    """Drop publishers' notices, and keep what the authors wrote, which may be nothing."""
    while (shorter := _stripped_once(abstract)) != abstract:
        abstract = shorter
    return "" if _PLACEHOLDER.fullmatch(abstract) else abstract


def _stripped_once(text: str) -> str:
    if start := _LABEL.match(text) or _HEAD.match(text):
        return text[start.end() :]
    # Searching is slow, so each pattern is tried only where its signs are.
    lower = text.lower()
    if "[" in text or "(psyc" in lower or "(abstract" in lower:
        text = _ASIDE.sub("", text)
    last = text.rstrip(".").endswith((")", "]")) and _LAST_BRACKET.search(text)
    if last and _OF_THE_RECORD.search(last[1] or last[2]):
        return text[: last.start()]
    if any(map(lower.__contains__, _SIGNS)):
        text = _TAIL.sub(_after_notice, text)
    return text.strip()


def _after_notice(tail: re.Match[str]) -> str:
    """Return the authors' own text that follows a notice, such as a summary for lay readers."""
    if tail[0].lstrip().startswith("(c)") and "(b)" in tail.string[: tail.start()]:
        return tail[0]  # the third of a list
    for sentence in re.finditer(r"(?<=[.)]) [A-Z].*?(?:\.(?= [A-Z])|$)", tail[0][1:]):
        if len(re.findall(r"\b[a-z]{2,}\b", sentence[0])) > 3 and not _LEGAL.search(sentence[0]):
            return sentence.string[sentence.start() :]
    return ""
