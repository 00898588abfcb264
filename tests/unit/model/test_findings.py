import json

import pytest
from pydantic import ValidationError

from pqfarm.model.findings import FindingKind
from pqfarm.model.results import Finding


def test_a_stored_kind_opens_as_a_member_and_keeps_its_own_severity():
    stored = {"kind": "clobbered-register", "message": "r4.", "severity": "warning"}
    finding = Finding.model_validate(stored)
    assert finding.kind is FindingKind.CLOBBERED_REGISTER
    assert finding.is_warning
    assert finding.model_dump(mode="json", exclude_none=True) == stored


def test_a_new_finding_takes_the_severity_of_its_kind():
    assert Finding(kind=FindingKind.SECRET_BRANCH, message="A branch.").is_warning
    assert not Finding(kind=FindingKind.WRONG_ANSWER, message="Wrong.").is_warning


def test_a_kind_from_a_newer_farm_opens_and_is_passed_on():
    sent = {"kind": "power-leak", "message": "It leaks.", "severity": "warning"}
    finding = Finding.from_reply(json.dumps(sent).encode())
    assert json.loads(finding.model_dump_json(exclude_none=True)) == sent


def test_a_kind_that_is_no_slug_is_refused():
    with pytest.raises(ValidationError, match="kind"):
        Finding(kind="<b>", message="")


@pytest.mark.parametrize("kind", FindingKind)
def test_every_kind_has_a_sentence_of_advice(kind):
    assert kind.advice[0].isupper()
    assert kind.advice.endswith(".")
