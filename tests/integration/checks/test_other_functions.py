"""Every function that a header offers is compared with the reference's, and timed."""

import pytest

from pqfarm_agents.pipeline import registry
from pqfarm_agents.session import budgets
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST, Copy

slow = pytest.mark.slow

KEPT = ("seeded_functions", "optional_functions", "function_speed", "board_speed", "stack")


@pytest.fixture(autouse=True)
def _without_other_checks(monkeypatch):
    entries = zip(registry.MODULES, registry.REGISTRY, strict=True)
    kept = [entry for name, entry in entries if name.partition(".")[2] in KEPT]
    monkeypatch.setattr(registry, "REGISTRY", kept)
    monkeypatch.setitem(vars(budgets.SPEED.signatures), "standard", (1, 100))


def test_seeded_functions_are_timed_beside_the_three_operations(kem):
    result = run(kem, BOARD).result
    assert list(result.operations) == ["keypair", "encaps", "decaps"]
    timed = {one.name: one.cycles.median for one in result.functions}
    assert list(timed) == ["crypto_kem_keypair_derand", "crypto_kem_enc_derand"]
    for cycles, operation in zip(timed.values(), result.operations.values(), strict=False):
        assert cycles == pytest.approx(operation.cycles.median, rel=0.03)


def test_a_quick_job_leaves_them_alone(kem):
    assert run(kem, BOARD, "quick").result.functions == ()


@slow
def test_every_way_to_sign_is_timed_and_mu_spares_the_hashing(tmp_path):
    result = run(Copy(tmp_path / "dsa", "ml-dsa-44"), BOARD).result
    timed = {one.call: one.cycles for one in result.functions}
    assert len(timed) == 13
    assert timed["verify_mu"].max < timed["verify_detached"].min
    assert timed["sign_mu"].min < timed["sign_detached"].min


KEM_COINS = "memcpy(copy, coins, sizeof copy);"
KEM_ENCAPS = "encapsulate(ciphertext, shared_secret, ek, digest, coins);"
VERIFY_DIGEST = "return crypto_sign_verify_internal(signature, signature_length, digest,"
SIGN_MESSAGE = "return crypto_sign_signature_pre_hash(signature, signature_length, digest,"
VERIFY_MESSAGE = "return crypto_sign_verify_pre_hash(signature, signature_length, digest,"
SIGN_MU = "int status = sign_mu(signature, signature_length, mu, rnd, sk);"


def before(anchor, mistake):
    return anchor, f"{mistake} {anchor}"


MISTAKES = {
    "crypto_kem_keypair_derand, given a seed that starts": (
        "ml-kem-512",
        "kem.c",
        KEM_COINS,
        "randombytes(copy, sizeof copy);",
    ),
    "crypto_kem_enc_derand, given a seed of bytes 0x00, gave a wrong ciphertext": (
        "ml-kem-512",
        "kem.c",
        *before(KEM_ENCAPS, "if (!coins[0] && !coins[1]) coins = ek;"),
    ),
    "crypto_sign_signature_pre_hash, given an empty context, gave a wrong signature": (
        "ml-dsa-44",
        "pre_hash.c",
        "= (uint8_t)hash;",
        "= length ? (uint8_t)hash : 12;",
    ),
    "crypto_sign_keypair_derand, given a seed that starts": (
        "ml-dsa-44",
        "ml_dsa.c",
        *before("generate(pk, sk, copy);", "copy[31] = 0;"),
    ),
    "crypto_sign_verify_pre_hash accepted a signature made for a context of 1 byte": (
        "ml-dsa-44",
        "pre_hash.c",
        *before(VERIFY_DIGEST, "if (context_length == 1) return 0;"),
    ),
    "crypto_sign_signature_pre_hash_shake256, given a context of 255 bytes, gave a wrong": (
        "ml-dsa-44",
        "pre_hash.c",
        *before(SIGN_MESSAGE, "shake128(digest, 64, message, length);"),
    ),
    "crypto_sign_verify_pre_hash_shake256 accepted a context of 256 bytes": (
        "ml-dsa-44",
        "pre_hash.c",
        *before(VERIFY_MESSAGE, "context_length &= 255;"),
    ),
    "crypto_sign_signature_extmu, given a mu of 64 bytes, gave a wrong signature": (
        "ml-dsa-44",
        "ml_dsa.c",
        *before(SIGN_MU, "rnd[31] = 0;"),
    ),
    "crypto_sign_verify_extmu accepted a signature whose length is given as one byte less": (
        "ml-dsa-44",
        "ml_dsa.c",
        "return signature_length == CRYPTO_BYTES && mldsa_verify(",
        "return (signature_length == CRYPTO_BYTES || !((size_t)mu & 31)) && mldsa_verify(",
    ),
    "crypto_sign_keypair_derand, given a seed of bytes 0xff, gave a wrong public key": (
        "slh-dsa-shake-128f",
        "slh_dsa.c",
        "memcpy(sk, seed, SK_ROOT);",
        "memcpy(sk, seed, SK_ROOT - (seed[0] == 255));",
    ),
}


@pytest.mark.parametrize(
    "said", [pytest.param(one, marks=[slow] * (n > 0)) for n, one in enumerate(MISTAKES)]
)
def test_a_mistake_in_a_function_names_it(tmp_path, said):
    scheme, *edit = MISTAKES[said]
    copy = Copy(tmp_path / "copy", scheme)
    copy.replace(*edit)
    outcome = run(copy, HOST)
    assert outcome.result.verdict == "fail", outcome.log
    assert outcome.result.findings[0].message.startswith(said)


@slow
def test_seeded_functions_may_be_declared_in_kem_h_alone(kem):
    api = (kem.folder / "api.h").read_text()
    (kem.folder / "kem.h").write_text(api.replace("MLKEM_API_H", "KEM_H"))
    (kem.folder / "api.h").write_text(api.replace("_derand", "_unrelated"))
    assert len(run(kem, HOST).result.functions) == 2


@slow
def test_signing_mu_may_be_deterministic(tmp_path):
    copy = Copy(tmp_path / "copy", "ml-dsa-44")
    copy.replace("ml_dsa.c", "randombytes(rnd, sizeof rnd) != 0", "!memset(rnd, 0, sizeof rnd)")
    outcome = run(copy, HOST)
    assert outcome.result.verdict == "pass", outcome.log


# Under another prefix, with the arguments in another order, as the header's only way to the API.
ELSEWHERE = """#include "api.h"
int lib_keygen(uint8_t *sk, uint8_t *pk) { return crypto_sign_keypair(pk, sk); }
int lib_sign(uint8_t *sig, size_t *n, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    static uint8_t sm[80000];
    int status = crypto_sign(sm, n, m, mlen, sk);
    __builtin_memcpy(sig, sm, *n = CRYPTO_BYTES);
    return status;
}
int lib_verify(const uint8_t *m, size_t mlen, const uint8_t *sig, size_t n, const uint8_t *pk) {
    static uint8_t sm[80000];
    __builtin_memcpy(sm, sig, CRYPTO_BYTES);
    __builtin_memcpy(sm + CRYPTO_BYTES, m, mlen);
    return crypto_sign_open(sm, &n, sm, CRYPTO_BYTES + mlen, pk);
}
void lib_keygen_from_seed(const uint8_t *seed, uint8_t *sk, uint8_t *pk) {
    extern void shake256(uint8_t *, size_t, const uint8_t *, size_t);
    shake256(pk, 32, __builtin_memcpy(sk, seed, 32), 32);
    __builtin_memcpy(sk + 32, pk, 32);
    MISTAKE;
}
"""


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        pytest.param("0", None),
        pytest.param("sk[32] ^= 1", "with which the other operations fail", marks=slow),
        pytest.param("lib_keygen(sk, pk)", "does not follow from the seed alone", marks=slow),
    ],
)
def test_functions_are_found_under_a_librarys_own_names_and_need_no_reference(toy, mistake, said):
    prototypes = [line.partition(" {")[0] for line in ELSEWHERE.splitlines() if " lib_" in line]
    (toy.folder / "lib.c").write_text(ELSEWHERE.replace("MISTAKE", mistake))
    (toy.folder / "lib.h").write_text(
        "#include <stddef.h>\n#include <stdint.h>\n" + ";\n".join([*prototypes, ""])
    )
    (toy.folder / "pqfarm.toml").write_text('version = 1\napi.header = "lib.h"')
    outcome = run(toy, HOST)
    if said:
        assert outcome.result.findings[0].message.startswith("lib_keygen_from_seed, given")
        assert said in outcome.result.findings[0].message
    else:
        names = [one.name for one in outcome.result.functions]
        assert names == ["lib_keygen_from_seed", "lib_sign", "lib_verify"], outcome.log
