"""Text that the compiler never reads decides nothing."""

import pytest

from pqfarm.intake.inspection import inspect_files
from pqfarm.model.recipes import Recipe
from pqfarm.model.sources import SourceTree
from tests.integration.hosts.templates import run
from tests.support import toy_kem
from tests.support.packing import LAYOUTS
from tests.support.runs import BOARD, HOST

_TOY = LAYOUTS / "nist/Reference_Implementation/crypto_kem/toy-kem"
API = (_TOY / "api.h").read_text()
KEM = (_TOY / "kem.c").read_text().replace('"rng.h"', '"entropy.h"').replace("TOY_ROUND", "3")
NARROW = "#include <stddef.h>\nint randombytes(unsigned char *out, size_t length);\n"
WIDE = "int randombytes(unsigned char *out, unsigned long long length);\n"
TOY = {"api.h": API, "kem.c": KEM, "entropy.h": NARROW}
MAIN = "int main(void) { return 0; }\n"


def written(folder, files):
    SourceTree(files={name: text.encode() for name, text in files.items()}).write_to(folder)
    return folder


def compiled(files):
    """The recipe, with its sources spelt out."""
    (found,) = inspect_files({name: text.encode() for name, text in files.items()}).implementations
    recipe = Recipe.of(found.tree)
    at_the_top = sorted(
        name for name in found.tree.files if name.endswith(".c") and "/" not in name
    )
    return found.kind, recipe.model_copy(update={"sources": recipe.sources or tuple(at_the_top)})


@pytest.mark.parametrize(
    "changes",
    [
        {"nistkat/rng.h": WIDE},
        {"entropy.h": f"#ifdef __arm__\n{NARROW}#else\n{WIDE}#endif\n"},
        {
            "entropy.h": "#include <stdint.h>\n#define randombytes PQCLEAN_randombytes\n"
            "typedef uint64_t wide;\nint randombytes(uint8_t *, wide);"
        },
        {
            "pqfarm.toml": 'version = 1\ndefines = { randombytes = "pqfarm_randombytes64" }',
        },
    ],
    ids=["unused header", "by target", "renamed, with a typedef", "stored recipe"],
)
def test_randombytes_is_bound_as_it_is_declared_for_the_board(tmp_path, changes):
    result = run(written(tmp_path, TOY | changes), BOARD, "new:toy")
    assert result.verdict == "pass", result.findings
    assert result.kat.sha256_first == toy_kem.FIRST_DIGEST


def test_two_files_may_declare_randombytes_differently(tmp_path):
    salt = f"{WIDE}int salt(unsigned char *out) {{ return randombytes(out, 24); }}"
    kem = KEM.replace("randombytes(transcript + 32, 24)", "salt(transcript + 32)")
    files = TOY | {"salt.c": salt, "kem.c": f"int salt(unsigned char *);\n{kem}"}
    result = run(written(tmp_path, files), BOARD, "new:toy", lto=True)
    assert result.kat.sha256_first == toy_kem.FIRST_DIGEST, result.findings


@pytest.mark.parametrize(
    ("length", "stale"), [("size_t", "unsigned long long"), ("unsigned long long", "size_t")]
)
def test_a_signatures_lengths_are_as_its_definition_has_them(tmp_path, length, stale):
    def prototype(name, kind):
        return f"int {name}(uint8_t *o, {kind} *on, const uint8_t *i, {kind} n, const uint8_t *k)"

    types = "#include <stdint.h>\n#include <string.h>\n"
    files = {
        "api.h": "#define CRYPTO_PUBLICKEYBYTES 16\n#define CRYPTO_SECRETKEYBYTES 16\n"
        "#define CRYPTO_BYTES 16\n",
        "sign.h": f"{types}int crypto_sign_keypair(uint8_t *, uint8_t *);\n"
        f"{prototype('crypto_sign', stale)};\n{prototype('crypto_sign_open', stale)};\n",
        "sign.c": f"""{types}#include "fips202.h"
            #include "randombytes.h"
            static void tag(uint8_t *out, const uint8_t *m, size_t n, const uint8_t *k) {{
                uint8_t both[32];
                shake256(memcpy(both, k, 16) + 16, 16, m, n);
                shake256(out, 16, both, 32);
            }}
            int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {{
                randombytes(sk, 16); memcpy(pk, sk, 16); return 0;
            }}
            {prototype("crypto_sign", length)} {{
                memmove(o + 16, i, n); tag(o, o + 16, n, k); *on = n + 16; return 0;
            }}
            {prototype("crypto_sign_open", length)} {{
                uint8_t right[16];
                if (n < 16) return -1;
                tag(right, i + 16, n - 16, k);
                if (memcmp(right, i, 16)) return -1;
                memmove(o, i + 16, n - 16); *on = n - 16; return 0;
            }}""",
    }
    result = run(written(tmp_path, files), BOARD, "new:toy")
    assert result.verdict == "pass", result.findings


HIDING_PLACES = {
    "an unused header": lambda text: {"old/unused.h": text},
    "#if 0": lambda text: {"kem.c": f"#if 0\n{text}\n#endif\n{KEM}"},
    "#if 0 in api.h": lambda text: {"api.h": f"#if 0\n{text}\n#endif\n{API}"},
    "an option that is off": lambda text: {
        "entropy.h": f"#define EXTRA 0\n#if EXTRA && defined(__GNUC__)\n{text}\n#endif\n{NARROW}"
    },
    "another system": lambda text: {"kem.c": f"#ifdef _WIN32\n{text}\n#endif\n{KEM}"},
    "a comment": lambda text: {"kem.c": f"char quote = '\"'; /*\n{text}\n*/\n{KEM}"},
    "a test": lambda text: {"check.c": f"{text}\n{MAIN}"},
}
MISLEADING = [
    WIDE,
    "#include <NTL/GF2X.h>",
    '#include "crypto_kem.h"',
    '#include "helper.c"',
    "void wide(void) { _mm256_zeroall(); }",
    "#define PQCLEAN_OLD_CLEAN_CRYPTO_BYTES 16\n#define OLD_CRYPTO_PUBLICKEYBYTES 32",
]


@pytest.mark.parametrize("place", HIDING_PLACES)
def test_the_recipe_ignores_text_in(place):
    plain = TOY | {"helper.c": "int helper;", "Makefile": "CFLAGS = -march=native"}
    for text in MISLEADING:
        assert compiled(plain | HIDING_PLACES[place](text)) == compiled(plain), text


def test_the_same_text_counts_where_some_target_compiles_it():
    text = "\n".join(["#ifdef __x86_64__", MISLEADING[1], *MISLEADING[3:5], "#endif", KEM])
    files = TOY | {"kem.c": text, "helper.c": "", "Makefile": "CFLAGS = -march=native"}
    _, recipe = compiled(files)
    assert (recipe.libraries, recipe.sources) == (("ntl",), ("kem.c",))
    assert "-mavx2" in recipe.on[HOST].flags


def test_a_signature_is_no_kem_for_a_dead_prototype():
    api = API.replace("CIPHERTEXT", "UNUSED").replace("kem", "sign")
    files = {"api.h": f"{api}#if 0\n{API}#endif\n", "sign.c": ""}
    assert compiled(files)[0] == "signature"


@pytest.mark.parametrize(
    "text",
    [
        f"#ifdef STANDALONE\n{WIDE.replace(';', ' { return 0; }')}#endif",
        'const char *usage = "int main(void) { }";',
    ],
)
def test_a_source_is_not_dropped_for_a_function_that_it_never_defines(text):
    assert "random_poly.c" in compiled(TOY | {"random_poly.c": text})[1].sources


def test_what_only_the_tests_use_is_not_compiled():
    files = TOY | {
        "kem.c": f'#include "poly.h"\nint by_hand(void);\n{KEM}',
        "poly.c": "int poly(void) { return 1; }",
        "hand.c": "int by_hand(void) { return 1; }",
        "ticks.c": 'void ticks(void) { __asm__("rdtsc"); }',
        "test/report.c": '#include "../ticks.h"\nvoid report(void) { ticks(); }',
        "test/speed.c": "".join(f'#include "../{one}.h"\n' for one in ("poly", "hand", "ticks"))
        + MAIN,
        "Makefile": "libtoy.a: kem.c poly.c hand.c\n"
        "test/speed: CFLAGS += -DCOUNT_TICKS\n"
        "test/speed: kem.c poly.c hand.c ticks.c test/report.c test/speed.c\n",
        **dict.fromkeys(("poly.h", "hand.h", "ticks.h"), ""),
    }
    _, recipe = compiled(files)
    assert (recipe.sources, recipe.defines) == (("hand.c", "kem.c", "poly.c"), {})


def test_a_tests_macros_count_where_the_makefile_builds_nothing_else():
    makefile = "test_kem: CFLAGS += -DLEVEL=3\ntest_kem: kem.c\n"
    assert compiled(TOY | {"Makefile": makefile})[1].defines == {"LEVEL": "3"}


def test_assembly_that_is_not_compiled_does_not_keep_the_sanitizers_away(tmp_path):
    folder = written(tmp_path, TOY | {"old/copy.S": "bx lr"})
    assert run(folder, BOARD, "new:toy", effort="standard").labels["sanitizers"] == "clean"


def test_cpp_links_beside_an_unused_header_with_the_name_of_the_farms(tmp_path):
    kem = KEM.replace("entropy.h", "randombytes.h").replace(
        "memcpy(transcript, pk", "(unsigned char *)memcpy(transcript, pk"
    )
    files = {"api.h": API, "kem.cpp": kem, "old/randombytes.h": WIDE}
    result = run(written(tmp_path, files), HOST, "new:toy")
    assert result.verdict == "pass", result.findings


def test_includes_without_end_are_cut_short():
    code = {f"{n}.h": f'#include "{(n + 1) % 50}.h"\n#include "{n}.h"\n' * 500 for n in range(50)}
    assert compiled(TOY | code | {"kem.c": f'#include "0.h"\n{KEM}'}) == compiled(TOY)


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"#define A{n} A{n + 1} A{n + 1}\n" for n in range(60)) + "#if A0\n#endif",
        f"#define C(a) a##a\n#define D(a) C(a)\n#if {'D(' * 60}x{')' * 60}\n#endif",
        "#if 1 << (1 << 40)\n#endif",
        "#define F(\n#if F(1)\n#elif\n#endif\n#endif\n#include <\n#include NONE\n#if 'ab'",
    ],
    ids=["doubling", "pasting", "shifting", "malformed"],
)
def test_directives_that_cannot_be_followed_change_nothing(text, capfd):
    assert compiled(TOY | {"kem.c": f"{KEM}\n{text}\n"}) == compiled(TOY)
    assert capfd.readouterr() == ("", "")


def test_no_header_is_read_from_outside_the_upload(tmp_path):
    outside = written(tmp_path, {"outside.h": "#define OUTSIDE\n"}) / "outside.h"
    guarded = f"#ifdef OUTSIDE\n{MISLEADING[1]}\n#endif\n{KEM}"

    def libraries(header):
        files = {"inside.h": "#define OUTSIDE\n", "kem.c": f'#include "{header}"\n{guarded}'}
        return compiled(TOY | files)[1].libraries

    assert libraries("inside.h") == ("ntl",)
    assert libraries(outside) == libraries(f"../../../../../../../..{outside}") == ()


@pytest.mark.parametrize(
    ("opening", "is_compiled"),
    [
        ("#if defined(__GNUC__) && defined(EXTRA)", False),
        ("#if defined(__x86_64__) && !defined(__arm__)", True),
        ("#if __ARM_ARCH == 7", True),
        ("#if 0 && __has_builtin(trap)", False),
        ("#if 1ULL << (2 + 1) != 8", False),
        ("#ifdef __arm__\n#elif 0\n#elif 1", True),
        ("#if 1\n#elifdef __arm__", False),
        ("#ifdef __arm__\n#define FAST\n#endif\n#ifndef FAST", True),
        ("#define JOIN(a, b) a##b\n#define LEVEL3 0\n#if JOIN(LEVEL, 3)", False),
    ],
)
def test_a_branch_counts_if_some_target_may_take_it(opening, is_compiled):
    files = TOY | {"kem.c": f"{opening}\n{MISLEADING[1]}\n#endif\n{KEM}"}
    assert bool(compiled(files)[1].libraries) == is_compiled


@pytest.mark.parametrize("past", ["depth", "size"])
def test_includes_past_the_preprocessors_budget_are_still_followed(past):
    chain = {f"{n}.h": f'#include "{n + 1}.h"' for n in range(30 if past == "depth" else 0)}
    last = {f"{len(chain)}.h": '#include "part.c"', "part.c": "static int part;"}
    doubling = "".join(f"#define A{n} A{n + 1} A{n + 1}\n" for n in range(60)) + "#if A0\n#endif\n"
    kem = f'{doubling if past == "size" else ""}#include "0.h"\n{KEM}'
    assert compiled(TOY | chain | last | {"kem.c": kem})[1].sources == ("kem.c",)
