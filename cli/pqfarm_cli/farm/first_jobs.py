"""What a local farm measures as it starts."""

from pqfarm.catalogue.schemes import catalogue
from pqfarm.wire.submissions import LOW_PRIORITY, SubmissionRequest, SubmittedImplementation

_ML_KEM = ("ml-kem-512", "ml-kem-768", "ml-kem-1024")


def ml_kem(targets: tuple[str, ...]) -> SubmissionRequest:
    references = tuple(SubmittedImplementation(scheme=name, name="ref") for name in _ML_KEM)
    return SubmissionRequest(implementations=references, targets=targets)


def everything(targets: tuple[str, ...]) -> SubmissionRequest:
    """Quick ones first, going by their deadlines. Whatever people submit comes before them."""
    entries = sorted(catalogue().values(), key=lambda entry: entry.scheme.deadline_cycles)
    bundled = tuple(
        SubmittedImplementation(scheme=entry.scheme.id, name=name)
        for entry in entries
        for name in entry.implementations
    )
    return SubmissionRequest(implementations=bundled, targets=targets, priority=LOW_PRIORITY)
