import pytest

from recommender import Paper
from recommender.library.filters import Filters
from recommender.papers import names
from recommender.papers.lists import PaperList
from tests.helpers import add, workspace_of

AUTHORS = [
    "Wen Lo",
    "WEN LO",
    "Lo, Wen",
    "Lo Wen",
    "Wenbo Lo",
    "Xiao Wen Lo",
    "Wen-Hsi Lo",
    "Jörg K. Müller",
    "Jorg P. Muller",
    "Ada van der Berg",
    "Søren (Sam) Dahl Jr.",
    "T. Okafor",
]
PAPERS = [Paper(name, f"Paper number {n}", authors=(name,)) for n, name in enumerate(AUTHORS)]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("wen lo", ["Wen Lo", "WEN LO", "Lo, Wen"]),
        ("Lo, Wen", ["Wen Lo", "WEN LO", "Lo, Wen"]),
        ("Lo Wen", ["Lo Wen"]),
        ("Wen Hsi Lo", ["Wen-Hsi Lo"]),
        ("W.-H. Lo", ["Wen-Hsi Lo"]),
        ("Jorg Muller", ["Jörg K. Müller", "Jorg P. Muller"]),
        ("Jörg K Müller", ["Jörg K. Müller"]),
        ("Joerg Mueller", ["Jörg K. Müller"]),
        ("Muller JP", ["Jorg P. Muller"]),
        ("Van der Berg", ["Ada van der Berg"]),
        ("Prof. Soren A. Dahl", ["Søren (Sam) Dahl Jr."]),
        ("Tobi Okafor", ["T. Okafor"]),
        ("Okafor", ["T. Okafor"]),
        ("Okaf", []),
        ("?", []),
    ],
)
def test_a_name_is_matched_whole(library, name, found):
    add(library, PAPERS)
    for papers in (PaperList(PAPERS), workspace_of(library).papers):
        assert [paper.authors[0] for paper in papers.at(papers.by_author(name))] == found


@pytest.mark.parametrize(
    "spellings",
    [
        "Stephen de Waal Roos; Stephen M. de Waal Roos; de Waal Roos, S. M.; de Waal Roos SM",
        "Jean-Luc Quell; J.-L. Quell; J-L Quell; J. L. Quell; JL Quell; Quell JL; Quell J-L",
        "Jean‐Luc Quell; Quell, J.-L.; Jean Luc Quell; J.L. Quell; Jean-L. Quell; J. Quell",
        "Mara García-Quell; Mara Garcia Quell; Mara I. García Quell; M. García-Quell",
        "García Quell, Mara Inés; Garcia-Quell MI; Mara García–Quell",
        "J. Robert Quell; Robert Quell; Quell, J Robert",
        "Jie Wu; Jie WU; J. Wu",
        "Mara Quell; QUELL Mara; Mara Quell, PhD; Prof. Dr. Mara Quell",
    ],
)
def test_a_followed_name_is_found_as_sources_write_it(library, spellings):
    spellings = spellings.split("; ")
    add(library, [Paper(n, f"Paper {i}", f"On {n}.", (n,)) for i, n in enumerate(spellings)])
    papers = workspace_of(library).papers
    for name in spellings:
        assert {p.authors[0] for p in papers.at(papers.possibly_by(name))} == set(spellings), name


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("J. Robert Quell", "K. Robert Quell"),
        ("Robert Quell", "J. R. Quell"),
        ("Robert Quell", "James Robert Quell"),
        ("Hsi Lo", "W.-Hsi Lo"),
        ("Jean-Luc Quell", "J.-P. Quell"),
        ("Jean-Luc Quell", "Jean Quell"),
        ("Mara Quell", "Mara García-Quell"),
        ("Mara García Quell", "Mara Ortiz Quell"),
        ("Stephen M. de Waal Roos", "Stephen K. de Waal Roos"),
    ],
)
def test_a_near_name_is_someone_else(name, other):
    assert not names.matching(name, [other]) and not names.matching(other, [name])


def test_the_author_filter_follows_the_collection(library):
    first = add(library, PAPERS[:1])
    add(library, PAPERS[3:5], name="more", into="papers")

    def by_the_author():
        (others,) = Filters(author="Wen Lo").filtered_out(workspace_of(library), None).values()
        return (~others).tolist()

    assert by_the_author() == [True, False, False]
    library.imports.remove(first.import_id)
    assert by_the_author() == [False, False]


def test_a_common_name_on_a_conference(icml):
    papers = PaperList(icml)
    found = papers.at(papers.by_author("Yang Li"))
    assert found == [p for p in icml if "yang li" in map(str.lower, p.authors)] and len(found) > 9
