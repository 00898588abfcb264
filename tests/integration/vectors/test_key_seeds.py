"""ACVP cases that give a secret key as its seed. The answers come from OpenSSL."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric import mlkem

from pqfarm.model.errors import BadInput
from pqfarm.vectors.files import read_vectors
from tests.support.runs import pqfarm

SEED = bytes(range(64))


def vector_set(tests, algorithm="ML-KEM", mode="encapDecap", **keys):
    group = {"tgId": 1, "parameterSet": "ML-KEM-768", "function": "decapsulation"}
    numbered = [{"tcId": number} | test for number, test in enumerate(tests, 1)]
    groups = [group | {"keyFormat": "seed"} | keys | {"tests": numbered}]
    return json.dumps({"algorithm": algorithm, "mode": mode, "testGroups": groups}).encode()


def test_decapsulation_from_a_seed_in_both_its_forms(tmp_path):
    secret, ciphertext = mlkem.MLKEM768PrivateKey.from_seed_bytes(SEED).public_key().encapsulate()
    case = {"c": ciphertext.hex(), "k": secret.hex()}
    apart = {"d": SEED[:32].hex(), "z": SEED[32:].hex()}
    tests = [case | apart, case | {"seed": SEED.hex()}, case | {"seed": SEED[::-1].hex()}]
    (tmp_path / "tr1.json").write_bytes(vector_set(tests))
    ran = pqfarm("kat", tmp_path / "tr1.json", "ml-kem-768/ref", "--json")
    assert ran.status == 1, ran.stderr
    assert [(one["ran"], one["failed"]) for one in ran.result["vectors"]] == [(3, 1)]
    assert "case 3" in ran.finding("wrong-answer")["message"]


def test_signing_from_a_seed():
    test = {"seed": SEED[:32].hex(), "message": "01", "signature": "02"}
    file = vector_set([test], "ML-DSA", "sigGen", parameterSet="ML-DSA-44", deterministic=True)
    (call,) = read_vectors({"a.json": file}).calls["ml-dsa-44"]
    assert (call.key_seed, call.randomness, "sk" in call.inputs) == (SEED[:32], bytes(32), False)


@pytest.mark.parametrize(
    ("test", "keys", "said"),
    [
        ({"d": "00" * 32}, {}, "`z` is missing."),
        ({}, {"keyFormat": "expanded"}, "`dk` is missing."),
        ({"seed": "00" * 32}, {}, "the key's seed has 32 bytes, and should have 64."),
        ({}, {"keyFormat": "pem"}, "the keyFormat 'pem' is neither expanded nor seed."),
    ],
)
def test_a_missing_or_wrong_key_is_named_with_no_word_of_pairs(test, keys, said):
    with pytest.raises(BadInput) as refusal:
        read_vectors({"a.json": vector_set([{"c": "00", "k": "00"} | test], **keys)})
    assert str(refusal.value).endswith(said)
