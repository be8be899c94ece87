"""Kinds of paper, code links and institutions, as files give them."""

import json
from collections import Counter

import pytest

from recommender import Paper
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.papers.institutions import main_ones, matches
from recommender.papers.kinds import code_link, kinds_of
from tests.helpers import read

MEDLINE = """PMID- 1
TI  - Moss for burns.
AD  - Department of Surgery, University of Northby, Northby, Norway. mq@example.org.
PT  - Journal Article
PT  - Randomized Controlled Trial
MH  - *Burns/therapy
MH  - Humans
"""
PUBMED = """<PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
<ArticleTitle>Moss for burns.</ArticleTitle><AuthorList><Author><LastName>Quell</LastName>
<AffiliationInfo><Affiliation>Department of Surgery, University of Northby, Northby, Norway.
Electronic address: mq@example.org.</Affiliation></AffiliationInfo></Author></AuthorList>
<PublicationTypeList><PublicationType>Journal Article</PublicationType>
<PublicationType>Randomized Controlled Trial</PublicationType></PublicationTypeList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Burns</DescriptorName></MeshHeading>
<MeshHeading><DescriptorName>Humans</DescriptorName></MeshHeading></MeshHeadingList>
</MedlineCitation></PubmedArticle>"""


@pytest.mark.parametrize("text", [MEDLINE, PUBMED])
@pytest.mark.parametrize("format", ["json", "csv"])
def test_types_mesh_terms_and_institutions_are_kept_and_exported(text, format):
    for paper in (
        first := read(text).papers[0],
        *read(FORMATS[format].write([Entry(first)])).papers,
    ):
        assert paper.institutions == (
            "Department of Surgery, University of Northby, Northby, Norway",
        )
        assert (paper.mesh_terms, kinds_of(paper)) == (("Burns", "Humans"), ["trial"])


@pytest.mark.parametrize(
    ("record", "kinds"),
    [
        ({"title": "Position: Roofs Should Grow"}, ["position"]),
        ({"title": "Roofs Should Grow", "track": "Position Paper Track"}, ["position"]),
        ({"title": "Position Is All a Roof Needs"}, []),
        ({"title": "Green Roofs: A Survey"}, ["review"]),
        ({"title": "A survey of roofers", "abstract": "Forty respondents agreed."}, []),
        ({"title": "Moss: a retrospective chart review"}, []),
        ({"title": "Moss", "Document Type": "Review"}, ["review"]),
        ({"title": "Moss", "Document Type": "Book Review"}, []),
        ({"title": "Moss for burns: a randomised controlled trial"}, ["trial"]),
        ({"title": "Moss for burns: protocol for a randomised trial"}, []),
        ({"title": "Moss", "publicationTypes": ["Clinical Trial Protocol"]}, []),
        (
            {"title": "Moss", "decision": "Accept (oral)", "code": "https://x.org/m"},
            ["oral", "code"],
        ),
        ({"title": "Moss", "abstract": "Forty patients were randomly assigned to it."}, ["trial"]),
        ({"title": "Moss", "abstract": "We learn from a randomized trial, and logs."}, []),
        ({"title": "Moss", "Code": "A17"}, []),
    ],
)
def test_kinds(record, kinds):
    assert kinds_of(read(json.dumps([record])).papers[0]) == kinds


@pytest.mark.parametrize(
    ("abstract", "link"),
    [
        ("It is at https://github.com/mq/moss.", "https://github.com/mq/moss"),
        ("See github.com/mq/moss, too.", "https://github.com/mq/moss"),
        ("Videos: https://a.org/v. Code: (https://b.org/moss).", "https://b.org/moss"),
        ("We generate code. Videos are at https://moss.github.io.", ""),
        ("We mined GitHub for code.", ""),
    ],
)
def test_a_code_link_is_one_for_code(abstract, link):
    assert code_link(Paper("a", "Moss", abstract)) == link


@pytest.mark.parametrize(
    ("name", "institution", "is_match"),
    [
        ("MIT", "Massachusetts Institute of Technology", True),
        ("Massachusetts Institute of Technology", "CSAIL, MIT", True),
        ("MIT", "Mitsubishi Limited", False),
        ("Oxford University", "Department of Statistics, University of Oxford", True),
        ("Oxford University", "A Small Firm, Oxford", False),
        ("UC Berkeley", "University of California, Berkeley", True),
        ("Georgia Tech", "Georgia Institute of Technology", True),
        ("University of Hong Kong", "Dept. of Art, The Chinese University of Hong Kong", False),
        ("deepmind", "Google DeepMind", True),
        ("Nanjing University", "Nanjing University of Science and Technology", False),
        ("University of Hong Kong", "The Chinese University of Hong Kong", False),
        ("ETH Zurich", "ETH Zürich", True),
        ("…", "ETH Zürich", False),
    ],
)
def test_an_institution_under_its_usual_names(name, institution, is_match):
    assert matches(name, institution) is is_match


def test_the_main_institutions_are_those_listed_most():
    written = ("Apple", "Dept. of Art, Oxford University", "The University of Oxford, Oxford, UK")
    assert main_ones(written, 2) == ["Oxford University", "Apple"]


def test_the_kinds_at_icml(icml):
    found = Counter(kind for paper in icml for kind in kinds_of(paper))
    assert found == {"oral": 168, "spotlight": 406, "position": 213, "code": 335}
