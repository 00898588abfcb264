"""What a tracker of secrets saw, and the label and the findings that this earns."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import LabelValue
from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding
from pqfarm.model.schemes import Secrecy
from pqfarm_agents.build.binaries.locations import Location
from pqfarm_agents.drivers.events import SecretUseKind
from pqfarm_agents.session.crashes import finding_at
from pqfarm_agents.session.exchanges import Exchange

MOST_SITES = 40

_FINDINGS = {
    SecretUseKind.BRANCH: (FindingKind.SECRET_BRANCH, "a branch"),
    SecretUseKind.ADDRESS: (FindingKind.SECRET_ADDRESS, "an address"),
    SecretUseKind.DIVISION: (FindingKind.SECRET_DIVISION, "a division"),
}


@dataclass(frozen=True)
class Use:
    operation: Operation
    what: SecretUseKind
    place: Location | None
    """The innermost in the implementation's own sources."""
    within: str | None = None
    """The library function that the implementation had called there, if any."""


@dataclass(frozen=True)
class Trace:
    uses: Sequence[Use]
    declassifies: bool
    public_values_found: int

    def label(self, secrecy: Secrecy) -> LabelValue:
        if not self.uses:
            return LabelValue.CLEAN
        if self.declassifies:
            return LabelValue.LEAKS
        # Code with a Keccak of its own may derive its public values where they cannot be seen.
        unseen = self.public_values_found < len(secrecy.public_values)
        may_be_public = unseen and all(use.operation is Operation.KEYPAIR for use in self.uses)
        may_be_allowed = secrecy.rejects_on_secrets or may_be_public
        return LabelValue.NEEDS_REVIEW if may_be_allowed else LabelValue.LEAKS

    def findings(self) -> list[Finding]:
        """One for each site. Divisions come first, as no design calls for one."""
        sites: dict[object, Use] = {}
        for use in sorted(self.uses, key=lambda use: use.what is not SecretUseKind.DIVISION):
            sites.setdefault((use.what, use.place), use)
        return [_finding(use) for use in list(sites.values())[:MOST_SITES]]


def public_values(secrecy: Secrecy, honest: Exchange) -> list[bytes]:
    fields = {buffer.field: value for buffer, value in honest.values.items()}
    return [fields[value.field][slice(*value.range)] for value in secrecy.public_values]


def _finding(use: Use) -> Finding:
    kind, subject = _FINDINGS[use.what]
    where = ", called from ".join(str(part) for part in (use.within, use.place) if part)
    message = f"In {use.operation}, {subject} depends on a secret{f' in {where}' if where else ''}."
    return finding_at(use.place, kind, message)
