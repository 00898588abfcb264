"""What the labels of a pass mean, and which of them a reader of its figures must see."""

from collections.abc import Mapping

from pqfarm.model.results import Verdict

CONSTANT_TIME = "constant-time"

_MEANINGS = {
    (CONSTANT_TIME, "clean"): (
        Verdict.PASS,
        "No branch or address was seen to depend on a secret.",
    ),
    (CONSTANT_TIME, "leaks"): (Verdict.FAIL, "A branch or an address depends on a secret."),
    (CONSTANT_TIME, "needs-review"): (
        Verdict.ERROR,
        "Secrets steer it, perhaps as the scheme allows.",
    ),
    (CONSTANT_TIME, "not-checked"): (Verdict.SKIP, "Its timing may depend on a secret."),
    ("key-checks", "present"): (Verdict.PASS, "It refuses malformed keys."),
    ("key-checks", "absent"): (
        Verdict.ERROR,
        "It takes malformed keys, so its caller must check them.",
    ),
    ("sanitizers", "clean"): (Verdict.PASS, "They reported nothing."),
    ("sanitizers", "findings"): (Verdict.ERROR, "What they reported is among the findings."),
}


def label_meaning(name: str, value: str) -> tuple[Verdict, str]:
    """The verdict whose colour it takes, and what it means."""
    return _MEANINGS.get((name, value), (Verdict.SKIP, ""))


def warning_labels(labels: Mapping[str, str]) -> dict[str, str]:
    """Those that go wherever the figures do, with constant time first."""
    if labels.get("checked") == "by-exchange":
        labels = {CONSTANT_TIME: "not-checked", **labels}  # Results of epoch 1 do not say so.
    return {
        name: value
        for (name, value), (tone, _) in _MEANINGS.items()
        if labels.get(name) == value and tone is not Verdict.PASS
    }
