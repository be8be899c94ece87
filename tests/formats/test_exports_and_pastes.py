"""Exports of databases and reference managers, what people paste, and what is refused."""

import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Recommender, read_papers
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from tests.helpers import FIELD, add, check_sound, damaged, read, titles, workspace_of

EXPECTED = json.loads((FIELD / "expected.json").read_text(encoding="utf-8"))
ANSWERS = {
    "half-filled-blurb.csv": {"abstract": "Blurb"},
    "form-replies.csv": {"title": "Which paper do you want to present?"},
    "wrapped-cells.csv": {"title": "What", "abstract": "Gist"},
    "one-short-row.csv": {"title": "What", "abstract": "Gist"},
    "numbered-no-header.csv": {"title": "(column 3)", "abstract": "(column 4)"},
    "two-tabs.xlsx": {"title": "What", "abstract": "Gist"},
}
ONE_OF_EACH = [
    *("pubmed.nbib", "pubmed.xml", "endnote.xml", "endnote.enw", "refworks-tagged.txt"),
    *("embase.txt", "openalex.json", "openalex.csv", "semantic-scholar.json", "springer.csv"),
    *("arxiv-snapshot.jsonl", "apa-list.txt", "numbered-ieee.txt", "scholar-profile.txt"),
    *("doi-links.txt", "authors-comma-initials.csv", "name-suffix.bib", "boilerplate-merges.ris"),
]


@pytest.mark.parametrize("name", EXPECTED)
def test_files_from_the_field(name):
    expected, result = EXPECTED[name], read_papers(FIELD / name)
    if name in ANSWERS:
        assert result.headers and not result.papers
        result = read_papers(FIELD / name, ANSWERS[name])
    papers = result.papers
    found = {
        "count": len(papers),
        "titles": titles(result),
        "abstracts": [paper.abstract for paper in papers],
        "authors": [list(paper.authors) for paper in papers],
        "years": [paper.year for paper in papers],
        "dois": [paper.doi for paper in papers],
        "arxiv_ids": [paper.arxiv_id for paper in papers],
        "exported_bibtex_has": [
            word
            for word in expected.get("exported_bibtex_has", ())
            if word in FORMATS["bibtex"].write(list(map(Entry, papers)))
        ],
        "exported_ris_authors": [
            line[6:]
            for line in FORMATS["ris"].write(list(map(Entry, papers))).splitlines()
            if line.startswith("AU")
        ],
    }
    assert not result.problems
    assert {key: found[key] for key in found if key in expected} == {
        key: expected[key] for key in found if key in expected
    }


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_file_as_windows_saves_it_gives_the_same_papers(name):
    text = (FIELD / name).read_text(encoding="utf-8")
    saved = f"\n{text}\n\n".replace("\n", "\r\n").encode("utf-16")
    assert read(saved).papers == read(text).papers


@pytest.mark.parametrize("name", ONE_OF_EACH)
@settings(max_examples=60)
@given(data=st.data())
def test_any_damage_gives_sound_papers_and_problems(name, data):
    check_sound(data.draw(damaged((FIELD / name).read_bytes())))


KEYS = [
    *("authorships", "abstract_inverted_index", "primary_location", "biblio", "author", "title"),
    *("externalIds", "journal", "categories", "versions", "authors_parsed", "Item Title"),
    *("Authors", "PLink", "First Page", "virtualsite_url", "name_parts", "editor", "family"),
]
SCALARS = st.none() | st.integers() | st.text("/1 ,.A;a", max_size=5)
VALUES = st.recursive(SCALARS, lambda v: st.lists(v) | st.dictionaries(st.sampled_from(KEYS), v))


@given(st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=6))
def test_any_values_under_an_exporters_keys_give_a_paper(record):
    assert titles(read(json.dumps(record | {"title": "Birds by Sound"}))) == ["Birds by Sound"]


CITATION = ("Birds by Sound", ("Mara Quell",), 2021, "Sleep Notes", "4", "2", "11-19", "10.5555/b")
WHOLE_CITATIONS = {
    "medline": "PMID- 1\nTI  - Birds by\n      Sound\nFAU - Quell, Mara\nAU  - Quell M\n"
    "DP  - 2021 Mar\nTA  - Sleep Notes\nVI  - 4\nIP  - 2\nPG  - 11-19\n"
    "AID - S1 [pii]\nAID - 10.5555/b [doi]",
    "pubmed xml": "<PubmedArticleSet><PubmedArticle><MedlineCitation><Article><Journal>"
    "<JournalIssue><Volume>4</Volume><Issue>2</Issue><PubDate><MedlineDate>2021 Mar-Apr"
    "</MedlineDate></PubDate></JournalIssue><Title>Sleep Notes</Title></Journal><ArticleTitle>"
    "Birds by <i>Sound</i></ArticleTitle><Pagination><MedlinePgn>11-19</MedlinePgn></Pagination>"
    "<AuthorList><Author><LastName>Quell</LastName><ForeName>Mara</ForeName></Author></AuthorList>"
    "</Article></MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>"
    '<ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>'
    '<ArticleIdList><ArticleId IdType="doi">10.5555/b</ArticleId></ArticleIdList></PubmedData>'
    "</PubmedArticle></PubmedArticleSet>",
    "endnote": "%0 Journal Article\n%A Quell, Mara\n%T Birds by Sound\n%B Sleep Notes\n%V 4\n%N 2\n"
    "%P 11-19\n%D 2021\n%R 10.5555/b",
    "refworks": "RT Journal Article\nA1 Quell,Mara\nT1 Birds by Sound\nAB We use\nCT scans.\n"
    "YR 2021\nJF Sleep Notes\nVO 4\nIS 2\nSP 11\nOP 19\nDO 10.5555/b",
    "embase": "SEARCH QUERY\n-----\nRECORD 1\nTITLE\n  Birds by Sound\nAUTHOR NAMES\n"
    "  Quell, Mara\nSOURCE\n  Sleep Notes (2021) 4:2 (11-19). Date of Publication: 2021\n"
    "DOI\n  10.5555/b",
    "ris": "TY  - JOUR\nTI  - Birds by Sound\nAU  - Quell, Mara\nPY  - 2021\nJA  - Sleep Notes\n"
    "VL  - 4\nIS  - 2\nSP  - 11\nEP  - 19\nM3  - doi: 10.5555/b\nER  - ",
    "bibtex": "@article{k, title={Birds by Sound}, author={Quell, Mara}, year=2021, volume=4,"
    " number=2, journal={Sleep Notes}, pages={11--19}, doi={10.5555/b}}",
    "ebsco": "Article Title,Author,Journal Title,Publication Date,Volume,Issue,First Page,"
    'Page Count,DOI,PLink\nBirds by Sound,"Quell, Mara",Sleep Notes,'
    '="Jun2021",="4",="2",="11",9,10.5555/b,',
    "ebsco xml": '<records><rec id="1"><jinfo><jtl>Sleep Notes</jtl></jinfo><pubinfo>'
    '<dt year="2021"/><vid>4</vid><iid>2</iid></pubinfo><artinfo><ui type="doi">10.5555/b</ui>'
    "<ppf>11</ppf><ppct>9</ppct><tig><atl>Birds by Sound</atl></tig><aug><au>Quell, Mara</au></aug>"
    "</artinfo></rec></records>",
    "pandas": "title,authors,year,journal,volume,issue,pages,doi\n"
    "Birds by Sound,Mara Quell,2021.0,Sleep Notes,4.0,2.0,11–19,10.5555/b",
    "acm": "Mara Quell. 2021. Birds by Sound. Sleep Notes 4, no. 2 (2021): 11–19. doi:10.5555/b",
}


@pytest.mark.parametrize("form", WHOLE_CITATIONS)
def test_whole_citations(form):
    (p,) = read(WHOLE_CITATIONS[form]).papers
    assert (p.title, p.authors, p.year, p.venue, p.volume, p.issue, p.pages, p.doi) == CITATION


def test_medline_copied_from_a_page_keeps_its_fields():
    text = WHOLE_CITATIONS["medline"]
    assert read(text.replace("  -", "\N{NO-BREAK SPACE} -")).papers == read(text).papers


@pytest.mark.parametrize("form", WHOLE_CITATIONS)
def test_no_break_spaces_count_as_spaces(form):
    text = WHOLE_CITATIONS[form]
    assert read(text.replace(" ", "\N{NO-BREAK SPACE}")).papers == read(text).papers


@given(st.sampled_from([text.encode() for text in WHOLE_CITATIONS.values()]).flatmap(damaged))
def test_a_damaged_citation_gives_sound_papers_and_problems(data):
    check_sound(data)


def test_a_broken_xml_record_costs_no_other():
    text = (FIELD / "pubmed.xml").read_text(encoding="utf-8").replace("Night", "<Night")
    result = read(text)
    assert titles(result) == ["Salt intake and sleep depth in teenagers."]
    assert [problem.line for problem in result.problems] == [3]


def test_springers_names_are_taken_apart():
    text = "Item Title,Authors\nBirds,Prof. Dr. Mara R. QuellIvo McBrandtDr. Nia De Okoro"
    assert read(text).papers[0].authors == ("Mara R. Quell", "Ivo McBrandt", "Nia De Okoro")


# Each with its title, the number of its authors, its year and its venue.
REFERENCES = {
    "Quell, M. R., van der Berg, J.-P., Jr., & García Brandt, I. (2021a). Is salt bad? A study of"
    " sleep in the U.S. Navy. Sleep Notes, 4(2), Article e123. https://doi.org/10.5555/a.1": (
        *("Is salt bad? A study of sleep in the U.S. Navy", 3, 2021, "Sleep Notes"),
    ),
    "Invented Health Organization. (2019). Global report on sleep. Example Press.": (
        *("Global report on sleep", 1, 2019, ""),
    ),
    "Okoro, N. (2019, March 4). Salt and E. coli vs. teenagers. In A. Adler & K. Wu (Eds.),"
    " Handbook of sleep (2nd ed., pp. 11–19). Example Press.": (
        *("Salt and E. coli vs. teenagers", 1, 2019, "Handbook of sleep"),
    ),
    "Quell MR, van der Berg JP, Brandt I Jr, et al. Night shifts. Part II. Results. J Invent Med."
    " 2021 Mar 4;384(9):811-9. doi: 10.5555/jim.1. Epub 2020 Feb 1. PMID: 123456.": (
        *("Night shifts. Part II. Results", 3, 2021, "J Invent Med"),
    ),
    "Quell M, Brandt I; SLEEP Study Group. Is sleep overrated? JIM 2020;395(10223):497-506.": (
        *("Is sleep overrated?", 3, 2020, "JIM"),
    ),
    "M. Quell et al., “Are tides predictable?,” IEEE Trans. Tides, vol. 68, no. 3, pp. 1999–2010,"
    " Mar. 2020.": ("Are tides predictable?", 1, 2020, "IEEE Trans. Tides"),
    "Mara Quell, Ivo Brandt, and Nia A. Okoro. 2019. TIDE: Pre-training of tides. In Proceedings"
    " of ICT, pages 4171–4186.": ("TIDE: Pre-training of tides", 3, 2019, "Proceedings of ICT"),
    "Quell, M. & Brandt, I. Tides in silico. Phys. Rev. Tides 116, 061102 (2016).": (
        *("Tides in silico", 2, 2016, "Phys. Rev. Tides"),
    ),
    "Quell, M. and Brandt, I. (2021) ‘Nurses’ night shifts’, Sleep Notes, 4(2), pp. 11–19.": (
        *("Nurses’ night shifts", 2, 2021, "Sleep Notes"),
    ),
    'Quell, Mara, Ivo Brandt, and Nia Okoro. "Tides again." Sleep Notes 4.2 (2021): 11-19.': (
        *("Tides again", 3, 2021, "Sleep Notes"),
    ),
}
LAYOUTS = {
    "a line each": lambda number, text: text,
    "spaced": lambda number, text: f"{text}\n",
    "numbered": lambda number, text: f"[{number}]\t{text}",
    "wrapped": lambda number, text: textwrap.fill(text, 60, break_long_words=False),
    "numbered and wrapped": lambda number, text: textwrap.fill(f"{number}. {text}", 50),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_reference_lists(layout):
    result = read("\n".join(["References", *map(layout, range(1, 99), REFERENCES)]))
    found = [(p.title, len(p.authors), p.year, p.venue) for p in result.papers]
    assert (found, result.problems, result.headings) == (list(REFERENCES.values()), [], 1)


def test_a_line_that_is_no_reference_is_named():
    first, second, *_ = REFERENCES
    result = read(f"{first}\nthat one about owls which Mara mentioned last week.\n{second}")
    assert len(result.papers) == 2 and [problem.line for problem in result.problems] == [2]


def test_a_book_an_annotation_and_a_chinese_reference():
    note = "The author counts the birds of ten harbours and finds that they sing."
    text = (
        f"[1] M. Quell, Birds and Harbours. Lyon, France: Example Press, 2006.\n\n{note}\n\n"
        "[2] 王小明,李华.港口的鸟类[J].睡眠笔记,2020,4(2):11-19."
    )
    book, article = read(text).papers
    assert (book.title, book.publisher, book.abstract) == (
        "Birds and Harbours",
        "Example Press",
        note,
    )
    assert (article.title, article.authors) == ("港口的鸟类", ("王小明", "李华"))


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_an_abstract_in_parts_is_one_paper(between):
    parts = ["BACKGROUND: Birds sing.", "METHODS: We count them.", "RESULTS: There are nine."]
    text = "\n\n".join(between.join([title, *parts]) for title in ("Birds", "Owls"))
    assert [paper.abstract for paper in read(text).papers] == [" ".join(parts)] * 2


def test_a_link_after_a_title_is_its_link():
    (paper,) = read("- Birds by Sound – https://doi.org/10.5555/b").papers
    assert (paper.title, paper.doi) == ("Birds by Sound", "10.5555/b")


def test_text_that_opens_with_a_name_is_no_reference():
    text = "Markov Chains, Random Walks. We revisit a result of 1953, and prove it anew for graphs."
    assert read(text).papers[0].abstract == text


@pytest.mark.parametrize("between", ["\t", "\n"])
def test_a_whole_scholar_page(between):
    rows = [
        ["AI Safety\nM Quell, IA van Brandt, ...\nMIT Press", "40*", "2020"],
        ["Birds by Sound\nM Quell", "", "2021"],
        ["Boats at Night\nK Wu, M Quell\narXiv preprint arXiv:2401.12340", "3", ""],
    ]
    header = between.join(["Title", "Cited by", "Year"])
    text = "\n".join(["Mara Quell\nVerified email", header, *map(between.join, rows), "Show more"])
    assert [(p.title, p.authors, p.year, p.arxiv_id) for p in read(text).papers] == [
        ("AI Safety", ("M Quell", "IA van Brandt"), 2020, ""),
        ("Birds by Sound", ("M Quell",), 2021, ""),
        ("Boats at Night", ("K Wu", "M Quell"), None, "2401.12340"),
    ]


LINKS = (
    "DOI\ndoi: 10.5555/A.1, 10.5555/b(2)\n- https://example.org/doi/10.5555/c/full?x=1\n"
    "arXiv:2401.12340\nhttps://example.org/one\nhttps://example.org/two\nask Mara for more"
)


def test_lists_of_ids_and_links():
    result = read(LINKS)
    assert [paper.doi or paper.arxiv_id or paper.url for paper in result.papers] == [
        *("10.5555/a.1", "10.5555/b(2)", "10.5555/c", "2401.12340"),
        *("https://example.org/one", "https://example.org/two"),
    ]
    assert not any(paper.text for paper in result.papers) and "no text" in result.warnings[0]
    assert [problem.line for problem in result.problems] == [7]


def test_a_doi_gets_its_text_from_a_fuller_record(library):
    add(library, read_papers(FIELD / "dois.txt").papers, "list")
    add(library, read_papers(FIELD / "pubmed.nbib").papers, as_liked=True)
    assert all(p.abstract and not p.title_derived for p in workspace_of(library).papers)


def test_liked_papers_without_text_change_no_ranking(with_model, sample):
    engine, bare = Recommender(sample, semantic=True), read(LINKS).papers
    alone, beside = (engine.rank(liked=liked) for liked in (sample[:1], [sample[0], *bare]))
    assert [item.paper for item in beside] == [item.paper for item in alone]


@pytest.mark.parametrize(
    "record",
    [
        "<1>\nAccession Number\n  123\nTitle\n  Birds by Sound\nSource\n  Sleep Notes\n",
        "Record #1 of 2\nID: CN-1\nAU: Quell M\nTI: Birds by Sound\nSO: Sleep Notes\nYR: 2021\n",
        "{Reference Type}: Journal Article\n{Title}: 鸟\n{Author}: 王\n{Year}: 2021\n",
        "- id: quell\n  type: article\n  title: Birds by Sound\n  issued: 2021\n",
        "=LDR  00000nam\n=100  1\\$aQuell, Mara\n=245  10$aBirds by Sound\n=260  $c2021\n",
        "%A Mara Quell\n%T Birds by Sound\n%J Sleep Notes\n%D 2021\n",
        "TI  - Birds by Sound\nAU  - Quell, Mara\nPY  - 2021\n",
        "@@ Birds by Sound\nQQ Quell, Mara\nZZ 2021\nXX Sleep Notes\nWW 4\n",
        "BEGIN:VEVENT\nSUMMARY:Birds by Sound\nDTSTART:20260708\nEND:VEVENT\n",
        "<mods><titleInfo><title>Birds by Sound</title></titleInfo></mods>",
        "1. Sleep Notes. 2021;4(2):1-9.\n\nBirds by Sound.\n\nQuell M(1).\n\nPMID: 90000021\n",
        "\\bibitem{quell} M. Quell, Birds by Sound, 2021.",
        "90000021\n90000022",
        "EXPORT DATE: 2024\n\nQuell M.\nBirds by Sound\nDOCUMENT TYPE: Article\nSOURCE: Scopus\n",
        "TITLE,Birds by Sound\nAUTHOR NAMES,Quell M.\nSOURCE,Sleep Notes\nABSTRACT,Owls.\n",
    ],
    ids=range(15),
)
@pytest.mark.parametrize("count", [1, 3])
def test_unknown_structure_is_refused_with_a_hint(record, count):
    result = read("\n".join([record] * count))
    (problem,) = result.problems
    assert not result.papers
    assert any(hint in problem.message for hint in ("export", "save the papers", "add its .bib"))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("TIDE: Tides by Tensors\nPosition: Count Birds\nPosition: Boats Float\nAI in Harbours", 4),
        ("Title: Birds\nJournal: Sleep Notes\nKeywords: owls\n\nTitle: Boats\nJournal: Tides", 2),
        ("Title: Birds\nAbstract: We ask why.\nDesign: Cohort\nSetting: Ten harbours\n\n" * 2, 1),
    ],
)
def test_colons_alone_are_no_structure(text, count):
    assert len(read(text).papers) == count


@pytest.mark.parametrize(
    ("name", "encoding"), [("windows-1250.ris", "Windows-1250"), ("big5.ris", "Big5")]
)
def test_the_receipt_names_an_assumed_encoding(shortlist, name, encoding):
    assert f"was read as {encoding}" in shortlist("add", FIELD / name)[2]


def test_an_encoding_can_be_chosen(shortlist, tmp_path):
    (tmp_path / "list.csv").write_bytes("title\nÉlagage des têtes".encode("mac-roman"))
    status, _, errors = shortlist("add", tmp_path / "list.csv", "--encoding", "mac-roman")
    assert (status, errors) == (0, "- Élagage des têtes\n")
    for wrong in ("klingon", "base64"):
        status, _, errors = shortlist("add", tmp_path / "list.csv", "--encoding", wrong)
        assert status == 1 and f"no encoding “{wrong}”" in errors


@pytest.mark.parametrize("text", [r"Ma\~{n}ana ~{at}~} sea", "a+AGE-b", "a" * 300_000 + " é"])
def test_ascii_and_unicode_are_never_in_doubt(text):
    result = read(f"title,references\nBirds by Sound,{text}")
    assert titles(result) == ["Birds by Sound"] and not result.warnings
