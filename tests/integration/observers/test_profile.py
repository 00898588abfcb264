import json
from xml.etree import ElementTree

import pytest
from pydantic import ValidationError

from pqfarm.model.profiles import Frame, Profile, changed_functions
from pqfarm.model.results import JobResult
from pqfarm.reports.flame_graph import flame_graph
from pqfarm_agents.build.c.symmetric_code import primitive_of
from tests.integration.checks.jobs import run
from tests.support.runs import BOARD, HOST, pqfarm

IN_SIGN = "*smlen = CRYPTO_BYTES + mlen;"
SVG = "{http://www.w3.org/2000/svg}"
ROUTINES = """.syntax unified
.thumb
.global untyped, jumped_to
untyped:
    movs r0, #100
again:
    .rept 10
    add r1, r1
    .endr
    subs r0, #1
    bne again
    b jumped_to
.type jumped_to, %function
jumped_to:
    sub sp, #2000
    add sp, #2000
    bx lr
"""


@pytest.fixture(scope="module")
def profiled(tmp_path_factory):
    svg = tmp_path_factory.mktemp("profile") / "flames.svg"
    ran = pqfarm("profile", "ml-kem-512/ref", "--json", "--svg", svg, "--function", "mlkem_ntt")
    assert ran.status == 0, ran.stderr
    return JobResult(**ran.result), ran.document["lines"], svg


def by_name(profile):
    return {one.function: one for one in profile.functions}


def test_everything_adds_up_to_the_figures_of_a_run_that_nobody_watched(profiled):
    result, lines, _ = profiled
    for operation, figures in result.operations.items():
        profile = figures.profile
        assert profile.cycles == figures.samples[0] == profile.call_tree[0].cycles
        assert sum(one.self_cycles for one in profile.functions) == profile.cycles
        assert sum(one.stack_bytes for one in profile.deepest_stack) == figures.stack_bytes
        in_ntt = sum(line["cycles"] for line in lines[operation])
        assert in_ntt == by_name(profile)["mlkem_ntt"].self_cycles


def test_the_calls_are_those_of_the_standard(profiled):
    """FIPS 203, algorithm 13, at k = 2: 2k transforms, and k squared entries of the matrix."""
    profile = profiled[0].operations["keypair"].profile
    functions = by_name(profile)
    assert functions["mlkem_ntt"].calls == functions["mlkem_sample_matrix_entry"].calls == 4
    assert functions["mlkem_ntt"].file == "poly.c"
    keccak = sum(one.self_cycles for one in profile.functions if "keccak" in one.function)
    others = sum(one.self_cycles for one in profile.functions if one.function.startswith("mlkem"))
    assert keccak < profile.hashing["sha3"] < profile.cycles - others
    assert profile.hashing["sha2"] == profile.hashing["aes"] == 0


def test_the_flame_graphs_are_a_file_in_which_each_box_lies_under_its_caller(profiled):
    graphs = ElementTree.parse(profiled[2]).getroot().findall(f"{SVG}svg")
    assert len(graphs) == 3
    for graph in graphs:
        boxes = [[float(box.get(key).rstrip("%")) for key in ("y", "x", "width")] for box in graph]
        row = min(y for y, _, _ in boxes if y)
        for y, x, width in boxes[1:]:
            callers = (box for box in boxes if box[0] == y - row)
            assert any(at - 0.01 <= x and x + width <= at + span + 0.01 for _, at, span in callers)


def test_assembly_recursion_and_other_primitives(toy):
    base = run(toy, BOARD, "quick").result.operations["sign"].profile
    (toy.folder / "routines.S").write_text(ROUTINES)
    toy.prepend(
        "sign.c",
        '#include "aes.h"\n#include "sha2.h"\nvoid untyped(void);\nstatic volatile int sink;\n'
        "__attribute__((noipa)) static void down(int n) { if (n) down(n - 1); sink = n; }",
    )
    hashing = "aes128ctx c; aes128_ecb_keyexp(&c, sk); sha256(hedge, sk, 9);"
    line = toy.replace("sign.c", IN_SIGN, f"untyped(); down(5); {hashing} {IN_SIGN}")
    head = run(toy, BOARD, "quick").result.operations["sign"].profile
    functions = by_name(head)
    assert "again" not in functions
    assert (head.lines[0].file, head.lines[0].cycles) == ("routines.S", 1000)
    assert functions["down"].calls == 6
    assert functions["down"].total_cycles == functions["down"].self_cycles
    *_, caller, untyped, last = head.deepest_stack
    assert (caller.line, untyped.function) == (line, "untyped")
    assert (last.function, last.line, last.stack_bytes) == ("jumped_to", 15, 2000)
    assert head.hashing["sha2"] == functions["sha256"].total_cycles
    assert head.hashing["aes"] == functions["aes128_ecb_keyexp"].total_cycles
    changes = {one.function: one.difference for one in changed_functions(base, head)}
    assert changes["untyped"] == functions["untyped"].self_cycles
    assert sum(changes.values()) == head.cycles - base.cycles


@pytest.mark.slow
def test_a_scheme_that_runs_once_is_profiled_in_that_run(toy):
    toy.replace("sign.c", IN_SIGN, f"for (volatile int i = 0; i < 30000000; i++) {{}} {IN_SIGN}")
    figures = run(toy, BOARD, "quick", scheme={"deadline_cycles": 10**9}).result.operations["sign"]
    assert (figures.profile.exchange, figures.profile.cycles) == ("record 0", figures.samples[0])
    assert figures.profile.hashing["aes"] == 0


def test_a_quick_run_counts_a_very_long_call_but_does_not_profile_it(toy):
    toy.replace("sign.c", IN_SIGN, f"for (volatile int i = 0; i < 80000000; i++) {{}} {IN_SIGN}")
    figures = run(toy, BOARD, "quick", scheme={"deadline_cycles": 10**10}).result.operations
    assert figures["sign"].samples[0] > 500_000_000
    assert [name for name, one in figures.items() if one.profile] == ["keypair", "verify"]


def test_the_terminal_shows_functions_lines_and_the_stack():
    ran = pqfarm("profile", "toy-signature/ref", "--operation", "sign")
    assert ran.status == 0
    for words in ("Hashing: ", "SHA-3 9", "pqfarm_keccak_permute", "deepest stack", "sign.c:"):
        assert words in ran.stdout
    assert "keypair" not in ran.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--target", HOST), "x86-64 is not a virtual board"),
        (("--operation", "decaps"), "has no decaps"),
        (("--function", "shake25"), "Did you mean shake256"),
    ],
)
def test_a_wrong_call_is_refused_with_the_reason(arguments, words):
    ran = pqfarm("profile", "toy-signature/ref", *arguments)
    assert (ran.status, ran.stdout) == (2, "")
    assert words in ran.stderr


def test_names_stay_text_and_a_broken_tree_is_refused(profiled):
    profile = profiled[0].operations["keypair"].profile
    frame = Frame(function="</text><script>\0", depth=0, cycles=profile.cycles)
    graph = flame_graph(profile.model_copy(update={"call_tree": (frame,)}), '"><b>')
    assert ElementTree.fromstring(graph).find(f".//{SVG}text").text == "</text><script>?"
    document = json.loads(profile.model_dump_json())
    document["call_tree"][1]["depth"] = 5
    with pytest.raises(ValidationError, match="has no caller"):
        Profile(**document)


@pytest.mark.parametrize(
    ("function", "file", "primitive"),
    [
        ("KeccakF1600_StatePermute", None, "sha3"),
        ("pqcrystals_kyber_fips202_ref_shake128", "common/fips202.c", "sha3"),
        ("sha384_inc_init", "hash.c", "sha2"),
        ("br_aes_ct64_ortho", "ct.c", "aes"),
        ("PQCLEAN_FRODOKEM640AES_CLEAN_mul_add_as_plus_e", "matrix_aes.c", None),
        ("PQCLEAN_SPHINCSSHA2128FSIMPLE_CLEAN_thash", "thash_sha2_simple.c", None),
    ],
)
def test_a_primitive_is_told_from_a_scheme_that_is_named_after_it(function, file, primitive):
    assert primitive_of(function, file) == primitive
