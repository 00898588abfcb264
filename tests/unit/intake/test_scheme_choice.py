"""The scheme is told from known answers, names and sizes."""

import pytest

from pqfarm.catalogue.schemes import catalogue, find_scheme
from pqfarm.intake.inspection import inspect_files
from pqfarm.model.errors import BadInput
from tests.support.published_digests import published_rows
from tests.support.runs import pqfarm

OF_768 = (1184, 2400, 1088, 32)


def api_h(sizes, name=None):
    kinds = ("PUBLICKEYBYTES", "SECRETKEYBYTES", "CIPHERTEXTBYTES", "BYTES")
    lines = [f"#define CRYPTO_{kind} {size}" for kind, size in zip(kinds, sizes, strict=True)]
    lines += [f'#define CRYPTO_ALGNAME "{name}"'] if name else []
    return "\n".join([*lines, "int crypto_kem_keypair(char *, char *);\n"]).encode()


def detect(folder, header, scheme=None, **more):
    files = {f"{folder}/api.h": header, f"{folder}/kem.c": b""} | more
    (found,) = inspect_files(files, scheme).implementations
    return found


def test_every_published_digest_belongs_to_one_manifest_with_its_sizes():
    rows = published_rows().values()
    assert rows
    for row in rows:
        owners = [
            entry.scheme
            for entry in catalogue().values()
            if row["sha256_first"] in (known.first for known in entry.scheme.known_answers)
        ]
        assert len(owners) == 1, (row["scheme"], row["spec_version"], owners)
        sizes = owners[0].sizes
        held = sizes.public_key, sizes.secret_key, sizes.ciphertext or sizes.signature
        assert held == tuple(int(row[f"{key}_bytes"]) for key in ("pk", "sk", "ct_or_sig"))


@pytest.mark.parametrize(
    ("folder", "name", "scheme"),
    [
        ("crypto_kem/ml-kem-768/mine", None, "ml-kem-768"),
        ("ML_KEM_768/src", None, "ml-kem-768"),
        ("src", "ML-KEM-768", "ml-kem-768"),
        ("crypto_kem/kyber768/mine", "Kyber768", "kyber768-r3"),
    ],
)
def test_by_name(folder, name, scheme):
    assert detect(folder, api_h(OF_768, name)).scheme.id == scheme


def test_by_sizes_that_one_scheme_has():
    assert detect("src", api_h(("31 * 32", "(9 << 8)", "0x440", "32U"))).scheme.id == "saber"


def test_sizes_may_come_from_macros_with_parameters():
    macros = b"#define BYTES(bits, count) ((bits) * (count) / 8)\n#define ENDLESS(x) ENDLESS(x)\n"
    sizes = ("BYTES(BYTES(8, 31), 256)", "BYTES((8), 2304)", 1088, "ENDLESS(1)")
    assert detect("src", macros + api_h(sizes)).scheme.id == "saber"


def test_known_answers_outweigh_the_name():
    digest = find_scheme("ml-kem-768").scheme.known_answers[0].first
    meta = {"kyber768/META.yml": f"name: Kyber768\nnistkat-sha256: {digest}\n".encode()}
    assert detect("kyber768/clean", api_h(OF_768), **meta).scheme.id == "ml-kem-768"


def test_a_known_name_with_other_sizes_is_another_version():
    found = detect("crypto_kem/kyber768/ref", api_h((1088, 2400, 1152, 32)))
    assert (found.scheme.id, found.scheme.standing) == ("kyber768-other", "unknown")
    assert "not those of kyber768-r3" in found.warnings[0]


@pytest.mark.parametrize("name", [None, "Kyber768"])
def test_an_ambiguous_scheme_is_asked_about(tmp_path, name):
    folder = tmp_path / "one" / "two" / "src"
    folder.mkdir(parents=True)
    (folder / "api.h").write_bytes(api_h(OF_768, name))
    ran = pqfarm("run", folder)
    assert ran.status == 2
    assert all(word in ran.stderr for word in ("--scheme", "kyber768-r3", "ml-kem-768"))


def test_the_answer_settles_it_and_a_slip_makes_no_new_scheme():
    assert detect("src", api_h(OF_768), "ML-KEM-768").scheme.id == "ml-kem-768"
    assert detect("src", api_h(OF_768), "new:Mine").scheme.id == "mine"
    with pytest.raises(BadInput, match="ml-kem-768"):
        detect("src", api_h(OF_768), "ml-kem-786")


def signer(folder, public_key, secret_key, name, **more):
    lines = [f"#define CRYPTO_PUBLICKEYBYTES {public_key}", "#define CRYPTO_BYTES 681"]
    lines += [f"#define CRYPTO_SECRETKEYBYTES {secret_key}", f'#define CRYPTO_ALGNAME "{name}"']
    header = "\n".join([*lines, "int crypto_sign_keypair(char *, char *);\n"])
    return detect(folder, header.encode(), **more)


def test_a_name_and_sizes_that_two_rounds_share_choose_neither():
    found = signer("crypto_sign/mayo3/ref", 2986, 32, "MAYO_3")
    assert (found.identified.id, found.identified.is_known) == ("mayo3", False)
    assert "If this is mayo-3-r3 or mayo-3-r2, name the scheme." in " ".join(found.warnings)


def test_an_older_round_keeps_its_own_name():
    found = signer("crypto_sign/mayo1/ref", 1168, 24, "MAYO_1")
    assert (found.identified.id, list(found.warnings)) == ("mayo1", [])


def test_an_id_or_a_digest_chooses_the_round():
    assert signer("mayo-3-r2", 2986, 32, "MAYO_3").identified.id == "mayo-3-r2"
    (answers,) = find_scheme("mayo-3-r3").scheme.known_answers
    meta = {"crypto_sign/mayo3/META.yml": f"name: MAYO-3\nnistkat-sha256: {answers.first}".encode()}
    assert signer("crypto_sign/mayo3/ref", 2986, 32, "MAYO_3", **meta).identified.id == "mayo-3-r3"
