import csv

import pytest

from tests.support.runs import BOARD, HOST, pqfarm
from tests.support.shared_data import shared_file

ML_KEM = [
    "ml-kem-512",
    pytest.param("ml-kem-768", marks=pytest.mark.slow),
    pytest.param("ml-kem-1024", marks=pytest.mark.slow),
]


@pytest.mark.parametrize("scheme", ML_KEM)
def test_ml_kem_gives_the_published_digests(scheme, target):
    with shared_file("data/vectors/kat-digests.csv").open() as table:
        published = next(row for row in csv.DictReader(table) if row["scheme"].lower() == scheme)
    ran = pqfarm("run", f"{scheme}/ref", "--target", target, "--json")
    assert ran.status == 0, ran.stdout
    kat = ran.result["kat"]
    assert (kat["records"], kat["published"]) == (100, "all")
    assert kat["sha256_first"] == published["sha256_first"]
    assert kat["sha256_all"] == published["sha256_all"]


def test_the_document_has_what_the_contract_promises():
    ran = pqfarm("run", "ml-kem-512/ref", "--target", BOARD, "--quick", "--json")
    result = ran.result
    assert (ran.status, ran.document["verdict"], result["verified"]) == (0, "pass", True)
    assert (result["source"], result["effort"]) == ("model", "quick")
    assert result["stages"].items() >= {
        (stage, "pass") for stage in ("build", "flash", "test", "kat", "speed", "stack")
    }
    assert list(result["operations"]) == ["keypair", "encaps", "decaps"]
    for figures in result["operations"].values():
        assert 100_000 < figures["cycles"]["min"] <= figures["cycles"]["max"] < 5_000_000
        assert 1_000 < figures["stack_bytes"] < 20_000
    assert result["size"]["text"] > 1_000
    assert "arm-none-eabi-gcc" in result["build"]["compiler"]


@pytest.mark.parametrize(
    ("effort", "seeds"), [(["--quick"], 1), pytest.param([], 10, marks=pytest.mark.slow)]
)
def test_the_virtual_board_counts_alike_on_every_run_and_by_both_routes(effort, seeds):
    options = "--target", BOARD, *effort, "--json", "--verbose"
    runs = [
        pqfarm("run", "ml-kem-512/ref", *options, "--via", via)
        for via in ("direct", "direct", "openocd")
    ]
    assert [ran.status for ran in runs] == [0, 0, 0]
    assert runs[0].result["operations"]["decaps"]["cycles"]["count"] == seeds
    assert runs[0].result == runs[1].result == runs[2].result
    assert ["Verified OK" in ran.stderr for ran in runs] == [False, False, True]
    assert "error executing cortex_m crc algorithm" not in runs[2].stderr


@pytest.mark.slow
def test_a_signature_scheme_passes(target):
    ran = pqfarm("run", "toy-signature", "--target", target, "--json")
    assert ran.status == 0, ran.stdout
    assert list(ran.result["operations"]) == ["keypair", "sign", "verify"]
    assert ran.result["kat"]["records"] == 100


def test_a_folder_measures_as_the_bundled_code_does(toy):
    bundled = pqfarm("run", "toy-signature/ref", "--target", BOARD, "--quick", "--json")
    assert toy.run(BOARD, "--quick").result["operations"] == bundled.result["operations"]


def test_the_table_says_that_a_model_is_not_silicon():
    ran = pqfarm("run", "toy-signature", "--quick")
    assert ran.status == 0
    assert f"{BOARD} (model, not silicon)" in ran.stdout
    assert f"{HOST} (host)" in ran.stdout


def test_own_code_runs_without_the_sandbox(toy, target):
    assert toy.run(target, "--quick", "--no-sandbox").status == 0


@pytest.mark.slow
def test_a_flood_of_warnings_stops_nothing(toy):
    toy.prepend("sign.c", "\n".join(f"static int unused_{n};" for n in range(2_000)))
    assert toy.run(HOST, "--quick").status == 0


def test_what_it_prints_is_logged_and_disturbs_nothing(toy, target):
    toy.prepend("sign.c", "#include <stdio.h>")
    toy.replace("sign.c", "*mlen = 0;", '*mlen = 0; printf("opening \\xc0 now\\n"); fflush(0);')
    ran = toy.run(target, "--quick", "--verbose")
    assert ran.status == 0, ran.stdout
    assert "opening" in ran.stderr
