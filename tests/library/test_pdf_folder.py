from dataclasses import replace

import pytest

from recommender.library import marking
from tests.helpers import add, made_up_papers, workspace_of
from tests.mock_site import MockSite, Reply

PDF = Reply("%PDF-1.7 made up")


@pytest.fixture
def get_pdfs(site, library, shortlist, tmp_path):
    """Saves a paper for each set of fields, and returns the status, what was said and the files."""

    def run(*fields):
        made_up = made_up_papers({"birds": len(fields)})
        add(library, papers := [replace(p, **own) for p, own in zip(made_up, fields, strict=True)])
        marking.save(workspace_of(library), [paper.id for paper in papers])
        status, *said = shortlist("export", "--format", "pdfs", "--output", tmp_path / "pdfs")
        return status, "".join(said), sorted(path.name for path in (tmp_path / "pdfs").iterdir())

    return run


def test_offered_pdfs_are_saved_at_a_pace_and_once(get_pdfs, site, waits, tmp_path):
    site.routes |= {"/pdf/": PDF, "/v1/quell26/quell26.pdf": PDF, "/2026.acl-long.1.pdf": PDF}
    papers = [
        {"title": "../CON: Owls?", "arxiv_id": "2607.00001"},
        {"title": "Terns", "arxiv_id": "hep-th/9901001", "openreview_id": "aB3dE5fG7h"},
        {"title": "Gulls", "pdf_url": "https://proceedings.mlr.press/v1/quell26/quell26.pdf"},
        {"title": "Wrens", "url": "https://aclanthology.org/2026.acl-long.1/"},
        {"title": "Rooks", "openreview_id": "zY9xW7vU5t"},
    ]
    status, said, files = get_pdfs(*papers)
    assert files == [
        "CON - Owls (2607.00001).pdf",
        "Gulls (quell26).pdf",
        "Terns (hep-th-9901001).pdf",
        "Wrens (2026.acl-long.1).pdf",
    ]
    assert status == 0 and "https://openreview.net/pdf?id=zY9xW7vU5t  Rooks" in said
    assert max(waits) == pytest.approx(3, abs=0.5)
    (annotated := tmp_path / "pdfs" / files[0]).write_text("With my highlights")
    assert "had 4 already" in get_pdfs(*papers)[1] and len(site.requests) == 4
    assert annotated.read_text() == "With my highlights"


def test_no_link_and_no_redirect_leads_to_another_host(get_pdfs, site):
    with MockSite() as other:
        other.routes["/"] = PDF
        site.routes["/pdf/2607.00001"] = Reply("", 302, {"Location": f"{other.url}/a.pdf"})
        site.routes["/pdf/2607.00002"] = Reply("", 301, {"Location": "/pdf/2607.00002v2"})
        site.routes["/pdf/2607.00002v2"] = PDF
        links = [
            f"{other.url}/a.pdf",
            f"{other.url}/https://aclanthology.org/a.pdf",
            other.url.replace("//", "//aclanthology.org@") + "/a.pdf",
        ]
        on_arxiv = ({"arxiv_id": f"2607.0000{number}"} for number in (1, 2))
        status, said, files = get_pdfs(*({"pdf_url": link} for link in links), *on_arxiv)
        assert other.requests == [] and len(files) == 1 and len(site.requests) == 3
    assert status == 1 and "points to another host" in said and all(link in said for link in links)


def test_a_web_page_is_no_pdf_and_a_refusal_ends_the_asking(get_pdfs, site):
    site.routes["/pdf/"] = [Reply("<html>Prove that you are human"), Reply("", 403), PDF]
    status, said, files = get_pdfs(*({"arxiv_id": f"2607.0000{number}"} for number in range(4)))
    assert (status, files, len(site.requests)) == (1, [], 2)
    assert "4 could not be fetched" in said and said.count("refused access") == 3
