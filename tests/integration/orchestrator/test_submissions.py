import pytest

from pqfarm.model.sources import SourceTree
from pqfarm.wire.submissions import Submission

REF = {"scheme": "ml-kem-768", "name": "ref"}


def test_a_submission_fans_out_once_for_each_implementation_and_target(api):
    named = [REF, REF | {"scheme": "ml-kem-512"}, REF]
    targets = ["x86-64", "stm32f4discovery", "x86-64"]
    reply = api.post("/submissions", "submit", {"implementations": named, "targets": targets})
    submission = Submission.model_validate(reply.json())
    assert [(job.scheme, job.target, job.state) for job in submission.jobs] == [
        (scheme, target, "queued")
        for scheme in ("ml-kem-768", "ml-kem-512")
        for target in targets[:2]
    ]
    assert api.get(f"/api/v1/submissions/{submission.id}").json() == reply.json()


def test_uploaded_files_reach_the_agent_byte_for_byte(api):
    files = {"api.h": bytes(range(256)), "é/copy.h": bytes(range(256)), "empty.c": b""}
    assert api.upload(files) == api.upload(files) == SourceTree(files=files).hash
    assert api.sql("SELECT count(*) FROM blobs") == [2]
    lease = api.claim(api.submit(name="mine", files=files))
    path = f"/api/v1/jobs/{lease.job_id}/attempts/1/sources/{lease.spec.implementation.source_hash}"
    reply = api.http.get(path, headers=api.headers("agent"))
    assert SourceTree.model_validate_json(reply.content).files == files
    assert lease.spec.reference.name == "ref"


@pytest.mark.parametrize(
    ("named", "target", "hint"),
    [
        (REF | {"scheme": "ml-kem-769"}, "x86-64", "ml-kem-768"),
        (REF | {"name": "reff"}, "x86-64", "nearest are: ref"),
        (REF, "x86", "x86-64"),
        (REF | {"source_hash": "0" * 64}, "x86-64", "Upload them first"),
        (REF | {"name": "a\0b"}, "x86-64", "implementations.1.name"),
    ],
)
def test_a_wrong_submission_names_the_cause_and_stores_nothing(api, named, target, hint):
    body = {"implementations": [REF, named], "targets": [target]}
    reply = api.post("/submissions", "submit", body)
    assert reply.status_code == 422
    assert hint in reply.json()["detail"]
    assert api.sql("SELECT count(*) FROM submissions UNION SELECT count(*) FROM sources") == [0]
