"""Builds any bundled reference outside the farm, and runs exchanges on it."""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from pqfarm.catalogue.schemes import catalogue, find_scheme
from pqfarm.model import kat_records
from pqfarm.model.recipes import Recipe
from pqfarm.model.schemes import KnownAnswers, Scheme
from pqfarm.model.vectors import Record
from tests.support.c_builds import Compiler

SCHEMES = [
    entry.scheme
    for entry in catalogue().values()
    if entry.scheme.reference
    and not (entry.scheme.reference_only_verifies or entry.scheme.stateful)
]
CHEAPEST = {s.family: s.id for s in sorted(SCHEMES, key=lambda s: s.deadline_cycles)[::-1]}
USUAL = Compiler("gcc", ("-O3",))

Edit = tuple[str, str, str]
"""A file, a text that occurs once in it, and the text to put there."""

_EXCHANGE = Path(__file__).with_name("exchange.c")


@dataclass(frozen=True)
class Reference:
    """A scheme's reference, set to give one variant of its answers."""

    id: str
    variant: int = 0
    edits: tuple[Edit, ...] = ()

    def __str__(self) -> str:
        return f"{self.id}-variant{self.variant}" if self.variant else self.id

    @property
    def scheme(self) -> Scheme:
        return find_scheme(self.id).scheme

    @property
    def published(self) -> KnownAnswers | None:
        return self.scheme.known_answers[self.variant] if self.scheme.known_answers else None

    def requests(self) -> Iterable[Record]:
        return kat_records.requests(self.scheme.kind, self.scheme.kat_generator)

    def flags(self) -> list[str]:
        scratch, recipe = _unpacked(self.id, self.edits)
        defines = recipe.defines | self.scheme.defines
        defines |= self.published.defines if self.published else {}
        return [f"-I{scratch.name}", *(f"-D{name}={value}" for name, value in defines.items())]

    def sources(self) -> list[Path]:
        scratch, recipe = _unpacked(self.id, self.edits)
        folder = Path(scratch.name)
        return [folder / name for name in recipe.sources or sorted(folder.glob("*.c"))]

    def archive(self, compiler: Compiler) -> Path:
        return _archive(self, compiler)

    def exchange(
        self,
        compiler: Compiler,
        request: Record | None = None,
        under: tuple[str, ...] = (),
    ) -> dict[str, bytes]:
        """The outputs by name, of record 0 unless another is asked for."""
        request = request or next(iter(self.requests()))
        secrets = self.scheme.secrecy.secret_key if self.scheme.secrecy else ()
        bounds = [str(bound) for secret in secrets for bound in secret]
        command = [*under, _program(self, compiler), (request.message or b"").hex(), *bounds]
        return _converse(command, kat_records.seeded(self.scheme.kat_generator, request.seed))


@cache
def usual_outputs(reference: Reference) -> dict[str, bytes]:
    return reference.exchange(USUAL)


@cache
def _unpacked(scheme_id: str, edits: tuple[Edit, ...]) -> tuple[TemporaryDirectory, Recipe]:
    entry = find_scheme(scheme_id)
    tree = entry.load(entry.scheme.reference).tree
    scratch = TemporaryDirectory(prefix="pqfarm-reference-")
    tree.write_to(Path(scratch.name))
    for name, old, new in edits:
        file = Path(scratch.name, name)
        assert file.read_text().count(old) == 1
        file.write_text(file.read_text().replace(old, new))
    return scratch, Recipe.of(tree)


@cache
def _archive(reference: Reference, compiler: Compiler) -> Path:
    return compiler.archive(*reference.flags(), *reference.sources())


@cache
def _program(reference: Reference, compiler: Compiler) -> Path:
    # An altered point is off the curve, which ECDH must refuse. All others reject implicitly.
    on_altered = f"-DON_ALTERED={-1 if reference.scheme.family == 'ECDH' else 0}"
    return compiler.link(*reference.flags(), on_altered, _EXCHANGE, reference.archive(compiler))


def _converse(command, generator) -> dict[str, bytes]:
    outputs = {}
    with TemporaryFile("w+") as complaints:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": complaints}
        with subprocess.Popen(["timeout", "550", *command], **pipes) as program:
            for line in program.stdout:
                name, value = line.decode().split()
                if name == "random":
                    program.stdin.write(generator.draw(int(value)))
                    program.stdin.flush()
                else:
                    outputs[name] = bytes.fromhex(value)
        complaints.seek(0)
        assert program.returncode == 0, complaints.read()
    return outputs
