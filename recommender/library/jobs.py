"""Fetches and imports that run beside the pages, each in a thread of its own.

Their reports are stored with the papers, and wait there until they are dismissed.
"""

import logging
import threading
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.records import Problem
from recommender.library.adding import Delivery, Question, Receipt
from recommender.library.undoing import Undo
from recommender.papers import Paper
from recommender.storage import activity, collections
from recommender.storage.collections import Import
from recommender.storage.database import Database, StorageError
from recommender.storage.records import Correction, Merge

Get = Callable[[Progress], Sequence[Delivery]]
Finish = Callable[[list[Receipt]], None]  # runs in the transaction that stores the papers
Store = Callable[[Sequence[Delivery], Progress, Finish], list[Receipt]]

_INTERRUPTED = "Shortlist was stopped before this was done, so nothing was added."
_CANCELLED = "Cancelled, so nothing was added."


class _Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Job:
    """It is running until it has receipts or a fault."""

    id: int
    title: str
    doing: str = "Starting"
    done: float | None = None
    receipts: list[Receipt] = field(default_factory=list)
    fault: str = ""
    unclear_file: str = ""  # one whose columns the reader has to choose among `headers`
    headers: list[str] = field(default_factory=list)

    @property
    def is_running(self) -> bool:
        return not (self.receipts or self.fault)


class Jobs:
    def __init__(self, database: Database, store: Store) -> None:
        self._database, self._store = database, store
        self._own: dict[int, Job] = {}  # those that this process started
        self._ended: dict[int, Job] = {}  # read once, since a report can be long
        self._started: dict[Hashable, int] = {}
        self._cancelled: set[int] = set()

    def start(self, title: str, get: Get, request: Hashable, finish: Finish | None = None) -> int:
        """While it runs, the same `request` starts nothing more."""
        if (earlier := self._started.get(request)) and self._own[earlier].is_running:
            return earlier
        with self._database.writing() as db:
            number = activity.start_job(db, title)
            self._own[number], self._started[request] = Job(number, title), number
        threading.Thread(target=self._run, args=(number, get, finish), daemon=True).start()
        return number

    def all(self, profile: int | None = None) -> list[Job]:
        """Oldest first. A receipt goes with its import, and one for likes is only its profile's."""
        jobs = []
        with self._database.reading() as db:
            for number, title, has_ended in activity.jobs(db):
                if not has_ended:
                    jobs.append(self._own.get(number, Job(number, title, fault=_INTERRUPTED)))
                    continue
                if number not in self._ended:
                    self._ended[number] = _ended_job(number, title, activity.report(db, number))
                job, every = self._ended[number], collections.all_imports(db)
                imports = {i.id: i for i in every if i.profile in (None, profile)}
                receipts = [
                    _as_of_now(receipt, imports[receipt.import_id])
                    for receipt in job.receipts
                    if receipt.import_id in imports
                ]
                if receipts or job.fault:
                    jobs.append(replace(job, receipts=receipts))
        return jobs

    def cancel(self, number: int) -> None:
        self._cancelled.add(number)
        self._end(number, fault=_CANCELLED)

    def dismiss(self, number: int) -> None:
        with self._database.writing() as db:
            activity.dismiss_job(db, number)

    def _run(self, number: int, get: Get, finish: Finish | None) -> None:
        def progress(doing: str, done: float | None) -> None:
            if number in self._cancelled:
                raise _Cancelled
            self._own[number] = replace(self._own[number], doing=doing, done=done)

        def report(receipts: list[Receipt]) -> None:
            progress("Storing the papers", 1)  # the last moment to cancel
            with self._database.writing() as db:
                activity.end_job(db, number, {"receipts": list(map(_report, receipts))})
            if finish:
                finish(receipts)

        try:
            batch = get(progress)
            progress("Looking for duplicates", None)
            receipts = self._store(batch, progress, report)
            self._own[number] = replace(self._own[number], receipts=receipts)
        except _Cancelled:
            pass
        except Question as question:
            fault = f"{question} Nothing was added yet."
            self._end(number, fault=fault, unclear_file=question.name, headers=question.headers)
        except ShortlistError as error:
            self._end(number, fault=str(error))
        except Exception:  # a thread has nobody above it to tell
            logging.getLogger(__name__).exception("An import failed")
            self._end(number, fault="Nothing was added, because of a fault in Shortlist itself.")

    def _end(self, number: int, **report: Any) -> None:
        with suppress(StorageError), self._database.writing() as db:
            activity.end_job(db, number, report)
        if job := self._own.get(number):  # on a full disk, this is the only report
            self._own[number] = replace(job, **report)


def _as_of_now(receipt: Receipt, source: Import) -> Receipt:
    can_be_undone = receipt.undo and receipt.undo.is_possible(source)
    return receipt if can_be_undone else replace(receipt, undo=None)


def _ended_job(number: int, title: str, report: dict[str, Any]) -> Job:
    receipts = [_receipt(values) for values in report.pop("receipts", ())]
    return Job(number, title, receipts=receipts, **report)


def _report(receipt: Receipt) -> dict[str, Any]:
    return asdict(receipt) | {"first_papers": [paper.to_dict() for paper in receipt.first_papers]}


def _receipt(values: dict[str, Any]) -> Receipt:
    values["problems"] = [Problem(**problem) for problem in values["problems"]]
    values["merges"] = [Merge(**merge) for merge in values["merges"]]
    values["first_papers"] = list(map(Paper.from_dict, values.get("first_papers", ())))
    if undo := values.get("undo"):
        correction = undo["correction"] and Correction(**undo["correction"])
        values["undo"] = Undo(undo["import_id"], undo["updated_at"], undo["origin"], correction)
    return Receipt(**values)
