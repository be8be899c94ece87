"""The sentence of an abstract that says what the paper contributes."""

import re

from recommender.papers.labels import sentences

_AUTHORS = r"(?:\bwe|\bI|\bthe authors?|\bthis (?:\w+ )?(?:paper|work|study|article|review|survey))"
_FIRST = rf"{_AUTHORS} (?!also|further|finally|additionally|then)(?:\w+ )?"
_PROPOSE = (
    r"(?:propos|introduc|present|develop|design|describ|releas|report|formulat|argu)e?[sd]?\b"
)
_SHOW = (
    r"(?:show|prov|establish|deriv|provid|giv|find|found|demonstrat|identif|reveal|buil|construct"
    r"|characteri[sz]|resolv|extend|discover|conclud)(?:e?[sd]?|y|ies|ied|t)\b"
)
_NOT_FURTHER = r"^(?!In addition|Additionally|Moreover|Furthermore|Finally|Lastly).*?"
# The first sentence that fits the first of these that any sentence fits.
_SIGNS = [
    re.compile(pattern, re.I)
    for pattern in (
        r"^\[?(?:conclusions?|interpretation)\b(?-i:[^a-z ]| [A-Z])",
        rf"{_NOT_FURTHER}(?:{_FIRST}{_PROPOSE}|\bby (?:introducing|proposing)\b|\bhere,? we\b)",
        rf"{_FIRST}(?:{_PROPOSE}|{_SHOW})",
        r"\b(?:is|are) (?:\w+ly )?(?:proposed|presented|introduced|described|developed|derived)\b"
        r"|\b(?:results|findings|data) (?:\w+ )?(?:show|suggest|indicate|demonstrate|reveal)",
        rf"{_AUTHORS} \w|\bour\b|本文|我们提出",
    )
]
_LEAD_IN = re.compile(
    r"^(?:(?:to (?:address|tackle|overcome|bridge|fill|solve|mitigate|close|this end|that end)"
    r"|in th(?:is|e present) (?:\w+ )?(?:paper|work|study|article)"
    r"|here|therefore|thus|hence|furthermore"
    r"|(?:motivated|inspired) by th|(?:based|building) on th)[^,]{0,50}?,? )+"
    r"(?=we |this (?:paper|work) )",
    re.I,
)


def gist(abstract: str) -> str:
    """As it stands there. Without any sign of one, it is the last, which most often concludes."""
    parts = [part.strip() for part in sentences(abstract[:5000])]
    telling = [part for part in parts if len(part) > 30 and "://" not in part] or parts
    fitting = (part for sign in _SIGNS for part in telling if sign.search(part))
    return next(fitting, telling[-1] if telling else "")


def without_lead_in(sentence: str) -> str:
    """Words such as "To address this" point back to sentences that a card does not show."""
    rest = _LEAD_IN.sub("", sentence)
    return rest if rest == sentence else rest[0].upper() + rest[1:]
