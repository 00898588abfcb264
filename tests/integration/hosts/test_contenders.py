"""The bundled contenders, which need their registries once."""

import pytest

from pqfarm.catalogue.schemes import catalogue, find_scheme
from tests.integration.hosts.templates import only_finding, run
from tests.support.runs import HOST, Copy, pqfarm
from tests.support.shared_data import shared_file

pytestmark = pytest.mark.slow

EVERY = [f"{scheme}/{name}" for scheme, entry in catalogue().items() for name in entry.contenders]


@pytest.mark.parametrize("what", EVERY)
def test_it_passes(what):
    result = run(what)
    assert result.verdict == "pass", result.findings
    assert result.verified == bool(find_scheme(result.scheme).scheme.reference)


@pytest.mark.parametrize("implementation", ["ref", "ntrust-native"])
@pytest.mark.parametrize("scheme", [one.split("/")[0] for one in EVERY if "ntrust" in one])
def test_ntru_passes_the_published_file(scheme, implementation):
    (file,) = shared_file(f"data/vectors/rsp/ntru-r3/{scheme}").glob("*.rsp")
    ran = pqfarm("kat", file, f"{scheme}/{implementation}", "--target", HOST, "--json")
    assert (ran.status, ran.result["vectors"][0]["failed"]) == (0, 0), ran.stdout
    assert ran.result["vectors"][0]["ran"] > 0


@pytest.mark.parametrize(
    ("what", "file", "old", "new"),
    [
        ("ntruhps2048509/ntrust-native", "Cargo.lock", 'checksum = "9e8b', 'checksum = "0000'),
        ("ml-kem-512/zenroom", "package-lock.json", "sha512-r3Yo", "sha512-AAAA"),
    ],
)
def test_a_wrong_hash_fails(tmp_path, what, file, old, new):
    copy = Copy(tmp_path, *what.split("/"))
    copy.replace(file, old, new)
    assert only_finding(run(tmp_path, scheme=copy.scheme), "fail").kind == "bad-dependency"
