"""However a file is wrapped or damaged, its text arrives, or the reader is told."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import read

# A record, and how the format indents the further lines of a value.
FORMS = {
    "bibtex": ("@article{k,\n title = {TITLE},\n abstract = {ABSTRACT},\n year = 2021\n}\n", ""),
    "bibtex in quotes": ('@article{k,\n title = "TITLE",\n abstract = "ABSTRACT"\n}\n', " "),
    "ris": ("TY  - JOUR\nTI  - TITLE\nAB  - ABSTRACT\nPY  - 2021\nER  - \n", ""),
    "ris with single spaces": ("TY - JOUR\nTI - TITLE\nAB - ABSTRACT\nPY - 2021\nER -\n", ""),
    "web of science": ("PT J\nTI TITLE\nAB ABSTRACT\nPY 2021\nER\n", "   "),
    "medline": ("PMID- 1\nTI  - TITLE\nAB  - ABSTRACT\nDP  - 2021\n", "      "),
    "medline, flush left": ("PMID- 1\nTI  - TITLE\nAB  - ABSTRACT\nDP  - 2021\n", ""),
    "refworks": ("RT Journal Article\nT1 TITLE\nAB ABSTRACT\nYR 2021\n", ""),
    "endnote": ("%0 Journal Article\n%T TITLE\n%X ABSTRACT\n%D 2021\n", ""),
    "sheet": ('"TITLE","ABSTRACT",2021', ""),
}
# What abstracts really say, and a reader could take for its format's own marks.
PHRASES = [
    *("% (p = 0.01) fell", "%) rose", "% of the, rest", "AI - based tools", "ER - positive cells"),
    *("NO levels rose", "T1 weighted scans", "HIV - negative men", "AD patients slept"),
    *("TY - like forms", "AB - initio runs", "@home users slept", "year = 2020 was dry"),
    *("ER stress grew", "PT and rest helped", "of the harbour", "and", "we count birds"),
]
ABSTRACTS = st.lists(st.sampled_from(PHRASES), min_size=3, max_size=12).map(
    lambda phrases: f"We find that {' '.join(phrases)} in the end."
)


def written(form, papers, width):
    record, indent = FORMS[form]
    header = "Title,Abstract,Year\n" if form == "sheet" else ""
    return header + "\n".join(
        record.replace("TITLE", title).replace(
            "ABSTRACT", textwrap.fill(abstract, width, subsequent_indent=indent)
        )
        for title, abstract in papers
    )


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=80)
@given(ABSTRACTS, ABSTRACTS, st.integers(45, 100))
def test_wrapping_changes_no_text(form, first, second, width):
    papers = [("Birds by Sound", first), ("Boats at Night", second)]
    result = read(written(form, papers, width))
    assert [(paper.title, paper.abstract) for paper in result.records] == papers
    assert not (result.problems or result.warnings)


# Each word that is watched for occurs once, and is no part of another.
WATCHED = [
    (
        f"Counting zq{paper}0x birds",
        "We "
        + " ".join(f"count the zq{paper}{n}x birds of one harbour and" for n in range(1, 6))
        + " stop.",
    )
    for paper in "abc"
]
DAMAGE = st.sampled_from(["", "\n", "\n\n", " ", *'{}"%@,=#-'])


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=300)
@given(st.data())
def test_damage_loses_no_text_in_silence(form, data):
    text = written(form, WATCHED, 60)
    start = data.draw(st.integers(text.index("\n") + 1 if form == "sheet" else 0, len(text)))
    lost = data.draw(st.sampled_from([0, 1, 2, 5, 20, len(text)]))
    text = text[:start] + data.draw(DAMAGE) + text[start + lost :]
    result = read(text)
    kept = " ".join(repr(paper) for paper in result.records)
    missing = [word for word in re.findall(r"zq[abc]\dx", text) if word not in kept]
    assert not missing or result.problems or result.warnings
