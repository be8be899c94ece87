"""Imports that a page has started. Their reports are stored with the papers until dismissed."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from recommender.background import Background, Cancelled, Progress, Task
from recommender.errors import described
from recommender.importing.inputs import Destination, Input, UnclearColumns
from recommender.importing.receipts import Receipt
from recommender.memo import memo
from recommender.storage import activity, collections
from recommender.storage.collections import Import
from recommender.storage.database import Database, StorageError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

OnStored = Callable[[list[Receipt]], None]
Add = Callable[[Sequence[Input], Destination, Progress, OnStored], object]

_INTERRUPTED = "Shortlist was stopped before this was done, so nothing was added."
_CANCELLED = "Cancelled, so nothing was added."


@dataclass(frozen=True)
class Outcome:
    receipts: list[Receipt] = field(default_factory=list)
    fault: str = ""
    unclear_file: str = ""  # one whose columns the reader has to choose among `headers`
    headers: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Job(Outcome):
    id: int
    title: str
    doing: str = ""
    done: float | None = None

    @property
    def is_running(self) -> bool:
        return not (self.receipts or self.fault)


class Jobs:
    def __init__(self, database: Database, background: Background, add: Add) -> None:
        self._database, self._background, self._add = database, background, add
        self._tasks: dict[int, Task] = {}  # of the jobs that this process started
        self._started: dict[Hashable, int] = {}  # by request
        self._outcomes = memo(self._outcome, 64)  # which can be long

    def start(
        self,
        title: str,
        inputs: Sequence[Input],
        destination: Destination,
        request: Hashable,
        on_stored: OnStored = lambda _: None,
    ) -> int:
        """Start an import, unless the same `request` is running. Returns the job's id."""
        with self._database.writing() as db:
            earlier = self._started.get(request)
            if earlier and any(job.id == earlier and job.is_running for job in self.all()):
                return earlier
            number = self._started[request] = activity.start_job(db, title)
            self._tasks[number] = Task()  # or it would look interrupted until it has started

        def work(progress: Progress) -> None:
            def report(receipts: list[Receipt]) -> None:
                if not self._end(number, Outcome(receipts)):
                    raise Cancelled
                on_stored(receipts)

            try:
                self._add(inputs, destination, progress, report)
            except Cancelled:
                pass
            except UnclearColumns as error:
                fault = f"{error} Nothing was added yet."
                self._end(number, Outcome([], fault, error.name, error.headers))
            except Exception as error:
                with suppress(StorageError):
                    self._end(number, Outcome(fault=described(error)))
                raise

        self._tasks[number] = self._background.start(("job", number), work)
        return number

    def all(self, profile: int | None = None) -> list[Job]:
        """List them, oldest first. A receipt ends with its import; one for likes is a profile's."""
        with self._database.reading() as db:
            rows, every = activity.jobs(db), collections.all_imports(db)
        imports, jobs = {i.id: i for i in every if i.profile in (None, profile)}, []
        for number, title, has_ended in rows:
            if not has_ended:  # on a full disk, its task has the only report
                task = self._tasks.get(number, Task(fault=_INTERRUPTED))
                fault = _CANCELLED if task.is_cancelled else task.fault
                jobs.append(
                    Job([], fault, id=number, title=title, doing=task.doing, done=task.done)
                )
                continue
            outcome = self._outcomes(number)
            own = (receipt for receipt in outcome.receipts if receipt.import_id in imports)
            receipts = [_as_of_now(receipt, imports[receipt.import_id]) for receipt in own]
            if receipts or outcome.fault:
                current = replace(outcome, receipts=receipts)
                jobs.append(Job(**vars(current), id=number, title=title))
        return jobs

    def cancel(self, number: int) -> None:
        if task := self._tasks.get(number):
            task.cancel()
        with suppress(StorageError):
            self._end(number, Outcome(fault=_CANCELLED))

    def dismiss(self, number: int) -> None:
        with self._database.writing() as db:
            activity.dismiss_job(db, number)

    def _end(self, number: int, outcome: Outcome) -> bool:
        """Store how a job ended. False if it had ended already."""
        with self._database.writing() as db:
            return activity.end_job(db, number, _adapter().dump_python(outcome, mode="json"))

    def _outcome(self, number: int) -> Outcome:
        with self._database.reading() as db:
            return _adapter().validate_python(activity.report(db, number))


def _as_of_now(receipt: Receipt, source: Import) -> Receipt:
    can_be_undone = receipt.undo and receipt.undo.is_possible(source)
    return receipt if can_be_undone else replace(receipt, undo=None)


@cache
def _adapter() -> "TypeAdapter[Outcome]":
    from pydantic import TypeAdapter  # slow to load

    return TypeAdapter(Outcome)
