"""Falcon's verifier: the published signatures, its corner cases, and the flaws that it crafts."""

import ctypes
from functools import cache

import pytest

from pqfarm.catalogue.corners import CornerOrigin, corner_file, read_corners
from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model import kat_records
from pqfarm.model.operations import Buffer
from pqfarm.vectors.files import read_vector_file
from scripts.falcon_cases import craft
from tests.integration.schemes.libraries import Library, counted
from tests.support.runs import BOARD, HOST, pqfarm
from tests.support.shared_data import shared_file

SCHEMES = ["falcon-512", "falcon-1024", "falcon-padded-512", "falcon-padded-1024"]
MESSAGE = b"A message."

each_scheme = pytest.mark.parametrize("scheme", SCHEMES)


@cache
def load(scheme, *edits):
    return Library(scheme, "-DPQFARM_CRAFTING", edits=edits)


def fitted(library, flaw=-1, position=0):
    pk, signed = (ctypes.create_string_buffer(size) for size in (library.sizes.public_key, 4096))
    length = ctypes.c_size_t()
    arguments = pk, signed, ctypes.byref(length), *counted(MESSAGE), flaw, position
    assert library.call("crypto_sign_fitted", *arguments, draws=[bytes(32)])
    return signed.raw[: length.value], pk.raw


def accepted_flaws(library):
    return {
        flaw.description
        for number, flaw in enumerate(library.scheme.flaws)
        for position in range(flaw.positions)
        if library.open(*fitted(library, number, position)) is not None
    }


@each_scheme
def test_it_opens_the_published_records(scheme):
    library, degree = load(scheme), scheme.rpartition("-")[2]
    records = read_vector_file(
        shared_file(f"data/vectors/rsp/falcon/falcon{degree}-KAT.rsp")
    ).records
    assert len(records) == 10
    for record in records:
        signed, pk, message = record.answers["sm"], record.answers["pk"], record.message
        tail = signed[42 + len(message) :]
        detached = bytes([tail[0] + 0x10]) + signed[2:42] + tail[1:]
        if "padded" in scheme:
            detached = detached.ljust(library.sizes.signature, b"\0")
            signed = detached + message
        if record.count == 0:  # So the padded form here is the one that its authors publish.
            text = kat_records.record_text(record, record.answers | {"sm": signed})
            assert kat_records.digest([text]) == library.scheme.known_answers[0].first
        assert library.open(signed, pk) == message
        assert library.verify("", detached, *counted(message), pk)
        assert not library.verify("", detached, *counted(message + b"\0"), pk)
        assert not library.verify("", detached[:-1], *counted(message), pk)


@each_scheme
def test_it_accepts_every_corner_case_and_no_flaw(scheme):
    library = load(scheme)
    corners = read_corners(corner_file(find_scheme(scheme), None, CornerOrigin.CRAFTED))
    assert len(corners.crafted) >= 16
    for case in corners.crafted:
        inputs = corners.inputs(case)
        assert library.open(inputs[Buffer.SIGNED_MESSAGE], inputs[Buffer.PUBLIC_KEY]) is not None
    assert library.open(*fitted(library)) == MESSAGE
    assert accepted_flaws(library) == set()


SLIPS = {
    "one above the bound": [("verify.c", "<= FALCON_NORM_BOUND", "<= FALCON_NORM_BOUND + 1")],
    "overflows 32 bits": [("verify.c", "uint64_t norm", "uint32_t norm")],
    "minus zero": [("decode.c", "return !(is_negative && size == 0);", "return true;")],
    "a bit set after": [("decode.c", "reader.held == 0 && ", "")],
    "a stray byte": [("decode.c", "return next == end;", "return true;")],
    "small only modulo": [
        ("decode.c", "COEFFICIENT 2047", "COEFFICIENT 99999"),
        ("decode.c", "const bool is_negative", "size %= FALCON_Q; const bool is_negative"),
    ],
    "a coefficient of q or more": [("decode.c", "value >= FALCON_Q", "value > FALCON_Q")],
    "under a key with bit": [("decode.c", "pk[0] ==", "(pk[0] & 15) ==")],
}


@pytest.mark.parametrize(
    "scheme", ["falcon-512", pytest.param("falcon-padded-1024", marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("words", SLIPS)
def test_a_verifier_that_lacks_one_check_accepts_just_that_flaw(scheme, words):
    (accepted,) = accepted_flaws(load(scheme, *SLIPS[words]))
    assert words in accepted


@pytest.mark.slow
@each_scheme
def test_the_corner_cases_are_those_that_the_script_makes(scheme):
    entry = find_scheme(scheme)
    assert read_corners(corner_file(entry, None, CornerOrigin.CRAFTED)) == craft(entry)


@pytest.mark.slow
@each_scheme
@pytest.mark.parametrize("target", [HOST, BOARD])
def test_it_passes_every_stage(scheme, target):
    result = pqfarm("run", f"{scheme}/ref", "--target", target, "--json").result
    assert (result["verdict"], result["verified"]) == ("pass", True), result["findings"]
    assert list(result["operations"]) == ["verify"]
    assert result["labels"]["sanitizers"] == "clean"
    assert result["tested"]["corner_cases"] >= 16
