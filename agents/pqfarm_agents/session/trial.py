"""What the stages of one job share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from pqfarm.model.jobs import JobSpec
from pqfarm.model.results import Finding, Platform
from pqfarm.model.schemes import KnownAnswers, Scheme, Sizes
from pqfarm.model.sources import SourceTree
from pqfarm.model.vectors import VectorReport
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.programs import Program
from pqfarm_agents.drivers.base import Driver
from pqfarm_agents.session.cases import Case
from pqfarm_agents.session.client import Harness, connect
from pqfarm_agents.session.exchanges import Exchange, Values, require_right, run_exchange
from pqfarm_agents.session.oracle import Oracle
from pqfarm_agents.session.plan import Plan


@dataclass
class Trial:
    spec: JobSpec
    tree: SourceTree
    scheme: Scheme
    plan: Plan
    build: Build
    driver: Driver
    reference: SourceTree | None
    owner: ExitStack
    """Ends the oracles when the job ends."""

    own_randomness: bool = False
    """If so, the oracle cannot say what an exchange will give."""
    longest_message: int | None = None
    variant: KnownAnswers | None = None
    """The published answers that the implementation is held to."""
    sole_exchange: Exchange | None = None
    """Record 0, if it was counted from outside and is too slow to be run again."""
    platform: Platform | None = None
    sizes: Sizes | None = None
    first_mismatch: Finding | None = None
    """What `test` saw wrong in record 0, and leaves to `kat` to report."""
    labels: dict[str, str] = field(default_factory=dict)
    vector_reports: list[VectorReport] = field(default_factory=list)
    _oracles: dict[str | None, Oracle] = field(default_factory=dict)

    @property
    def oracle(self) -> Oracle | None:
        return self._oracle_of(self.variant)

    def oracle_that_gives(self, case: Case, values: Values) -> Oracle | None:
        oracles = map(self._oracle_of, self.scheme.known_answers or [None])
        return next((one for one in oracles if one and one.answers(case) == values), None)

    def _oracle_of(self, variant: KnownAnswers | None) -> Oracle | None:
        if self.reference is None:
            return None
        name = variant.variant if variant else None
        if name not in self._oracles:
            shared = self.scheme, self.reference, self.driver.sandbox
            self._oracles[name] = Oracle(*shared, variant, self.owner, self.longest_message)
        return self._oracles[name]

    def for_messages_of(self, length: int) -> "Trial":
        return replace(self, longest_message=length, _oracles={})

    def log(self, line: str) -> None:
        self.driver.log(f"{line}\n")

    @contextmanager
    def start(self, program: Program, build: Build | None = None) -> Iterator[Harness]:
        with connect(self.driver, (build or self.build).image(program)) as harness:
            self.platform = self.driver.platform(harness.hello.counter)
            self.sizes = harness.hello.sizes
            yield harness

    def expected(self, case: Case) -> Values | None:
        return self.oracle.answers(case) if self.oracle and not self.own_randomness else None

    def checked_exchange(self, harness: Harness, case: Case, repeats: int = 1) -> Exchange:
        if self.own_randomness:
            exchange = run_exchange(harness, replace(case, replay_seed=None), {}, repeats)
            require_right(exchange, expected=None)
            if self.oracle:
                self.oracle.require_sound(exchange)
            return exchange
        expected = self.expected(case)
        exchange = run_exchange(harness, case, expected, repeats)
        require_right(exchange, expected)
        return exchange
