"""Save the PDFs of some papers into a folder, and list those that need a browser."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from recommender.background import Cancelled, Progress, held_at
from recommender.errors import ShortlistError, described
from recommender.export import files
from recommender.papers import Paper
from recommender.papers.labels import counted
from recommender.sources import pdfs
from recommender.sources.http import FetchError

_OF_ONE_FILE = {200, 301, 302, 303, 307, 308, 404, 410, 413}  # any other fault is the host's


class Missing(NamedTuple):
    paper: Paper
    cause: str = ""  # nothing, if its host does not offer it to programs

    @property
    def link(self) -> str:
        return self.paper.pdf_link or self.paper.link


@dataclass
class Report:
    folder: Path
    saved: int = 0
    present: int = 0
    missing: list[Missing] = field(default_factory=list)
    fault: str = ""  # that ended it

    @property
    def is_complete(self) -> bool:
        return not (self.fault or any(missing.cause for missing in self.missing))

    def __str__(self) -> str:
        failed = sum(bool(missing.cause) for missing in self.missing)
        others = len(self.missing) - failed
        parts = [
            f"Saved {counted(self.saved, 'PDF')} in {self.folder}."
            if self.saved
            else "No PDF was saved.",
            self.present and f"{self.folder} had {self.present:,} already.",
            failed and f"{failed:,} could not be fetched; try again later.",
            others and f"For {counted(others, 'paper')}, no PDF is offered to programs.",
            self.fault,
        ]
        return " ".join(str(part) for part in parts if part)


def save(papers: Sequence[Paper], folder: Path, progress: Progress) -> Report:
    """Fetch one file at a time. A host that refuses is left alone, and no file is replaced."""
    files.make_folder(folder)
    offers = [(paper, pdfs.offer(paper)) for paper in papers]
    report = Report(folder, missing=[Missing(paper) for paper, offer in offers if not offer])
    offered = [(paper, offer) for paper, offer in offers if offer]
    refusals: dict[str, str] = {}  # by service
    for number, (paper, offer) in enumerate(offered):
        path = folder / f"{files.name_for(paper)} ({offer.name}).pdf"
        if path.exists() or path.is_symlink():
            report.present += 1
        elif refusal := refusals.get(offer.pace.service):
            report.missing.append(Missing(paper, refusal))
        else:
            doing, done = f"PDF {number + 1:,} of {len(offered):,}", number / len(offered)
            try:
                files.write(path, pdfs.fetch(offer, held_at(progress, done), doing))
                report.saved += 1
            except FetchError as error:
                report.missing.append(Missing(paper, error.cause))
                if error.status not in _OF_ONE_FILE:
                    refusals[offer.pace.service] = error.cause
            except (Cancelled, ShortlistError, OSError) as error:
                is_cancelled = isinstance(error, Cancelled)
                report.fault = "It was cancelled." if is_cancelled else described(error)
                break
    return report
