"""Writes that the `test` program saw where the API permits none."""

from pqfarm.model.findings import FindingKind
from pqfarm.model.operations import Operation
from pqfarm.model.results import Finding
from pqfarm_agents.session.messages import CallReply


def violations(operation: Operation, reply: CallReply, given: str | None = None) -> list[Finding]:
    doing = f"{operation}, given {given}," if given else operation
    findings = []
    for violation in reply.violations:
        buffer = violation.buffer.title
        if violation.changed_input:
            message = f"{doing} changed its input, the {buffer}."
            findings.append(Finding(kind=FindingKind.INPUT_CHANGED, message=message))
        else:
            message = f"{doing} wrote outside the {buffer}, at offset {violation.offset}."
            findings.append(Finding(kind=FindingKind.BUFFER_OVERRUN, message=message))
    return findings
