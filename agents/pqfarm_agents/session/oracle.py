"""A scheme's reference, built for this host in a sandbox of its own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, field, replace

from pqfarm.catalogue.targets import host_target
from pqfarm.model import kat_records
from pqfarm.model.boards import Board
from pqfarm.model.errors import FarmError
from pqfarm.model.findings import FindingKind
from pqfarm.model.jobs import JobOptions
from pqfarm.model.operations import ApiCall, Buffer, Operation, OptionalCall
from pqfarm.model.recipes import Recipe
from pqfarm.model.results import Finding
from pqfarm.model.schemes import KnownAnswers, Scheme, Sizes
from pqfarm.model.sources import SourceTree
from pqfarm.model.vectors import Record
from pqfarm_agents.build.adaptation import STANDARD
from pqfarm_agents.build.builder import build
from pqfarm_agents.build.c.offered_calls import OfferedCalls
from pqfarm_agents.build.optional_calls import (
    build_with_optional_calls,
    named_in_headers,
    with_calls,
)
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.host import HostDriver
from pqfarm_agents.session.cases import Case, record_cases
from pqfarm_agents.session.client import Call, Harness, connect
from pqfarm_agents.session.exchanges import (
    Exchange,
    Values,
    checked_exchange,
    replayable,
    run_exchange,
)
from pqfarm_agents.session.messages import Generator, Output
from pqfarm_agents.system import cache
from pqfarm_agents.system.outcomes import BrokenReference, Failed, as_farm_error
from pqfarm_agents.system.sandbox import Sandbox

_WORTH_KEEPING_CYCLES = 5_000_000
_CRAFTED_MESSAGE = b"All but one condition of verification holds."
_CRAFTING = replace(with_calls([OptionalCall.SIGN_CRAFTED]), flags=("-DPQFARM_CRAFTING",))
_FITTING = (OptionalCall.SIGN_FITTED, OptionalCall.SIGN_FITTED_DETACHED)


@dataclass(frozen=True)
class Response:
    returned: int
    outputs: Values

    @property
    def digests(self) -> dict[Buffer, Output]:
        return {buffer: Output.of(value) for buffer, value in self.outputs.items()}


class Oracle:
    """What goes wrong in here is never the implementation's fault. It starts on first need."""

    def __init__(self, oracles: "Oracles", tree: SourceTree, variant: KnownAnswers | None) -> None:
        scheme, sandbox = oracles.scheme, oracles.sandbox
        defines = scheme.defines | (variant.defines if variant else {})
        self.scheme = scheme.model_copy(update={"defines": defines})
        self._owner, self._tree, self._oracles = oracles.owner, tree, oracles
        self.gives: KnownAnswers | None = None
        """The published answers whose first record it was seen to give."""
        self.own_answers: str | None = None
        """The same, of a file that came with it."""
        self._harness: Harness | None = None
        self._quick: set[tuple[object, ...]] = set()
        """The questions that it last answered in about the time of a look in the cache."""
        self.unfit_for: set[object] = set()
        """The families of bad input on which it broke down."""
        host = host_target()
        board = Board(name="oracle", target=host.id)
        self.driver = HostDriver(
            board, host, sandbox, scheme.deadline_cycles, log=lambda _: None, pinned=False
        )
        self._fitting = named_in_headers(tree, _FITTING)
        # No standard says how a stateful signer makes its keys, or what form they have.
        self.only_verifies = bool(Recipe.of(tree).only or scheme.stateful)
        spares_signing = oracles.for_verifier and not scheme.known_answers
        self.fits_keys = bool(self._fitting) and (self.only_verifies or spares_signing)
        """Its exchanges have no secret key, and no implementation can repeat them."""
        adaptation = _CRAFTING if scheme.flaws else STANDARD
        if self._fitting:
            adaptation = replace(with_calls(self._fitting), flags=_CRAFTING.flags)
        if oracles.longest_message:
            adaptation = replace(adaptation, programs=(Program.KAT,))
            adaptation = adaptation.for_messages_of(oracles.longest_message)
        with self._as_farm_error():
            self._build = build(self.scheme, tree, host, JobOptions(), sandbox, adaptation)
        if not oracles.is_bundled:
            self._vet()
        elif variant and not self.only_verifies:
            self._check_against([variant])

    def extended(self, wanted: Iterable[OptionalCall], max_message: int | None = None) -> "Oracle":
        """Another program of the same reference, which also has those of `wanted` that it can."""
        shared = self.scheme, self._tree, self.driver.target, JobOptions(), self.driver.sandbox
        flags = _CRAFTING.flags if self._fitting else ()
        other = copy(self)
        with self._as_farm_error():
            other._build = build_with_optional_calls(
                lambda adaptation: build(*shared, replace(adaptation, flags=flags)),
                self._tree,
                {*wanted, *self._fitting},
                max_message,
            )
        other._harness = None
        return other

    def offered_calls(self) -> OfferedCalls:
        return self._build.offered_calls()

    def offers(self, function: OptionalCall) -> bool:
        if self.fits_keys and Buffer.SECRET_KEY in function.reads:
            return False
        with self._as_farm_error():
            return function in self._running().hello.optional_calls

    def answers(self, case: Case) -> Values:
        return self._fitted_answers(case) if self.fits_keys else self._exchange(case)

    def _exchange(self, case: Case, run: str = "exchange") -> Values:
        def compute(harness: Harness) -> cache.Files:
            exchange = checked_exchange(harness, case, {})
            return {buffer.name: value for buffer, value in exchange.values.items()}

        files = self._remembered(compute, run, case.generator, case.seed, case.message)
        return {Buffer[name]: value for name, value in files.items()}

    def calls(self, case: Case) -> dict[Operation, Call]:
        with self._as_farm_error():
            return run_exchange(self._running(), case).calls

    def require_sound(self, exchange: Exchange) -> None:
        """Repeats the last operation of an exchange that it could not foresee."""
        operation, values = self.scheme.kind.operations[-1], exchange.values
        sizes = self.scheme.sizes if Buffer.SECRET_KEY in operation.reads else None
        if sizes and sizes.secret_key != len(values[Buffer.SECRET_KEY]):
            return  # It is in a form of the implementation's own.
        response = self.respond(operation, {buffer: values[buffer] for buffer in operation.reads})
        if response != Response(0, {buffer: values[buffer] for buffer in operation.writes}):
            message = f"In {exchange.case.label}, the reference's {operation} gives another answer."
            if operation is Operation.VERIFY and response.returned != 0:
                message = f"In {exchange.case.label}, the reference refuses what sign made."
            finding = Finding(kind=FindingKind.WRONG_ANSWER, message=message)
            raise Failed(replayable(finding, exchange.case))

    def detached(self, case: Case) -> Values:
        """A public key, and a signature without its message."""
        message = case.message or b""
        if self.fits_keys and OptionalCall.SIGN_FITTED_DETACHED in self._fitting:
            fitted = OptionalCall.SIGN_FITTED_DETACHED
            return self.respond(fitted, {Buffer.MESSAGE: message}, case).outputs
        values = self.answers(case)
        signed = values[Buffer.SIGNED_MESSAGE]
        # Some schemes put the message first.
        cut = signed.removesuffix if signed.endswith(message) else signed.removeprefix
        return {Buffer.PUBLIC_KEY: values[Buffer.PUBLIC_KEY], Buffer.SIGNED_MESSAGE: cut(message)}

    def flawed(self, honest: Values, flaw: int, position: int) -> Values:
        """What verification reads, with one of the scheme's flaws and otherwise valid."""
        if self._fitting:
            return self._fitted(_crafting_case(flaw, position), bytes([flaw, position]))
        return {
            Buffer.PUBLIC_KEY: self.scheme.flaws[flaw].public_key(honest[Buffer.PUBLIC_KEY]),
            Buffer.SIGNED_MESSAGE: self.craft(honest[Buffer.SECRET_KEY], flaw, position),
        }

    def craft(self, secret_key: bytes, flaw: int, position: int) -> bytes:
        """A signed message that has one of the scheme's flaws, and is otherwise valid."""
        inputs = {
            Buffer.SECRET_KEY: secret_key,
            Buffer.MESSAGE: _CRAFTED_MESSAGE,
            Buffer.CONTEXT: bytes([flaw, position]),
        }
        response = self.respond(OptionalCall.SIGN_CRAFTED, inputs, _crafting_case(flaw, position))
        if response.returned != 0:
            raise FarmError(f"The reference of {self.scheme.id} cannot craft its flaw {flaw}.")
        return response.outputs[Buffer.SIGNED_MESSAGE]

    def respond(self, function: ApiCall, inputs: Values, case: Case | None = None) -> Response:
        """One call. `case` gives its randomness, if it draws any."""
        seed = (case.generator, case.seed) if case else None

        def compute(harness: Harness) -> cache.Files:
            harness.load(inputs)
            if seed:
                harness.seed(*seed)
            if function is Operation.DECAPS:  # So that an outright refusal leaves zeros.
                blank = bytes(harness.hello.sizes.shared_secret or 0)
                harness.write(Buffer.DECAPSULATED_SECRET, blank)
            reply = harness.call(function).reply
            outputs = {one.name: harness.read(one, output) for one, output in reply.outputs.items()}
            return outputs | {"returned": b"%d" % reply.returned}

        files = self._remembered(compute, "call", function, dict(inputs), seed)
        outputs = {buffer: files[buffer.name] for buffer in function.writes}
        return Response(int(files["returned"]), outputs)

    @contextmanager
    def program(self) -> Iterator[Harness]:
        """For batches."""
        with self._as_farm_error():
            yield self._running()

    @property
    def sizes(self) -> Sizes:
        with self.program() as harness:
            return harness.hello.sizes

    def key_of(self, *asked: object) -> str:
        """Under which its answer may be cached."""
        return cache.key_of("oracle", self._build.key, *asked)

    def _fitted_answers(self, case: Case) -> Values:
        signed, opened = self._fitted(case), {Buffer.OPENED_MESSAGE: case.message or b""}
        if self.respond(Operation.VERIFY, signed) != Response(0, opened):
            raise FarmError(f"The reference of {self.scheme.id} refuses its own signature.")
        return {**signed, **opened, Buffer.SECRET_KEY: b""}

    def _fitted(self, case: Case, flaw: bytes = b"") -> Values:
        inputs = {Buffer.MESSAGE: case.message or b"", Buffer.CONTEXT: flaw}
        response = self.respond(OptionalCall.SIGN_FITTED, inputs, case)
        if response.returned != 0:
            raise FarmError(f"The reference of {self.scheme.id} fits no key in {case.label}.")
        return response.outputs

    def _remembered(self, compute: Callable[[Harness], cache.Files], *asked: object) -> cache.Files:
        key = self.key_of(*asked)
        question = asked[:2]  # What is called, without its input.
        if question not in self._quick and (files := cache.load(key)):
            return files
        with self._as_farm_error():
            harness = self._running()
            before = harness.spent_cycles()
            files = compute(harness)
        if harness.spent_cycles() - before > _WORTH_KEEPING_CYCLES:
            self._quick.discard(question)
            cache.store(key, files)
        else:
            self._quick.add(question)
        return files

    def _running(self) -> Harness:
        if self._harness is None:
            starting = connect(self.driver, self._build.image(Program.KAT))
            self._harness = self._owner.enter_context(starting)
        return self._harness

    def _vet(self) -> None:
        """Submitted code must show that it can say what is right."""
        fault, shipped = self._oracles.fault, self._build.expected
        if self.only_verifies:
            raise fault("only verifies, and a reference must also make keys and sign.")
        _, case = next(record_cases(self.scheme))
        if self._build.own_randomness or self.answers(case) != self._exchange(case, "repeated"):
            raise fault("does not repeat its answers. It must draw only from randombytes.")
        if self.scheme.known_answers:
            self._check_against(self.scheme.known_answers)
        if shipped and shipped.generator in (None, self.scheme.kat_generator):
            if self._first_digest() != shipped.records[0]:
                raise fault(f"does not give the first answer of its own {shipped.source}.")
            self.own_answers = shipped.source

    def _check_against(self, published: Iterable[KnownAnswers]) -> None:
        digest = self._first_digest()
        self.gives = next((one for one in published if one.first == digest), None)
        if self.gives is None:
            raise self._oracles.fault("misses its published digest.")

    def _first_digest(self) -> str:
        request, case = next(record_cases(self.scheme))
        return kat_records.digest([as_record(request, self.answers(case))])

    @contextmanager
    def _as_farm_error(self) -> Iterator[None]:
        try:
            with self._oracles.blamed():
                yield
        except BrokenReference:
            self._harness = None  # Bad input may be what ended it, and then the job goes on.
            raise


@dataclass(frozen=True)
class Oracles:
    """One for each variant of a scheme's answers, built on first need."""

    scheme: Scheme
    reference: SourceTree | None
    sandbox: Sandbox
    owner: ExitStack
    """Ends their programs when the job ends."""
    longest_message: int | None = None
    for_verifier: bool = False
    submitted_as: str | None = None
    """The reference's name, unless it is bundled."""
    _built: dict[str | None, Oracle] = field(default_factory=dict, init=False)

    def of(self, variant: KnownAnswers | None) -> Oracle | None:
        if not self.is_bundled:
            variant = None  # No macro of the manifest's makes it give other answers.
        name = variant.variant if variant else None
        if self.reference is not None and name not in self._built:
            self._built[name] = Oracle(self, self.reference, variant)
        return self._built.get(name)

    @property
    def is_bundled(self) -> bool:
        return self.submitted_as is None

    @property
    def used(self) -> list[Oracle]:
        return list(self._built.values())

    def fault(self, what: str) -> FarmError:
        """`what` ends a sentence about the reference."""
        if self.is_bundled:
            return FarmError(f"The reference of {self.scheme.id} {what}")
        return BrokenReference(f"The reference {self.scheme.id}/{self.submitted_as} {what}")

    def blamed(self) -> AbstractContextManager[None]:
        """Around the building or running of the reference."""
        fault = self.fault("is broken.")
        return as_farm_error(str(fault), type(fault))

    def giving(self, case: Case, values: Values) -> Oracle | None:
        oracles = map(self.of, self.scheme.known_answers or [None])
        return next((one for one in oracles if one and one.answers(case) == values), None)


def _crafting_case(flaw: int, position: int) -> Case:
    seed = bytes([flaw, position]).ljust(16, b"c")
    return Case(f"the crafting of flaw {flaw}", Generator.CHEAP, seed, _CRAFTED_MESSAGE)


def as_record(request: Record, values: Values) -> str:
    # Where two buffers share a field's name, the record holds the earlier one's value.
    fields = {buffer.field: values[buffer] for buffer in sorted(values, reverse=True)}
    return kat_records.record_text(request, fields)
