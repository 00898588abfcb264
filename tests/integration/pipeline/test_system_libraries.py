"""Code that calls OpenSSL, XKCP or GMP needs no setting."""

import re

import pytest

from pqfarm.model.symmetric import SymmetricCode, symmetric_words
from tests.support.runs import BOARD, HOST, pqfarm

API = """
#define CRYPTO_ALGNAME "Borrower"
#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_CIPHERTEXTBYTES 32
#define CRYPTO_BYTES 32
typedef unsigned char u8;
int crypto_kem_keypair(u8 *pk, u8 *sk);
int crypto_kem_enc(u8 *ct, u8 *ss, const u8 *pk);
int crypto_kem_dec(u8 *ss, const u8 *ct, const u8 *sk);
"""
KEM = """
#include <libkeccak.a.headers/SimpleFIPS202.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include "api.h"
%s
static void derive(u8 *ss, const u8 *ct, const u8 *pk) {
    u8 stream[32];
    int length;
    EVP_CIPHER_CTX *context = EVP_CIPHER_CTX_new();
    EVP_EncryptInit_ex(context, EVP_aes_256_ctr(), NULL, pk, ct);
    EVP_EncryptUpdate(context, stream, &length, ct, 32);
    EVP_CIPHER_CTX_free(context);
    SHAKE256(ss, 32, stream, 32);
    %s;
}
int crypto_kem_keypair(u8 *pk, u8 *sk) { RAND_bytes(sk, 32); SHA256(sk, 32, pk); return 0; }
int crypto_kem_enc(u8 *ct, u8 *ss, const u8 *pk) {
    RAND_bytes(ct, 32);
    derive(ss, ct, pk);
    return 0;
}
int crypto_kem_dec(u8 *ss, const u8 *ct, const u8 *sk) {
    u8 pk[32];
    derive(ss, ct, SHA256(sk, 32, pk));
    return 0;
}
"""
WITH_GMP = "#include <gmp.h>", "mpz_t n; mpz_init(n); mpz_clear(n)"


@pytest.fixture
def job(tmp_path):
    def ran(target, include="", statement=""):
        (tmp_path / "api.h").write_text(API)
        (tmp_path / "kem.c").write_text(KEM % (include, statement))
        return pqfarm(
            "run", tmp_path, "--target", target, "--scheme", "new:borrower", "--quick", "--json"
        )

    return ran


def symmetric(result):
    return symmetric_words(SymmetricCode(**result["build"]["symmetric_code"]))


def test_a_host_and_a_board_give_the_same_answers_and_say_whose_code_ran(job):
    host, board = job(HOST, *WITH_GMP).result, job(BOARD).result
    assert (host["verdict"], board["verdict"]) == ("pass", "pass")
    assert host["kat"]["sha256_all"] == board["kat"]["sha256_all"]
    assert re.fullmatch(
        r"OpenSSL 3\.\d+\.\d+, GMP 6\.\d+\.\d+", ", ".join(host["build"]["libraries"])
    )
    assert symmetric(host) == "the farm's own Keccak, and OpenSSL's SHA-2 and AES"
    assert board["build"]["libraries"] == []
    assert symmetric(board) == "the farm's own Keccak, SHA-2 and AES"


@pytest.mark.parametrize(
    ("include", "statement", "named"),
    [
        (*WITH_GMP, "It needs GMP, which virtual-"),
        ("#include <openssl/bn.h>", "", "a part of OpenSSL"),
        ("", "EVP_PKEY *key = NULL", "a part of OpenSSL"),
        ("", "EVP_aes_128_gcm()", "a part of OpenSSL"),
    ],
)
def test_what_a_board_lacks_is_a_skip(job, include, statement, named):
    ran = job(BOARD, include, statement)
    assert ran.result["verdict"] == "skip"
    assert named in ran.finding("missing-dependency")["message"]
