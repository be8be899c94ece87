"""How well PDFs are read: publishers' own, and known papers that are set in common layouts.

    python -m benchmarks.pdfs DATA [--papers 20] [--keep FOLDER]

Setting papers needs pdflatex with the publishers' classes, and LibreOffice.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path

from pylatexenc.latexencode import unicode_to_latex
from rapidfuzz.fuzz import ratio

from recommender import Paper, read_papers
from recommender.papers.identity import plain_words

DOI, ARXIV_ID = "10.5555/3600270.3600271", "2401.12340"
PLACE = "Department of Physics, University of Examples, Lyon, France"
BODY = (
    "Earlier work has left this question open, and the sections below take it up step by step."
    " The data are at doi:10.5555/other.1 and the method follows arXiv:1706.03762 closely. "
) * 20
_STAMP = (
    r"\usepackage{graphicx}\AddToHookNext{shipout/background}{\put(30,-560){\rotatebox{90}"
    rf"{{\LARGE arXiv:{ARXIV_ID}v2 [cs.LG] 3 Feb 2024}}}}}}"
)
_ABSTRACT = r"\begin{abstract}<abstract>\end{abstract}"
# Each has its class, what it sets for an author and between two, and its front matter.
LATEX = {
    "article": (
        r"{article}",
        r"<name>\thanks{<place>}",
        r" \and ",
        rf"\title{{<title>}}\author{{<authors>}}\maketitle{_ABSTRACT}",
    ),
    "two-column": (
        rf"[twocolumn]{{article}}\usepackage{{times}}{_STAMP}",
        r"<name>$^{1}$",
        ", ",
        r"\title{\bf <title>}\author{\parbox{15cm}{\centering\bf <authors>}\\ $^1$<place>}"
        rf"\date{{}}\maketitle{_ABSTRACT}",
    ),
    "ieee": (
        r"[conference]{IEEEtran}\IEEEoverridecommandlockouts",
        r"\IEEEauthorblockN{<name>}\IEEEauthorblockA{Signal Works\\Lyon, France}",
        r" \and ",
        rf"\title{{<title>}}\author{{<authors>\thanks{{Digital Object Identifier {DOI}}}}}"
        rf"\maketitle{_ABSTRACT}"
        r"\begin{IEEEkeywords}tides, tensors\end{IEEEkeywords}",
    ),
    "revtex": (
        r"[aps,prl,twocolumn]{revtex4-2}",
        r"\author{<name>}",
        "",
        rf"\title{{<title>}}<authors>\affiliation{{<place>}}{_ABSTRACT}\maketitle",
    ),
    "elsevier": (
        r"[5p]{elsarticle}",
        r"\author[a]{<name>}",
        "",
        rf"\begin{{frontmatter}}\title{{<title>}}<authors>\address[a]{{<place>}}{_ABSTRACT}"
        r"\begin{keyword}tides \sep tensors\end{keyword}\end{frontmatter}",
    ),
    "springer": (
        r"{llncs}",
        r"<name>\inst{1}",
        r" \and ",
        rf"\title{{<title>}}\author{{<authors>}}\institute{{<place>}}\maketitle{_ABSTRACT}",
    ),
    "ams": (
        r"{amsart}",
        r"\author{<name>}",
        "",
        rf"\title{{<title>}}<authors>{_ABSTRACT}\maketitle",
    ),
}
# Columns, and the sizes of the title and the text.
WORD_PROCESSOR = {"manuscript": (1, 12, 12), "newsletter": (2, 18, 10)}


def typeset(paper: Paper, layout: str, pdf: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        if layout in LATEX:
            source, text = Path(folder, "paper.tex"), _latex(paper, layout)
            command = ["pdflatex", "-interaction=batchmode"]
        else:
            source, text = Path(folder, "paper.fodt"), _document(paper, layout)
            command = ["soffice", "--headless", "--convert-to", "pdf"]
        source.write_text(text, encoding="utf-8")
        subprocess.run([*command, source.name], cwd=folder, capture_output=True)
        pdf.write_bytes(source.with_suffix(".pdf").read_bytes())


def _latex(paper: Paper, layout: str) -> str:
    kind, author, between, front = LATEX[layout]
    names = between.join(author.replace("<name>", unicode_to_latex(n)) for n in paper.authors)
    front = front.replace("<authors>", names).replace("<place>", PLACE)
    front = front.replace("<title>", unicode_to_latex(paper.title))
    front = front.replace("<abstract>", unicode_to_latex(paper.abstract))
    body = rf"\section{{Introduction}}{BODY}"
    return rf"\documentclass{kind}\begin{{document}}{front}{body}\end{{document}}"


def _document(paper: Paper, layout: str) -> str:
    columns, title_size, size = WORD_PROCESSOR[layout]
    spacing = "200%" if columns == 1 else "100%"
    looks = {
        "title": (title_size, "bold", "center"),
        "byline": (size, "normal", "center"),
        "heading": (size, "bold", "start"),
        "text": (size, "normal", "start"),
    }
    styles = "".join(
        f'<style:style style:name="{name}" style:family="paragraph">'
        f'<style:paragraph-properties fo:text-align="{align}" fo:line-height="{spacing}"'
        f' fo:margin-bottom="6pt"/><style:text-properties fo:font-size="{points}pt"'
        f' fo:font-weight="{weight}"/></style:style>'
        for name, (points, weight, align) in looks.items()
    )

    def paragraphs(*texts: tuple[str, str]) -> str:
        return "".join(f'<text:p text:style-name="{s}">{escape(t)}</text:p>' for s, t in texts)

    top = paragraphs(
        ("byline", f"Journal of Examples 4 (2024), https://doi.org/{DOI}"),
        ("title", paper.title),
        ("byline", ", ".join(paper.authors)),
        ("byline", PLACE),
    )
    rest = paragraphs(
        ("heading", "Abstract"),
        ("text", paper.abstract),
        ("heading", "Introduction"),
        ("text", BODY),
    )
    base = "urn:oasis:names:tc:opendocument:xmlns"
    spaces = " ".join(f'xmlns:{name}="{base}:{name}:1.0"' for name in ("office", "style", "text"))
    return (
        f'<?xml version="1.0"?><office:document {spaces} xmlns:fo="{base}:xsl-fo-compatible:1.0"'
        ' office:mimetype="application/vnd.oasis.opendocument.text" office:version="1.2">'
        f'<office:automatic-styles>{styles}<style:style style:name="s" style:family="section">'
        f'<style:section-properties><style:columns fo:column-count="{columns}"'
        ' fo:column-gap="18pt"/></style:section-properties></style:style>'
        f"</office:automatic-styles><office:body><office:text>{top}"
        f'<text:section text:style-name="s" text:name="s">{rest}</text:section>'
        "</office:text></office:body></office:document>"
    )


def _right(paper: Paper, read: Paper, layout: str) -> Iterator[str]:
    """Some classes set titles and names in capitals."""
    if ratio(read.title.lower(), paper.title.lower()) >= 98:
        yield "title"
    if list(map(plain_words, read.authors)) == list(map(plain_words, paper.authors)):
        yield "authors"
    if ratio(read.abstract, paper.abstract) >= 98:
        yield "abstract"
    doi = DOI if layout in ("ieee", *WORD_PROCESSOR) else ""
    if (read.doi, read.arxiv_id) == (doi, ARXIV_ID if layout == "two-column" else ""):
        yield "ids"


def wrong_fields(paper: Paper, expected: dict[str, str | None]) -> list[str]:
    """Name the fields whose letters and digits are not those expected."""

    def letters(text: str | None) -> str:
        return "".join(plain_words(text or ""))

    start = letters(expected["abstract_starts"])
    right = {
        "title": letters(paper.title) == letters(expected["title"]),
        "first author": letters("".join(paper.authors[:1])) == letters(expected["first_author"]),
        "DOI": letters(paper.doi) == letters(expected["doi"]),
        # It may follow a label such as "Background:".
        "abstract": start in letters(paper.abstract)[: len(start) + 20]
        if start
        else not paper.abstract,
    }
    return [name for name, is_right in right.items() if not is_right]


def publishers(folder: Path) -> None:
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    results = {name: read_papers(folder / name) for name in expected}
    papers = {name: (result.papers or [Paper("")])[0] for name, result in results.items()}
    wrong = {
        name: fields for name in expected if (fields := wrong_fields(papers[name], expected[name]))
    }
    print(f"publishers  of {len(expected)}: all four {len(expected) - len(wrong)}", end="")
    print(f", a year {sum(bool(paper.year) for paper in papers.values())}", end="")
    print(f", in doubt {sum(bool(result.warnings) for result in results.values())}; wrong: {wrong}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path)
    parser.add_argument("--papers", type=int, default=20, help="for each layout")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a folder for the PDFs")
    arguments = parser.parse_args()
    publishers(arguments.data / "pdfs")
    # Formulas cannot be compared with their source, and few pages have room for more authors.
    papers = read_papers(arguments.data / "corpora" / "icml2026.jsonl").papers
    papers = [p for p in papers if p.abstract and "$" not in p.text and 0 < len(p.authors) <= 5]
    chooser = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        for layout in [*LATEX, *WORD_PROCESSOR]:
            right, seconds = Counter[str](), 0.0
            for paper in chooser.sample(papers, arguments.papers):
                pdf = Path(arguments.keep or scratch, f"{layout}-{paper.id}.pdf")
                typeset(paper, layout, pdf)
                started = time.perf_counter()
                for read in read_papers(pdf).papers:
                    right.update(_right(paper, read, layout))
                seconds += time.perf_counter() - started
            counts = (f"{part} {right[part]}" for part in ("title", "authors", "abstract", "ids"))
            each = f"{seconds / arguments.papers:.2f} s each"
            print(f"{layout:11} of {arguments.papers}: {', '.join(counts)}; {each}", flush=True)


if __name__ == "__main__":
    main()
