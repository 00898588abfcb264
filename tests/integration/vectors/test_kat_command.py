import json
import lzma
import shutil

import pytest

from tests.support.runs import BOARD, HOST, Copy, pqfarm
from tests.support.shared_data import shared_file

slow = pytest.mark.slow


def vectors(name):
    return shared_file(f"data/vectors/{name}")


def kat(file, what, *options):
    return pqfarm("kat", file, what, "--json", *options)


def counts(ran):
    (report,) = ran.result["vectors"]
    return report["ran"], report["failed"], sum(report["not_expressible"].values())


def as_request(response):
    """As NIST's generator writes a .req: no heading, and the answers left blank."""
    blank = ("pk", "sk", "ct", "ss", "smlen", "sm")
    lines = (line.partition(" = ") for line in response.splitlines()[2:])
    return "".join(f"{n} =\n" if n in blank else f"{n}{eq}{value}\n" for n, eq, value in lines)


def test_a_compressed_acvp_file_runs_on_a_board():
    file = vectors("acvp/ML-KEM-encapDecap-FIPS203/internalProjection.json.xz")
    ran = kat(file, "ml-kem-512/ref", "--target", BOARD)
    groups = json.loads(lzma.decompress(file.read_bytes()))["testGroups"]
    cases = sum(len(one["tests"]) for one in groups if one["parameterSet"] == "ML-KEM-512")
    done, failed, left_out = counts(ran)
    assert (ran.status, failed, done + left_out) == (0, 0, cases)
    assert done >= 45
    assert ran.result["labels"] == {"key-checks": "present"}


@slow
@pytest.mark.parametrize(
    ("folder", "scheme", "target"),
    [
        ("ML-KEM-keyGen-FIPS203", "ml-kem-1024", HOST),
        ("ML-DSA-keyGen-FIPS204", "ml-dsa-87", HOST),
        ("ML-DSA-sigGen-FIPS204", "ml-dsa-65", HOST),
        ("ML-DSA-sigVer-FIPS204", "ml-dsa-44", BOARD),
        ("SLH-DSA-sigVer-FIPS205", "slh-dsa-shake-128f", HOST),
    ],
)
def test_the_references_express_every_acvp_case(folder, scheme, target):
    ran = kat(vectors(f"acvp/{folder}"), f"{scheme}/ref", "--target", target)
    assert (ran.status, counts(ran)[1:]) == (0, (0, 0)), ran.stdout


@slow
def test_cases_that_the_api_cannot_express_are_counted(tmp_path):
    plain = Copy(tmp_path / "plain", "ml-dsa-44")
    for name in ("api.h", "ml_dsa.c"):
        path = plain.folder / name
        path.write_text(path.read_text().replace("crypto_sign_verify_extmu", "verify_mu"))
    ran = kat(vectors("acvp/ML-DSA-sigVer-FIPS204"), plain.folder, "--scheme", "ml-dsa-44")
    assert (ran.status, counts(ran)) == (0, (45, 0, 15))
    assert "api.h has no crypto_sign_verify_extmu" in ran.result["vectors"][0]["not_expressible"]


@pytest.mark.parametrize(
    ("name", "scheme", "target"),
    [
        ("saber-r3/LightSaber/PQCkemKAT_1568.rsp", "lightsaber", HOST),
        pytest.param(
            "dilithium-r3.1/PQCsignKAT_Dilithium2.rsp", "dilithium2-r3", BOARD, marks=slow
        ),
    ],
)
def test_a_request_is_answered_byte_for_byte(name, scheme, target, tmp_path):
    published = vectors(f"rsp/{name}").read_bytes()
    (tmp_path / "my.req").write_text(as_request(published.decode()))
    assert kat(tmp_path / "my.req", f"{scheme}/ref", "--target", target).status == 0
    assert (tmp_path / "my.rsp").read_bytes() == published


@slow
def test_a_published_request_gives_the_published_response(tmp_path):
    request = shutil.copy(vectors("rsp/saber-r3/Saber/PQCkemKAT_2304.req"), tmp_path)
    assert counts(kat(request, "saber/ref")) == (100, 0, 0)
    first_ten = vectors("rsp/saber-r3/Saber/PQCkemKAT_2304.rsp").read_bytes()
    assert (tmp_path / "PQCkemKAT_2304.rsp").read_bytes().startswith(first_ten)


def test_a_response_that_differs_is_kept(tmp_path):
    (tmp_path / "my.req").write_text(f"count = 0\nseed = {'01' * 48}\nmlen = 1\nmsg = 02\n")
    (tmp_path / "my.rsp").write_text("mine")
    ran = kat(tmp_path / "my.req", "toy-signature/ref")
    assert (ran.status, (tmp_path / "my.rsp").read_text()) == (2, "mine")
    assert "--output" in ran.stderr


def test_a_wrong_record_is_named(tmp_path):
    lines = vectors("rsp/saber-r3/LightSaber/PQCkemKAT_1568.rsp").read_text().splitlines()
    lines[lines.index("count = 4") + 5] = f"ss = {'00' * 32}"
    (tmp_path / "a.rsp").write_text("\n".join(lines))
    ran = kat(tmp_path / "a.rsp", "lightsaber/ref")
    assert (ran.status, counts(ran)) == (1, (10, 1, 0))
    assert "record 4, field ss" in ran.finding("wrong-answer")["message"]


def test_a_file_of_another_scheme_is_the_callers_mistake():
    ran = kat(vectors("rsp/kyber-r3/PQCkemKAT_1632.rsp"), "ml-kem-768/ref")
    assert ran.status == 2
    assert "its pk has 800 bytes, and that of ml-kem-768 has 1,184" in ran.stderr
