"""The English that people put around a subject. What is a subject, the collection tells."""

import re

_START = r"(?:^|(?<=[,;:?(–—|] )|(?<=[,;(])|(?<= - )|(?<=\bbut )|(?<=\band )|(?<=\bplease ))"
_WHO = (
    r"(?:(?:\w+ly,? )?(?:I|we|s?he|they)(?:['’](?:m|re|d|ve|s)| (?:am|are|is|would|have|has))?|im) "
)
_HOW = r"(?:(?:\w+ly|also|very|now|still|just|more|most|that|so|too|much|quite|rather|at all) )*"
_NOT = r"(?:(?:do |does |can ?)?not|never|no longer|(?:do|does|is|are|wo|ca|would)n['’]?t)"
_IS_NOT = rf"(?:is|are)(?: {_NOT}|n['’]t)"
_KEEN = r"(?:int\w{0,2}r\w{0,2}st\w* in|curious about|keen on|excited (?:about|by)|a fan of)"
_WANT = (
    r"(?:(?:want|like|love|wish) to (?:read|see|hear|learn)(?: more)?(?: about)?|looking for"
    r"|cares? (?:\w+ )?(?:about|for)|read(?:ing)? about|speciali[sz](?:es?|ing) in"
    r"|(?:work|focus|concentrat)(?:e?s|e|ed|ing)? (?:\w+ly )?on)"
)
_I_WANT = r"(?:want|need|like|love|prefer|follow|stud(?:y|ies)|research|into)"  # after a pronoun
_SHOW = r"(?:show|send|give|recommend|find)(?: me)?"
_PAPERS = r"(?:papers?|articles?|research|work|literature|anything(?: new)?|things|stuff)"
_TOPICS = r"(?:interests?|topics?|areas?|keywords?|expertise|subjects|themes?|fields?|directions?)"
_OWN = r"(?:my|our|her|his|their)"

_CUES = {
    # "X is not my thing"
    "late_refusal": [
        rf"{_IS_NOT} {_HOW}(?:my (?:thing|field|area)|for me|of (?:any )?interest)",
        rf"(?:{_IS_NOT} {_HOW}(?:relevant|interesting)|(?:is|are) irrelevant)(?= to me|\W*$)",
        rf"(?:{_NOT} {_HOW}interests?|bores?) (?:me|us)",
        rf"{_START}(?:no,? thanks|not so much|not interested|not for me)(?=[.!]*$)",
        r"(?<!were )(?<!was )(?<!be )(?<!is )(?<!are )(?:excluded|not wanted|not needed)(?=\W*$)",
    ],
    "refusal": [
        rf"(?:but )?(?:{_WHO})?{_HOW}(?:{_NOT} |less |least |un|dis){_HOW}{_KEEN}",
        rf"(?:but |{_WHO}|{_START}){_HOW}{_NOT} {_HOW}"
        rf"(?:{_WANT}|{_I_WANT}|{_SHOW}|do|read|see|stand|include)",
        rf"(?:{_WHO})?(?:(?:no|little|zero|lost) interest in|(?:tired|sick|bored) (?:of|with|by))",
        rf"(?:{_WHO}|{_START}){_HOW}(?:dislikes?|hate(?! speech)|(?:had )?enough of|done with)",
        rf"{_WHO}{_HOW}(?:(?:want|prefer|like) to )?(?:skip|ignore|exclude|stopped \w+ing on)",
        rf"{_START}(?:spare me|leave out|filter out|stay away from)",
        rf"(?:nothing|no(?: more)? {_PAPERS}) (?:about|on|with|related to|to do with)",
        rf"(?:anything|everything|all {_PAPERS})(?: else)? (?:but|except|other than|apart from)",
        r"but not(?! only| just| limited| necessarily| always)|except|excluding",
        r"(?-i:(?<=[a-z] )NOT)",
        rf"{_START}(?:(?:{_TOPICS}|things) to )?(?:avoid|skip|ignore|excluded?)(?=:)",
        rf"{_START}(?:not?(?: \w+)?|less(?: of)?|without|unwanted|irrelevant)(?: {_TOPICS})?(?=:)",
    ],
    # A refusal, unless papers themselves say so: "without labels", "no regret".
    "doubt": [
        rf"(?:{_START}|(?<=[a-z] )(?=no ))(?:no(?: more)?|less|fewer)(?! than| longer| matter)",
        rf"{_START}(?:not(?! only| just)|neither|nothing|skip|exclude|ignore|minus)",
        rf"(?:{_START}|{_WHO}(?:(?:want|prefer|like) to |rather )?)avoid",
        r"without|rather than|instead of|other than",
    ],
    "request": [
        rf"(?:{_WHO})?{_HOW}(?:{_KEEN}|{_WANT})",
        rf"{_WHO}{_HOW}(?:{_I_WANT}|(?:moved|switched|shifted) (?:\w+ )?from [^,.;]{{1,60}}? to)",
        rf"(?:{_OWN} (?:\w+ ){{0,2}}|{_START}(?:research |main )?){_TOPICS}(?: of \w+)?(?=:)",
        rf"(?:{_OWN} (?:\w+ ){{0,2}}{_TOPICS}|{_START}(?:research )?interests) {_HOW}"
        rf"(?:are|is|includes?|lies?|spans?)(?: \w+ly)?(?: in)?",
        rf"{_OWN} (?:\w+ )?(?:research|work|thesis|papers) {_HOW}"
        rf"(?:(?:is|are|lies) {_HOW}(?:on|in|about)|concerns|covers|spans)",
        rf"{_START}(?:research|interested|wanted|likes?|more)(?=:)",
        rf"{_START}(?:{_SHOW} )?(?:(?:more|only|new|recent) )?{_PAPERS} (?:on|about|by|from)",
        rf"{_START}(?:show|send|give) me",
    ],
    "leisure": [
        rf"(?:(?:in|during) {_OWN} )?(?:free|spare|leisure) time|(?:at|on) (?:the )?weekends?",
        r"hobby|hobbies|pastimes?|for fun|amateur|avid|feel free",
        r"(?:outside|away from)(?: of)? (?:the |my )?(?:work|office|lab|research|academia)",
        rf"when (?:{_WHO})?not \w+ing|{_WHO}{_HOW}(?:plays?(?! with| around)|lives? in)",
    ],
    # The parts of a CV or a home page that are not about research.
    "section": [
        rf"{_START}(?:education|teaching|service|awards|honou?rs|(?:\w+ )?skills|languages|personal"
        r"|funding|contact|(?:latest )?news|broader impacts)(?=:)",
    ],
    "background": [
        rf"(?:I am|I['’]m|s?he is|we are) {_HOW}(?:an?|the)",
        rf"(?:{_WHO})?(?:used to|formerly|previously) (?:work(?:ed)? on|study|studied)",
        rf"{_WHO}{_HOW}(?:teach(?:es)?|taught|enjoys?|received|obtained|earned|holds?)",
        r"(?:ph\.?d\.?|degree|background|professor|postdoc|department|school) (?:in|of)",
        r"(?:advised|supervised|mentored|funded|supported) by",
        r"(?:work|collaborat)\w* with(?= Prof| Dr)",
    ],
    "negation": [rf"(?:{_WHO})?{_NOT}(?! only| just| limited)"],
    "turn": [r"but(?: rather)?|instead|however|whereas|(?:and|so)(?= I | we | now )"],
    # These end only background: "I am an engineer who builds robots".
    "relative": [r"where|who|which|studying|building|developing|researching|investigating|doing"],
}
CUE = re.compile(
    r"(?<![\w'’-])(?=\w)(?:"
    + "|".join(f"(?P<{name}>{'|'.join(patterns)})" for name, patterns in _CUES.items())
    + r")(?![\w'’-])",
    re.I,
)
CLAUSE_START = re.compile(_START, re.I)
_NUMBERED = "type class phase section part complex stage grade group level table"
_I = "".join(rf"(?<!\b(?i:{noun}) )" for noun in _NUMBERED.split()) + r"[Ii](?=['’]| [a-z])"
PERSON = re.compile(
    rf"(?<![\w(-])(?:(?=[Ii]\b){_I}|[Mm]y|me|[Ss]he|He|Her|His"
    r"|[Ww]e(?: are|['’]re) (?:an?|interested|hiring|looking)"
    r"|(?:[Oo]ur|[Tt]he|[Tt]his) (?:[\w-]+ ){0,2}(?:[Ll]ab|PI|speaker|proposal|award|startup)"
    r"|[Oo]ur (?:\w+ )?(?:group|laboratory|team|company|research))\b"
)
OF_A_PAPER = re.compile(
    r"\bth(?:is|e present) (?:\w+ )?(?:paper|article|study|work|survey|review|note|book),? "
    r"(?!(?:is|was|has been) (?:\w+ly )?(?:supported|funded|recogni))"
    r"|\bhere,? we\b"
    r"|\bwe (?:\w+ )?(?:propose|introduce|present|show|find|found|report|demonstrate)\b",
    re.I,
)
OF_A_PROJECT = re.compile(
    r"\b(?:aim \d|WP ?\d|(?:the|this|our) (?:[\w-]+ )?(?:project|programme|grant)"
    r"|we (?:also |\w+ly )?(?:work|focus) on)\b",
    re.I,
)
NARROWING = re.compile(r"(?:more )?(?:specifically|concretely|in particular)\b", re.I)
FINITE_VERB = re.compile(
    r"\b(?:is|are|was|were|ha(?:s|ve)|do(?:es)?|did|can|will|may|should|must)\b", re.I
)
