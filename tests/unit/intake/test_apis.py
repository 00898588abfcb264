"""The forms that an API takes, each in a header of a few lines."""

import pytest

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.intake.interface import UnknownApi, find_api
from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.model.operations import Operation
from pqfarm.model.recipes import Api

OUT, IN = "uint8_t *", "const uint8_t *"
SIZES = "#define CRYPTO_PUBLICKEYBYTES 1312\n#define CRYPTO_SECRETKEYBYTES 2560\n"
SIZES += "#define CRYPTO_BYTES 2420\n"
KEYPAIR = f"int crypto_sign_keypair({OUT}pk, {OUT}sk);\n"


def attached(more=""):
    return (
        f"int crypto_sign({OUT}sm, size_t *smlen, {IN}m, size_t mlen, {more} {IN}sk);\n"
        f"int crypto_sign_open({OUT}m, size_t *mlen, {IN}sm, size_t smlen, {more} {IN}pk);\n"
    )


def kem(prefix, public_key=800):
    return (
        f"#define {prefix}_length_public_key {public_key}\n"
        f"#define {prefix}_length_secret_key {2 * public_key + 32}\n"
        f"STATUS {prefix}_keypair({OUT}public_key, {OUT}secret_key);\n"
        f"STATUS {prefix}_encaps({OUT}ciphertext, {OUT}shared_secret, {IN}public_key);\n"
        f"STATUS {prefix}_decaps({OUT}shared_secret, {IN}ciphertext, {IN}secret_key);\n"
    )


def found(code, defines=None, **more):
    code = {"api.h": code} if isinstance(code, str) else code
    sources = [name for name in code if name.endswith(".c")]
    return find_api(Preprocessor(code, defines or {}, ()), sources, **more)


def test_nists_own_form_needs_no_table():
    assert found(SIZES + KEYPAIR + attached()).api is None


def test_a_context_argument_is_given_an_empty_context():
    api = found(SIZES + KEYPAIR + attached(f"{IN}context, size_t context_len,")).api
    assert api.sign == "crypto_sign(sm, smlen, m, mlen, ctx, ctxlen, sk)"
    assert api.open == "crypto_sign_open(m, mlen, sm, smlen, ctx, ctxlen, pk)"


@pytest.mark.parametrize(
    ("declared", "key", "call"),
    [
        (
            f"int x_verify({IN}message, size_t a, {IN}signature, size_t b, {IN}public_key);",
            "verify_detached",
            "x_verify(m, mlen, sig, siglen, pk)",
        ),
        (
            f"bool x_verify({IN}, size_t, {IN}, size_t, {IN});",
            "verify_detached",
            "!x_verify(sig, siglen, m, mlen, pk)",
        ),
        (
            f"int x_verify(const uint8_t sig[2420], {IN}m, size_t n, {IN}pk, size_t pk_len);",
            "verify_detached",
            "siglen != CRYPTO_BYTES || x_verify(sig, m, mlen, pk, CRYPTO_PUBLICKEYBYTES)",
        ),
        (
            f"int x_sign({OUT}sig, unsigned long long *n, {IN}m, size_t mlen, {IN}sk);",
            "sign_detached",
            "x_sign(sig, (void *)siglen, m, mlen, sk)",
        ),
        (
            f"int x_sign_derand({OUT}sig, {IN}m, size_t mlen, {IN}sk, {IN}rnd);",
            "sign_detached",
            "*siglen = CRYPTO_BYTES, x_sign_derand(sig, m, mlen, sk, random_bytes(32))",
        ),
        (f"void x_keygen({OUT}sk, {OUT}pk);", "keypair", "(x_keygen(sk, pk), 0)"),
        (
            f"int x_keypair_internal({OUT}pk, {OUT}sk, const uint8_t seed[2 * 20]);",
            "keypair",
            "x_keypair_internal(pk, sk, random_bytes(40))",
        ),
    ],
)
def test_arguments_are_told_by_their_names_and_types(declared, key, call):
    usual = {
        "keypair": f"int x_keypair({OUT}pk, {OUT}sk);",
        "sign_detached": f"int x_sign({OUT}sig, size_t *n, {IN}m, size_t mlen, {IN}sk);",
        "verify_detached": f"int x_verify({IN}sig, size_t n, {IN}m, size_t mlen, {IN}pk);",
    }
    header = SIZES + "\n".join((usual | {key: declared}).values())
    assert found({"x.h": header}).api.calls[key] == call


def test_a_prefix_made_by_macros_gives_the_names_the_sizes_and_the_algorithm():
    header = (
        "#define JOIN_(a, b) a##_##b\n#define JOIN(a, b) JOIN_(a, b)\n"
        "#define OURS JOIN(acme_mlkem, LEVEL)\n#define N(name) JOIN(OURS, name)\n"
        "int N(keypair_derand)(uint8_t ek[800], uint8_t dk[1632], const uint8_t *coins\n"
        "#ifdef WITH_ARENA\n, void *arena\n#endif\n);\n"
        f"int N(enc_derand)(uint8_t c[768], uint8_t k[32], {IN}ek, {IN}coins);\n"
        f"int N(dec)({OUT}k, {IN}c, {IN}dk);\n#undef OURS\n"
    )
    inner = f"void cpa_keypair({OUT}pk, {OUT}sk);\nvoid cpa_dec({OUT}m, {IN}c, {IN}sk);"
    read = found({"a_cpa.h": inner, "include/acme.h": header}, {"LEVEL": "512"})
    assert (read.header, read.kind, read.algorithm) == ("include/acme.h", "kem", "ML-KEM-512")
    assert read.sizes == find_scheme("ml-kem-512").scheme.sizes.model_dump(exclude_none=True)
    assert read.api.keypair == "acme_mlkem_512_keypair_derand(pk, sk, random_bytes(64))"
    assert read.api.encaps == "acme_mlkem_512_enc_derand(ct, ss, pk, random_bytes(32))"


def test_among_parameter_sets_side_by_side_the_sources_or_the_scheme_choose():
    code = {"kems.h": kem("lib_small") + kem("lib_large", 1184)}
    with pytest.raises(UnknownApi, match=r"lib_small_\*, lib_large_\*. Choose one with --scheme"):
        found(code)
    assert found(code, scheme=find_scheme("ml-kem-768").scheme).sizes["public_key"] == 1184
    assert found(code | {"a.c": "int lib_small_keypair() {}"}).sizes["public_key"] == 800


def test_a_missing_call_is_named_with_the_line_that_would_state_it():
    header = kem("crypto_kem").replace("_encaps", "_enc").replace("_decaps(", "_dec_masked(int n, ")
    with pytest.raises(UnknownApi) as raised:
        found(header)
    said = str(raised.value)
    assert "api.h has no crypto_kem_dec," in said
    assert "crypto_kem_dec_masked" in said
    assert 'decaps = "FUNCTION(ss, ct, sk)"' in said
    assert raised.value.is_near


def test_the_length_of_a_seed_is_never_guessed():
    header = kem("x", 99).replace(f"_keypair({OUT}public_key,", f"_keygen({IN}seed, {OUT}pk,")
    with pytest.raises(UnknownApi, match="how long a seed x_keygen takes"):
        found({"x.h": header})


def test_a_verifier_alone_will_do_where_nothing_else_is_needed():
    code = {"v.h": f"{SIZES}int v_verify({IN}sig, size_t n, {IN}m, size_t mlen, {IN}pk);"}
    assert list(found(code, needed={Operation.VERIFY}).api.calls) == ["verify_detached"]


def test_what_is_stated_stays_and_the_rest_is_detected():
    stated = Api(header="x.h", decaps="other(ss,\n    ct, sk);")
    calls = found({"x.h": kem("x")}, stated=stated).api.calls
    assert calls["decaps"] == "other(ss, ct, sk)"
    assert calls["encaps"] == "x_encaps(ct, ss, pk)"
