"""The references of the stateful signatures, and the check that a signer keeps its state."""

import ctypes
import hashlib

import pytest

from pqfarm.catalogue.corners import CornerOrigin, corner_file, read_corners
from pqfarm.catalogue.schemes import catalogue, find_scheme
from pqfarm.model.operations import Buffer
from scripts.stateful import xmss
from scripts.stateful.corners import craft, subjects
from scripts.stateful.edges import EDGES
from scripts.stateful.manifests import manifests
from tests.integration.schemes.libraries import counted, load
from tests.support.runs import BOARD, HOST, Copy, pqfarm

SMALL = "lms-sha256-192-h5-w2"


def each(ids, usual):
    marks = {one: [] if one in usual else [pytest.mark.slow] for one in ids}
    return pytest.mark.parametrize("scheme", [pytest.param(one, marks=marks[one]) for one in ids])


# I and SEED, and the start of the root. From post-quantum-cryptography/KAT@f238e347b132.
LMS_KEYS = {
    SMALL: (
        "b3557bc9712e920e4ef35ee28a4e27ae 84ff909ebfa21f7f4d91ecef88082107d0d596e908b071c9",
        "a33996654766b974a287e51a8771cf23",
    ),
    "lms-shake256-h5-w1": (
        "91ff775ce07f0eef95ff8d7d45b450f9"
        "4231da466fa1841a12c604a805a7a725c9b128ecc9af068ffc88141dc5673ea9",
        "323b53f1efa897f51fad818640eb8add",
    ),
}


@pytest.mark.parametrize("scheme", LMS_KEYS)
def test_lms_makes_the_published_keys(scheme):
    seeds, root = map(bytes.fromhex, LMS_KEYS[scheme])
    public_key, _ = load(scheme).keypair(seeds)
    assert public_key[12:44] == seeds[:16] + root


@pytest.mark.slow
def test_xmss_makes_the_published_key_and_signature():
    """From open-quantum-safe/liboqs@8979276ad1eb, as the SHA-256 of the two."""
    seeds = bytes.fromhex(
        "2dd531a0d3679ab6ece314a0c19ed7b6ef6502c0a19ae893126c416a7b2d87c8214b021884395e88"
        "d8b11cc1319db32bff80651b655440c29c4f8c44cff827186201048a795c23a7"
    )
    message = bytes.fromhex("b338dd755d5618c464ab331f14de3dd4a358bba00d28fb35236741e902f7b248ce")
    library = load("xmss-sha2-10-192")
    public_key, secret_key = library.keypair(seeds)
    signature = library.sign("", *counted(message), ctypes.create_string_buffer(secret_key))
    digest = "ae1725bc86df4dda72fc5b2b7a4ec214d97de30508a3de010e45af15f326a2b0"
    assert hashlib.sha256(public_key + signature).hexdigest() == digest


@each([one.scheme.id for one in subjects()], usual=(SMALL, "hss-sha256-h10-w4-h5-w8"))
def test_the_corner_cases_are_valid_until_they_are_altered(scheme):
    corners = read_corners(corner_file(find_scheme(scheme), None, CornerOrigin.CRAFTED))
    for case, edge in zip(corners.crafted, EDGES, strict=True):
        inputs = corners.inputs(case)
        signed, key = inputs[Buffer.SIGNED_MESSAGE], inputs[Buffer.PUBLIC_KEY]
        assert load(scheme).open(signed, key) == edge.message
        assert load(scheme).open(signed + b"\0", key) is None


@each([one for one in catalogue() if one.startswith("xmss")], usual=("xmssmt-shake256-20-2-192",))
def test_xmss_accepts_what_a_second_implementation_signs(scheme):
    key, signature = xmss.fit(find_scheme(scheme).scheme, EDGES[1])
    assert load(scheme).verify("", signature, *counted(EDGES[1].message), key)
    assert not load(scheme).verify("", signature, *counted(b"Another."), key)


def test_the_manifests_are_those_that_the_script_writes():
    assert {path: path.read_text() for path in manifests()} == manifests()


@each(["lms-sha256-h10-w8", "xmss-sha2-10-256"], usual=())
def test_the_corner_cases_are_those_that_the_script_writes(scheme):
    entry = find_scheme(scheme)
    assert read_corners(corner_file(entry, None, CornerOrigin.CRAFTED)) == craft(entry.scheme)


def test_a_signer_passes_on_a_board_and_spends_its_key():
    result = pqfarm("run", f"{SMALL}/ref", "--target", BOARD, "--quick", "--json").result
    assert (result["verdict"], result["verified"]) == ("pass", True), result["findings"]
    assert result["labels"]["spent-key"] == "refused"


ADVANCE, LAST = "store_number(state, CUT, leaf + 1);", "if (leaf >> TREE_HEIGHT) {"


@pytest.mark.parametrize(
    ("old", "new", "kind", "says"),
    [
        (ADVANCE, ADVANCE.replace("+ 1", "+ (leaf != 6)"), "index-reused", "Signatures 7 and 8"),
        (ADVANCE, ADVANCE.replace("leaf + 1", "(leaf + 1) % 32"), "spent-key", "signed once more"),
        (LAST, f"{LAST} store_number(state, CUT, 0);", "spent-key", "signed with it again"),
        (LAST, "if (leaf > 15) {", "wrong-return", "refused to make signature 17"),
        ("leaf > 0 && leaf %", "leaf > 8 && leaf %", "wrong-answer", "refuses signature 5 of"),
    ],
)
def test_a_mistake_in_the_state_is_named(tmp_path, old, new, kind, says):
    copy = Copy(tmp_path, SMALL)
    copy.replace("signing_tree.c", old, new)
    ran = copy.run(HOST, "--quick")
    assert ran.result["verdict"] == "fail"
    assert says in ran.finding(kind)["message"]


@pytest.mark.slow
def test_a_verifier_that_takes_any_leaf_is_caught(tmp_path):
    copy = Copy(tmp_path, "lms-sha256-h15-w4")
    copy.replace("verify.c", "load_number(signature + SIGNATURE_LEAF, 4) >> level.height", "false")
    said = copy.run(HOST).finding("accepts-bad-input")["message"]
    assert "whose leaf lies beyond the tree" in said
