"""What someone else needs to reach the same verdict: the files, by their digests, and the command."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from agreement.acceptance.agreement_clauses import bound_options
from agreement.acceptance.shells import SHELL_TITLES, Shell, command_line
from agreement.acceptance.verdict import Verdict
from agreement.core.caching import cached_property
from agreement.ingest.reading import Reading
from agreement.ingest.sources.source import Digest
from agreement.review.analysis import Analysis


@dataclass(frozen=True)
class Evidence:
    """`files` pairs each digest with its role. `arguments` follow `agreement accept`."""

    verdict: Verdict
    delivery: str
    files: tuple[tuple[str, Digest], ...]
    arguments: tuple[str, ...]
    # The text of the settings file, if the command names one.
    settings: str | None = None

    @cached_property
    def analysis(self) -> Analysis:
        """With the bounds that the clauses use."""
        return Analysis(self.verdict.study, bound_options(self.verdict.terms, self.verdict.seed))

    def command(self, output_format: str, shell: Shell = "posix") -> str:
        return command_line(["agreement", "accept", *self.arguments, "--format", output_format], shell)

    def commands(self, output_format: str) -> dict[str, str]:
        """Each way to write the command, by the shells that take it. The key is "" if one way suits them all."""
        shells: dict[str, list[str]] = {}
        for shell, title in SHELL_TITLES.items():
            shells.setdefault(self.command(output_format, shell), []).append(title)
        return {", ".join(titles) if len(shells) > 1 else "": line for line, titles in shells.items()}


def digests_of(reading: Reading, others: Mapping[str, Sequence[Digest]]) -> tuple[tuple[str, Digest], ...]:
    companions = {"texts" if role == "text" else role: files.digests for role, files in reading.companions.items()}
    by_role = {"delivery": reading.files.digests, **companions, **others}
    return tuple((role, digest) for role, digests in by_role.items() for digest in digests)


def arguments_for(files: Sequence[str], options: Mapping[str, object]) -> tuple[str, ...]:
    # A file whose name starts with a dash would be taken for an option.
    paths = (f"./{name}" if name.startswith("-") else name for name in files)
    return (*paths, *(word for name, value in options.items() for word in _flags(name.replace("_", "-"), value)))


def _flags(name: str, value: object) -> Iterator[str]:
    if isinstance(value, bool):
        yield f"--{name}" if value else f"--no-{name}"
    elif isinstance(value, Mapping):
        yield from _flags(name, [f"{old}={new}" for old, new in value.items()])
    elif value is not None:
        for one in value if isinstance(value, list) else [value]:
            yield from (f"--{name}", str(one))
