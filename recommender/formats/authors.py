"""Lists of authors, however they are separated and whichever part of a name comes first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from recommender.papers.cleaning import clean
from recommender.papers.name_parts import (
    SUFFIX,
    Name,
    is_east_asian,
    is_initials,
    is_organisation,
    is_phrase,
    usual_parts,
    with_initials_last,
)

_PLAIN_NAME = re.compile(
    r"(?!No |and )[A-Za-zÀ-ɏ][a-zà-ɏ][A-Za-zÀ-ɏ. -]{0,80} [A-Z][A-Za-zÀ-ɏ-]*[a-zà-ɏ]"
)
_NOBODY = re.compile(
    r"\[?(?:n/?a|nan|null|none|others|et al|no authors?(?: \w+){0,2})\]?\.?|\[anonymous\]|\W*", re.I
)
_ASIDE = re.compile(r" \(\d{6,}\)|,? (?:et al\.?|and others)$|,null$|^(?:and|&) ")  # Scopus: ids
_SEPARATOR = re.compile(
    r"[;；、|]|[·•⋅]\s|\s/\s|//|(?<=[\u4e00-\u9fff]{2})[,，](?=[\u4e00-\u9fff])"
)
_AND = re.compile(r"(,? (?:and|AND|&) )")
_EITHER = re.compile(r"\w+ \w+, \w+ \w+")  # one person, or two
_DEGREES = re.compile(r"(?:, (?:M\.?D\b\.?|MSc|MPH|MBBS|Ph\.?D\b\.?))+(?=[,;]|$)")
_PREPOSITION = re.compile(r" (?:of|for|on) ")
# "García Quell, Mara Inés" is one person and "Mara Quell, Ivo Brandt" two. Double surnames
# without a hyphen are mostly Spanish or Portuguese, and these are their commonest first halves.
_IBERIAN_SURNAME = re.compile(
    r"\w{3,}[eé]z|Garc[ií]a|D[ií]az|Ruiz|Moreno|Muñoz|Romero|Navarro|Torres|Ramos|Serrano|Blanco"
    r"|Molina|Morales|Ortega|Delgado|Castro|Ortiz|Rubio|Sanz|Iglesias|Medina|Garrido|Castillo"
    r"|Cort[eé]s|Lozano|Guerrero|Flores|Herrera|Rivera|Reyes|Vargas|Rojas|Mendoza|Aguilar|Vega"
    r"|Silva|Santos|Oliveira|Sou[sz]a|Pereira|Ferreira|Alves|Costa|Gomes|Ribeiro|Martins|Carvalho"
    r"|Rodrigues|Almeida|Lopes|Soares|Fernandes|Vieira|Barbosa|Gonçalves|Ara[uú]jo|Van|De"
)
# "王明, 李华" is two people and "山田, 太郎" one. These surnames cover most people in China.
_WHOLE_EAST_ASIAN_NAME = re.compile(
    "[王李张張刘劉陈陳杨楊黄黃赵趙吴吳周徐孙孫马馬朱胡郭何高林罗羅郑鄭梁谢謝宋唐许許韩韓冯馮邓鄧曹彭曾肖田董袁潘"
    "于蒋蔣蔡余杜叶葉程苏蘇魏吕呂丁任沈姚卢盧姜崔钟鍾谭陆陸汪范金石廖贾夏韦付方白邹孟熊秦邱江尹薛闫段雷侯龙史陶"
    "黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤][\u4e00-\u9fff]{1,2}|[\uac00-\ud7af]{3}"
)
_CAPITAL_SURNAME = re.compile(r"((?=\w*[AEIOU])[A-Z]{2,}) ([A-Z][a-z][\w -]*)")  # "WANG Xiaozhou"


def split_entry(text: str) -> list[str]:
    """Split what stands where one name belongs, since some exporters put several there.

    One comma most likely follows a surname, as in "Lloyd Quell, Mara Jane".
    """
    after_surname = re.sub("^[A-Za-zÀ-ž'-]+, ", "", text)
    is_plain = not re.search(r"[,;，；、&]| and ", after_surname) and not is_east_asian(text)
    if is_plain or text.endswith(","):
        return [text]
    if _EITHER.fullmatch(text) and not all(map(with_initials_last, text.split(", "))):
        return [text]
    names = split_list(text)
    are_whole = all(re.search("[ ,]", name) or is_east_asian(name) for name in names)
    are_people = are_whole and not any(map(is_organisation, names))
    return names if are_people or ";" in text else [text]


def split_list(text: str) -> list[str]:
    """Split a list of authors into names, each as it is written."""
    if text.startswith(("['", '["')):  # a Python list, as pandas writes it
        return [single or double for single, double in re.findall(r"'(.*?)'|\"(.*?)\"", text)]
    if re.search(r", (?:MSc|MPH|MBBS|Ph\.?D)\b", text):  # "MD" alone may be initials
        text = _DEGREES.sub("", text)
    text = re.sub(r",? \(?(?:19|20)\d\d[a-z]?\)?$", "", text.rstrip())  # "Quell et al., 2019"
    words = re.split(r"[\s,，]+", text.strip())
    if all(map(_WHOLE_EAST_ASIAN_NAME.fullmatch, words)):
        return words
    text = clean(re.sub(r"(?<![,;\s])[ \t]*\n(?=\S)", "; ", text.strip()))
    *chunks, last = (chunk.replace("，", ", ") for chunk in _SEPARATOR.split(text))
    if not chunks:
        groups = _split_at_and(_ASIDE.sub("", last))
        if len(groups) > 1 and re.fullmatch(r"[\w-]+(?:, [\w-]{2,})+,? (?:and|&) [\w-]+", last):
            return re.split(r",? (?:and|&) |, ", last)  # surnames alone
        if re.fullmatch(r"[A-Z][a-z]+(?:(?:, [A-Z][a-z]+){2})+", last) and "Jr" not in last:
            return last.split(", ")  # too many for pairs
        if len(groups) > 1 and all(group.count(",") == 1 for group in groups):
            return groups
        return [name for group in groups for name in _split_at_commas(group)]
    names = []
    for chunk in map(str.strip, (*chunks, *_split_at_and(last))):
        pieces = chunk.split(", ")  # in PubMed's lists a semicolon only sets a group apart
        names += pieces if all(map(with_initials_last, pieces)) else [chunk]
    return names


def has_surnames_first(lists: Iterable[str]) -> bool:
    """Tell whether most of the lists that show it are written "Surname, Given"."""
    telling = (text for text in lists if "," in text and not _EITHER.fullmatch(text))
    votes = ["," in names[0] for names in map(split_list, telling) if names]
    return 2 * sum(votes) > len(votes)


def read_names(people: Sequence[str | Name]) -> tuple[tuple[str, ...], tuple[Name, ...]]:
    """Read names with the surname last, and the parts of those that this order does not show."""
    texts = [person for person in people if isinstance(person, str)]
    if len(texts) == len(people) and all(map(_PLAIN_NAME.fullmatch, texts)):
        return tuple(texts), ()  # as most are
    names = parts(people)
    unusual = (name for name in names if name != usual_parts(str(name)))
    return tuple(map(str, names)), tuple(dict.fromkeys(unusual))


def parts(people: Sequence[str | Name]) -> list[Name]:
    tidied = [_ASIDE.sub("", clean(p)) if isinstance(p, str) else p for p in people]
    tidied = [person for person in tidied if not _NOBODY.fullmatch(str(person))]
    persons = [p for p in tidied if isinstance(p, str) and not is_organisation(p) and " " in p]
    # "Jie WU" has no initials, nor "J. Robert Quell" two surnames, unless the others do too.
    turned = [with_initials_last(person) for person in persons if "," not in person]
    dotted = sum(bool(name and name.given.endswith(".")) for name in turned)
    initials_last = all(turned) or 2 * dotted >= len(turned)
    initials_first = len(persons) > 1 and all(is_initials(p.split()[0]) for p in persons)
    capitals = [_CAPITAL_SURNAME.fullmatch(person) for person in persons]
    if all(capitals) and any(found and len(found[1]) > 3 for found in capitals):  # not "JO Quell"
        tidied = [
            p.replace(" ", ", ", 1) if isinstance(p, str) and p in persons else p for p in tidied
        ]
    return [
        person if isinstance(person, Name) else _parse(person, initials_last, initials_first)
        for person in tidied
    ]


def written(name: Name) -> str:
    """Write a name surname first. A last comma keeps an organisation whole, as in EndNote."""
    text = name.surname_first
    return text if name.given or parts([text]) == [name] else f"{text},"


def as_line(names: Sequence[str], name_parts: Sequence[Name] = ()) -> str:
    """Write names on one line.

    A last semicolon tells one name from two, where it holds "and" or a comma.
    """
    unusual = {str(name): written(name) for name in name_parts}
    names = [unusual.get(name, name) for name in names]
    line = "; ".join(names)
    return line if not line or split_list(line) == names else f"{line};"


def _may_go_on(name: str) -> bool:
    """Tell whether a name may go on after a comma or an "and", as "Ministry of Rivers" may."""
    return is_organisation(name) and bool(_PREPOSITION.search(name))


def _split_at_and(text: str) -> list[str]:
    first, *rest = _AND.split(text)
    groups = [first]
    for joint, following in zip(rest[::2], rest[1::2], strict=True):
        before = groups[-1]
        # "Ministry of Rivers and Dams", and "Food and Drug Administration"
        goes_on = _may_go_on(before) and not _AND.search(before) and "," not in following
        if goes_on or (" " not in before and is_organisation(following)):
            groups[-1] += joint + following
        else:
            groups.append(following)
    return groups


def _split_at_commas(text: str) -> Iterator[str]:
    pieces: list[str] = []
    for piece in filter(None, map(str.strip, text.split(","))):
        is_open = pieces and _may_go_on(pieces[-1])
        is_ending = re.fullmatch(rf"{SUFFIX}|(?:Inc|Ltd|LLC)\.?", piece)
        if pieces and (is_ending or (is_open and (_AND.search(text) or " " not in piece))):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    people = [piece for piece in pieces if not is_organisation(piece)]
    in_pairs = len(people) % 2 == 0 and all(map(_is_one_person, people[::2], people[1::2]))
    is_given_name = False
    for piece, following in pairwise([*pieces, ""]):
        # MLA turns only the first name round.
        are_halves = " " not in piece and re.fullmatch(r"\S+(?: \w\.)*", following)
        has_initials = following and is_initials(following.partition(",")[0])
        if is_given_name:
            is_given_name = False
        elif are_halves or has_initials or (following and in_pairs and not is_organisation(piece)):
            is_given_name = True
            yield f"{piece}, {following}"
        else:
            yield piece


def _is_one_person(first: str, second: str) -> bool:
    """Tell whether "first, second" is a surname and given names."""
    family, given = (re.sub(rf",? {SUFFIX}$", "", text).split() for text in (first, second))
    if any(map(is_initials, family)):
        return False
    has_surname_first = family[0].islower() or _IBERIAN_SURNAME.fullmatch(family[0])
    return min(len(family), len(given)) < 2 or is_initials(given[-1]) or bool(has_surname_first)


def _parse(text: str, initials_last: bool, initials_first: bool) -> Name:
    pieces = [piece for piece in map(str.strip, text.split(",")) if piece]
    is_person = len(pieces) == 2 and (is_initials(pieces[1]) or len(text.split()) == 2)
    is_company = re.search(r"\b(?:Inc|Ltd|LLC)\b", text)
    is_kept_whole = text.endswith(",") and not is_initials(pieces[-1])
    if is_kept_whole or is_company or is_phrase(text) or (is_organisation(text) and not is_person):
        return Name(re.sub(r",$|(?<=[a-z]{4})\.$", "", text).replace(",,", ","))
    suffix = ""
    if found := re.search(rf"(?<=\S)(?:, ?| )({SUFFIX})(?=,|$)", text):
        rest = text[: found.start()] + text[found.end() :]
        if re.search(r"[ ,]", rest):  # or it is someone's initials
            text, suffix = rest, found[1]
    family, _, given = text.partition(",")
    if given := " ".join(given.replace(",", " ").split()):
        return Name(family.strip(), given, suffix)
    text = family.strip()
    if (name := with_initials_last(text)) and initials_last:
        return name._replace(suffix=suffix)
    if name and text.endswith("."):  # some people go by a given name and an initial
        return Name(text)
    words = text.split()
    count = next((n for n, word in enumerate(words) if not is_initials(word)), 0)
    if initials_first and count:
        return Name(" ".join(words[count:]), " ".join(words[:count]), suffix)
    return usual_parts(text)._replace(suffix=suffix)
