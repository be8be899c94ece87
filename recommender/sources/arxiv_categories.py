"""arXiv's categories. Its search answers an unknown one with an empty list, as on a quiet day."""

from collections.abc import Iterable

_SUBJECTS = {
    "astro-ph": "CO EP GA HE IM SR",
    "cond-mat": "dis-nn mes-hall mtrl-sci other quant-gas soft stat-mech str-el supr-con",
    "cs": "AI AR CC CE CG CL CR CV CY DB DC DL DM DS ET FL GL GR GT HC IR IT LG LO MA MM MS NA NE"
    " NI OH OS PF PL RO SC SD SE SI SY",
    "econ": "EM GN TH",
    "eess": "AS IV SP SY",
    "math": "AC AG AP AT CA CO CT CV DG DS FA GM GN GR GT HO IT KT LO MG MP NA NT OA OC PR QA RA RT"
    " SG SP ST",
    "nlin": "AO CD CG PS SI",
    "physics": "acc-ph ao-ph app-ph atm-clus atom-ph bio-ph chem-ph class-ph comp-ph data-an ed-ph"
    " flu-dyn gen-ph geo-ph hist-ph ins-det med-ph optics plasm-ph pop-ph soc-ph space-ph",
    "q-bio": "BM CB GN MN NC OT PE QM SC TO",
    "q-fin": "CP EC GN MF PM PR RM ST TR",
    "stat": "AP CO ME ML OT TH",
    **dict.fromkeys(["gr-qc", "hep-ex", "hep-lat", "hep-ph", "hep-th", "math-ph"], ""),
    **dict.fromkeys(["nucl-ex", "nucl-th", "quant-ph"], ""),
}


def exists(category: str) -> bool:
    archive, _, subject = category.partition(".")
    return archive in _SUBJECTS and subject in ("", "*", *_SUBJECTS[archive].split())


def pattern(category: str) -> str:
    """What to search for. A whole archive, such as cs, matches only with a wildcard."""
    return f"{category}.*" if _SUBJECTS.get(category) else category


def unknown_among(categories: Iterable[str]) -> str:
    """A sentence on those that do not exist, or nothing."""
    if not (unknown := [category for category in categories if not exists(category)]):
        return ""
    subject = unknown[0].partition(".")[2]
    alike = [f"{archive}.{subject}" for archive, own in _SUBJECTS.items() if subject in own.split()]
    advice = f"did you mean {' or '.join(alike)}?" if alike else "see arxiv.org/category_taxonomy."
    return f"arXiv has no category {' or '.join(unknown)}; {advice}"
