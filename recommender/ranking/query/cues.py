"""The English that people put around a subject. What is a subject, the collection tells."""

import re

_START = r"(?:^|(?<=[,;:?(–—|] )|(?<=[,;(])|(?<= - )|(?<=\bbut )|(?<=\band )|(?<=\bplease ))"
_ADVERB = r"(?!previously|formerly)\w+ly"
_WHO = (
    rf"(?:(?:{_ADVERB},? )?(?:I|we|s?he|they|(?:my|our) (?:\S+ ){{0,2}}(?:group|team|lab|unit))"
    r"(?:['’](?:m|re|d|ve|s)| (?:am|are|is|would|have|has))?|im) "
)
_DEGREE = rf"{_ADVERB}|also|very|now|still|just|more|most|that|so|too|much|quite|rather|at all"
_HOW = rf"(?:(?:{_DEGREE}) ){{0,4}}"
_HEDGE = r"(?:(?:\w+ly|just|pls|plz|maybe) )?"
_NOT = (
    r"(?:(?:do |does |can ?)?not|never|no longer|(?:do|does|is|are|wo|ca|would)n['’]?t)"
    r"(?! only| just| limited| gets? (?:enough|tired|old)| know| let me miss| want to miss)"
)
_IS_NOT = rf"(?:is|are)(?: {_NOT}|n['’]t)"
_KEEN = r"(?:int\w{0,2}r\w{0,2}st\w* in|curious(?: about)?|keen on|excited (?:about|by)|a fan of)"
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
_WHICH = rf"(?:(?:{_TOPICS}|things) (?:that )?)?"  # "topics that I care about"
_RELATED = r"(?:related to|to do with)"
_MINE = r"(?:my|our)(?! only)|(?:what|something|anything)(?: that)? (?:I|we)|for (?:me|us)"
_TITLE = (
    r"ph\.? ?d\.?|post-?doc(?:toral)?|professor|lecturer|undergrad(?:uate)?"
    r"|(?:grad(?:uate)?|doctoral|master['’]?s|msc|[\w-]*year) (?:student|candidate)"
    r"|research (?:scientist|fellow|engineer|assistant|associate)"
)
_APART = r"other than|apart from|aside from"

_CUES = {
    # "X is not my thing"
    "late_refusal": [
        rf"{_IS_NOT} {_HOW}(?:(?:{_MINE})\b(?:(?! but | and )[^,.;]){{0,30}}|of (?:any )?interest)",
        rf"(?:{_IS_NOT} {_HOW}(?:relevant|interesting|needed|wanted)"
        rf"|(?:is|are) {_HOW}(?:irrelevant|boring|over(?:hyp|rat)ed|out of scope|off.topic))"
        r"(?= to me|\W*$)",
        r"(?:can|should|must) be (?:skipped|excluded|ignored|left out)(?=\W*$)",
        rf"(?:{_NOT} {_HOW}interests?|bores?) (?:me|us)",
        r"(?:no,? thanks|not so much|not interested|not for me|(?<=[:\w] )(?<!or )no)(?=[.!]*$)",
        r"(?<!were )(?<!was )(?<!be )(?<!is )(?<!are )(?:excluded|not wanted|not needed)(?=\W*$)",
    ],
    "refusal": [
        rf"(?:but )?{_WHICH}(?:{_WHO})?{_HOW}(?:{_NOT} |less |least |un|dis){_HOW}{_KEEN}",
        rf"(?:but |{_WHICH}{_WHO}|{_START})(?:prefer )?{_HOW}{_NOT} {_HOW}(?:to )?"
        rf"(?:{_WANT}|{_I_WANT}|{_SHOW}|do|read|see|stand|include)",
        rf"(?:{_WHO})?(?:no|little|zero|lost) interest in",
        rf"(?:{_WHO})?could(?:n['’]?t| not) care less about",
        rf"(?:{_WHO}|{_START}){_HOW}(?:(?:getting |grown )?(?:tired|sick|bored) (?:of|with|by)"
        r"|dislikes?|hate(?! speech)|done with|fed up with"
        r"|enough (?:of|with)|(?:had|seen|read) enough(?: of| about)?)",
        rf"{_WHO}{_HOW}(?:(?:want|prefer|like) to )?(?:skip|ignore|exclude|stopped \w+ing on"
        r"|moved away from|g[ai]ven? up(?: on)?)",
        rf"{_START}(?:spare me|leave out|filter out|stay away from|no need for|none of"
        r"|stop (?:showing|sending|recommending)(?: me)?"
        r"|(?:drop|hide|remove)(?= [^,.;]{1,30} (?:papers|stuff)\b))",
        rf"(?:nothing|(?:no(?: more)?|hide|remove) {_PAPERS}) (?:about|on|with|{_RELATED})",
        rf"(?:that|which|as long as (?:it|they)) (?:{_IS_NOT}|do(?:es)?(?: not|n['’]?t))"
        rf" (?:about|on|involve|deal with|{_RELATED})",
        r"as long as it(?: is not| isn['’]t|['’]s not)|unless it(?: is|['’]s)",
        rf"(?<!is )(?<!are )(?<!was )(?<!were )(?:un|not ){_RELATED}",
        rf"(?:anything|everything|{_START}all(?: {_PAPERS})?)(?: else)?"
        rf" (?:but|except|besides|{_APART})",
        r"but not(?! only| just| limited| necessarily| always)|(?<!nothing )except|excluding",
        r"(?-i:(?<=[a-z] )NOT)",
        rf"{_START}(?:(?:{_TOPICS}|things) to )?(?:avoid|skip|ignore|excluded?|out of scope)(?=:)",
        rf"{_START}(?:not?(?: \w+)?|less(?: of)?|without|unwanted|irrelevant)(?: {_TOPICS})?(?=:)",
    ],
    # A refusal, unless papers themselves say so: "without labels", "no regret".
    "doubt": [
        rf"(?:{_START}{_HEDGE}|(?<=[a-z] )(?=no ))(?:no(?: more)?|less|fewer|too m(?:any|uch))"
        r"(?! than| longer| matter| free lunch| regret)",
        rf"{_START}{_HEDGE}(?:not(?! only| just)(?: (?:so|too) much)?|never|neither|minus"
        r"|nothing(?! but| except| \w+ me more)|skip|exclude|ignore|omit)",
        rf"(?:{_START}|{_WHO}(?:(?:want|prefer|like) to |rather )?)avoid",
        rf"without|with no|w/o|rather than|instead of|(?<=[\w,] )(?:{_APART})|other than",
    ],
    "request": [
        rf"(?:{_WHICH}{_WHO})?{_HOW}(?:{_KEEN}|{_WANT})",
        r"nothing \w+ me more than",
        rf"{_WHO}(?:no|not an?) (?:expert|specialist) (?:in|on)",
        rf"{_START}(?:want|hoping|would (?:like|love)) to",
        rf"{_WHO}(?:can['’]?t|cannot|never) get (?:enough|tired) of|nothing (?:but|except)",
        rf"{_WHO}(?:new to|not (?:only|just) {_KEEN})",
        rf"{_WHO}(?:do(?: not|n['’]?t) know(?: \w+)?|know (?:nothing|little)) about",
        rf"{_WHO}{_HOW}(?:{_I_WANT}|do(?! not))",
        rf"{_START}(?:am )?(?:(?:{_DEGREE}) ){{1,4}}into",  # with the "I" left out
        rf"{_WHO}{_HOW}(?:moved|switched|shifted) (?:\w+ )?from [^,.;]{{1,60}}? to",
        r"(?:moved on|switched|shifted) to",
        rf"(?:{_OWN} (?:\w+ ){{0,2}}|{_START}(?:research |main )?){_TOPICS}(?: of \w+)?(?=:)",
        rf"(?:{_OWN} (?:\w+ ){{0,2}}{_TOPICS}|{_START}(?:research )?interests) {_HOW}"
        rf"(?:are|is|includes?|lies?|spans?)(?: \w+ly)?(?: in)?",
        rf"{_OWN} (?:\w+ )?(?:research|work|thesis|papers) {_HOW}"
        rf"(?:(?:is|are|lies) {_HOW}(?:on|in|about)|concerns|covers|spans|deals with)",
        rf"{_START}(?:research|interested|want(?:ed)?|likes?|more|yes)(?=:)",
        rf"{_START}(?:include|in scope|relevant)(?=:)",
        rf"{_START}(?:{_SHOW} )?(?:(?:more|only|new|recent) )?{_PAPERS} (?:on|about|by|from)",
        rf"{_START}(?:show|send|give) me",
    ],
    "leisure": [
        rf"(?:(?:in|during) {_OWN} )?(?:free|spare|leisure) time|(?:at|on) (?:the )?weekends?",
        r"(?:I am|I['’]m|my name is)(?-i:(?: [A-Z][a-z]+){1,3})(?=[,.!]|$| and)|fun fact",
        r"hobby|hobbies|pastimes?|for fun|amateur|avid|feel free",
        r"(?:outside|away from)(?: of)? (?:the |my )?(?:work|office|lab|research|academia)",
        rf"when (?:{_WHO})?not (?:\w+ing|at work)",
        rf"{_WHO}{_HOW}(?:plays?(?! with| around)|lives? in)",
    ],
    # The parts of a CV or a home page that are not about research.
    "section": [
        rf"{_START}(?:education|teaching|service|awards|honou?rs|(?:\w+ )?skills|languages|personal"
        r"|funding|contact|(?:latest )?news|broader impacts)(?=:)",
    ],
    "background": [
        rf"(?:I am|I['’]m|s?he is|we are) {_HOW}(?:an?|the)",
        rf"{_START}(?:[\w-]+ ){{0,3}}(?:{_TITLE})",
        rf"{_WHO}{_HOW}(?:taught|enjoys?|received|obtained|earned|holds?)",
        rf"{_WHO}{_HOW}(?:co-?)?(?:lead|head|direct|run)s? (?:an?|the)",
        rf"{_WHO}{_HOW}teach(?:es)?(?! (?:\w+ )?\w+(?<!ic)s (?:how )?to )",  # "teach robots to"
        r"(?:ph\.?d\.?|degree|background|professor|postdoc|department|school) (?:in|of)",
        r"(?:my|our) \w+(?= and I\b)",
        r"(?:advised|supervised|mentored|funded|supported) by",
        r"(?:work|collaborat)\w* with(?= Prof| Dr)",
    ],
    # Its clause may be a refusal, or may not.
    "negation": [
        rf"{_NOT}|(?:has|have|got|see) (?:no|little|zero)",
        # Over and done with
        r"(?:previously|formerly|in the past|years ago)(?:,? (?:I|we))?|any ?more|my fill",
        r"(?<!is )(?<!are )(?<!be )(?<!get )used to|(?:moved|moving) (?:on|away|past)|g[ai]ven? up",
        rf"{_WHO}{_HOW}(?:left|stopped|quit|dropped|abandoned|over|despise|loathe|detest|pass on)",
        r"bor(?:ed|ing)|useless|(?:over)?hyped?|waste of|dead end|meh|ugh|allergic|steer clear",
        r"burn(?:ed|t) out|s[ck]eptical|wary|(?:was|were) (?:my|our)|(?:al)?though",
        # Things bore me, annoy me or leave me cold, in far more ways than they draw me.
        r"(?!(?:interest|fascinat|excit|intrigu|attract|motivat|inspir|keep|let)\w* )"
        r"(?!to |for |about )\w+ me(?! (?:into|towards?|interested|curious|excited|about))"
        r"(?! to (?!sleep|tears|death))",
    ],
    "turn": [
        r"but(?: rather)?|instead|however|whereas|(?:and|so)(?= I | we | now )|(?<=, )(?:I|we|now)"
    ],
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
    r"|we (?:also |\w+ly )?(?:work|focus) on|(?:group|team|lab) (?:\w+ )?(?:works|focuses) on)\b",
    re.I,
)
TITLE = re.compile(rf"\b(?:{_TITLE})", re.I)
INFORMAL = re.compile(r"\wn['’]t\b")  # papers write "is not"
CAREER = re.compile(
    rf"\b(?:{_TITLE}|\w+[- ]year|assistant|associate|senior|student|candidate|fellow|researcher"
    r"|scientist|university|college|department|school|institute|degree|lab|group|team|I(?:['’]\w+)?)\b",
    re.I,
)
# "Autonomous driving is somebody else's problem" says something of its subject, and nothing good.
REMARK = re.compile(
    r"(?:[\w-]+ ){1,5}(?=(?:is|are|was|were|can|has|have|seems?|feels?) )"
    r"(?!.*\b(?:fun|cool|great|good|nice|interest|fascinat|excit|favou?rite|love|too|also|as well"
    r"|welcome|relevant|important|(?:my|our) |what I|where I))",
    re.I,
)
FINITE_VERB = re.compile(
    r"\b(?:is|are|was|were|ha(?:s|ve)|do(?:es)?|did|can|will|may|should|must)\b", re.I
)
