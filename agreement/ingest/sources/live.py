"""The interface to an annotation tool that is running. Nothing outside its own module knows a tool's API."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from agreement.core.errors import InputError
from agreement.core.kind import Scale

# It is told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]
# Each project here has a number below this, which marks what it writes.
WRITERS = 10**6
# A tool numbers a quiz's tasks afresh, so this field of a task's data says which item it is.
QUIZ_FIELD = "agreement_item"


def unseen(doing: str, done: int, total: int) -> None:
    """Progress that nobody watches."""


class TokenError(InputError):
    """There is no token, or the server refuses it. Another one may help."""


class NothingSentError(InputError):
    """A change failed at its first write."""


@dataclass(frozen=True)
class RemoteProject:
    id: str
    title: str
    tasks: int


@dataclass(frozen=True)
class Snapshot:
    """What is kept from one pull for the next.

    `export` is a file that one of the readers in `ingest.tools` recognises. Only the tool reads the `bookmark`.
    """

    export: bytes = field(repr=False)
    bookmark: str


@dataclass(frozen=True)
class Question:
    """As the project was set up. With no `scale`, the answers show their own kind, as spans and boxes do."""

    name: str
    scale: Scale | None = None
    options: tuple[str, ...] = ()
    # It must be answered, or is shown only to some, so whoever left it blank was not asked.
    blank_is_not_asked: bool = False


@dataclass(frozen=True, kw_only=True)
class Pulled:
    title: str
    snapshot: Snapshot
    has_answers: bool
    questions: tuple[Question, ...]
    # The fields of an item that annotators are shown.
    shown: tuple[str, ...]
    # An item's task is at this address, followed by the task's id.
    link: str
    # Of the earlier snapshot's tasks: those that are gone, and among them those whose id a new task has taken.
    gone: frozenset[str] = frozenset()
    reused: frozenset[str] = frozenset()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """A decision, with its `label` as the tool spells it. One on marks is the answer that `author` gave at `time`."""

    item: str
    question: str
    label: str
    author: str | None = None
    # In seconds since 1970.
    time: float = 0.0


@dataclass(frozen=True, kw_only=True)
class QuizProject:
    """It is known by the time at which it was `made`. `config` and `tasks` are the files of `review.quiz_tasks`."""

    made: str
    question: str
    # In the order of the tasks.
    items: tuple[str, ...]
    config: str
    tasks: str
    people: int


@dataclass(frozen=True, kw_only=True)
class Change:
    """One part of a push, in a sentence and line by line. `send` is None if the server is already as it should be."""

    summary: str
    details: tuple[str, ...] = ()
    # The items whose answers everyone who can open the project sees, once it is sent.
    reveals: frozenset[str] = frozenset()
    # It gives the address at which to see the result.
    send: Callable[[Progress], str] | None = field(default=None, compare=False)


class Sender(Protocol):
    """Compares what is wanted with one project as it is now. Nothing is written until a change is sent."""

    def review_queue(self, disputed: Sequence[str]) -> Change:
        """The most disputed item comes first."""

    def ground_truth(self, rulings: Sequence[Ruling], untouched: Collection[str], writer: int) -> Change:
        """What this `writer` wrote before is brought into line, except on the `untouched` items."""

    def calibration_project(self, quiz: QuizProject) -> Change: ...


class LiveTool(Protocol):
    """One server, with one token. Each method raises `InputError` with the cause."""

    def projects(self) -> list[RemoteProject]: ...

    def pull(self, project: str, earlier: Snapshot | None, progress: Progress, *, everything: bool = False) -> Pulled:
        """Unless `everything` is wanted, it fetches only what has changed since the `earlier` snapshot."""

    def sender(self, project: str, pulled: Snapshot, progress: Progress) -> Sender:
        """`pulled` is what the disputes and decisions rest on."""

    def quiz_export(self, made: str, progress: Progress) -> bytes:
        """Of the calibration project for the quiz that was `made` then."""

    def close(self) -> None: ...
