"""Each language's template passes, and a mistake in it fails as one in C does."""

import shutil

import pytest

from pqfarm.model.errors import BadInput
from pqfarm.model.results import Effort
from pqfarm.reports.table import Row
from pqfarm_agents.build.c.system_libraries import ALLOWED_LIBRARIES
from pqfarm_agents.build.languages import rust
from tests.integration.hosts.templates import EXAMPLES, only_finding, run
from tests.support.runs import BOARD, Copy, pqfarm

DECAPS = "    shared_secret = multiply(secret_key, ciphertext)\n"


@pytest.mark.parametrize("language", ["python", "executable"])
def test_an_interpreted_template_passes_with_its_start_up_apart(language):
    result = run(EXAMPLES / language)
    assert (result.verdict, result.verified, result.findings) == ("pass", True, ())
    assert result.kat.sha256_all == run(f"{result.scheme}/ref").kat.sha256_all
    assert result.host.steps["start-up"] > 0
    assert result.host.peak_memory_bytes > 4 * 2**20
    assert "stack" not in result.stages
    assert Row.of(result).ram_bytes is None
    assert {(one.stack_bytes, one.heap_bytes) for one in result.operations.values()} == {
        (None,) * 2
    }


def test_the_rust_template_passes_and_is_measured_as_c_is():
    result = run(EXAMPLES / "rust", effort=Effort.STANDARD)
    assert (result.verdict, result.verified, result.kat.records) == ("pass", True, 100)
    assert result.build.compiler.startswith("rustc")
    assert "--features=refuse-zero" in result.build.flags
    assert result.size.text > 0
    assert all(one.stack_bytes and one.ratio_to_reference for one in result.operations.values())


def test_a_wrong_answer_fails_alike_in_c_rust_and_python(template, tmp_path):
    in_c = Copy(tmp_path / "c", "x25519")
    in_c.replace("x25519.c", "= {9};", "= {16};")
    results = [
        run(in_c.folder, scheme="x25519"),
        template("rust").replace("src/lib.rs", "base[0] = 9", "base[0] = 16").run(),
        template("python").replace("adapter.py", "(9)", "(16)").run(),
    ]
    c, rust, python = (only_finding(result, "fail") for result in results)
    assert (c.kind, c.stage) == ("wrong-answer", "kat")
    assert "In record 0, field pk" in c.message
    assert c == rust == python


def test_an_executable_that_accepts_any_signature_fails(template):
    result = template("executable").replace(
        "adapter.js", "[message] : null", "[message] : [message]"
    )
    assert {one.kind for one in result.run().findings} == {"accepts-bad-input"}


def test_a_panic_fails_and_a_compile_error_has_its_line(template):
    crate = template("rust").replace(
        "src/lib.rs", "base[0] = 9;", "base[secret_key[0] as usize + 32] = 9;"
    )
    assert only_finding(crate.run(), "fail").kind == "fault"
    crate.replace("src/lib.rs", "mod curve;", "mod curves;")
    finding = only_finding(crate.run(), "fail")
    assert (finding.kind, finding.file, finding.line) == ("compile-error", "src/lib.rs", 3)


@pytest.mark.parametrize(
    ("line", "kind", "said"),
    [
        ("1 / 0", "fault", "ZeroDivisionError"),
        ("return b'short'", "fault", "shared secret has 5 bytes, and should have 32"),
        ("return 'text'", "fault", "decaps must return bytes"),
        ("__import__('time').sleep(600)", "deadline", "waiting for something"),
        ("open('note.txt', 'w')", "fault", "Read-only file system"),
        ("import pydantic", "fault", "No module named 'pydantic'"),
        ("if:", "compile-error", "SyntaxError"),
    ],
)
def test_python_that_goes_wrong_fails_with_the_cause(template, line, kind, said):
    module = template("python").append("adapter.py", "honest = decaps")
    module.replace("adapter.py", "= decaps(ephemeral", "= honest(ephemeral")
    module.append("adapter.py", f"def decaps(secret_key, ciphertext):\n    {line}")
    finding = only_finding(module.run(), "fail")
    assert finding.kind == kind
    assert said in finding.message


def test_python_may_print_sees_no_network_and_is_not_timed_as_it_starts(template):
    module = template("python").replace("adapter.py", DECAPS, f"{DECAPS}    print('ok 1 2')\n")
    module.append("adapter.py", "import socket, time\ntime.sleep(0.3)")
    module.append("adapter.py", "assert [name for _, name in socket.if_nameindex()] == ['lo']")
    result = module.run()
    assert result.verdict == "pass", result.findings
    assert result.host.steps["start-up"] >= 0.3e9


def test_the_time_is_the_adapters_own_in_ticks_of_the_clock(template):
    result = (
        template("executable").replace("adapter.js", "process.hrtime.bigint() - start", "2e6").run()
    )
    for figures in result.operations.values():
        assert figures.cycles.median == pytest.approx(0.002 * result.platform.clock_hz, abs=1)


def test_a_file_of_its_own_may_be_the_executable_and_is_told_what_it_got_wrong(template):
    program = template("executable").replace("pqfarm.toml", '"node", "adapter.js"', '"hello"')
    shutil.copy("/usr/bin/uname", program.folder / "hello")
    assert "first line must be ready, not Linux" in only_finding(program.run(), "fail").message


def test_a_missing_toolchain_is_a_skip_that_says_what_to_install(template, monkeypatch, tmp_path):
    program = template("executable").replace("pqfarm.toml", '"node"', '"guile-9"')
    assert "apt install guile-9" in only_finding(program.run(), "skip").message
    monkeypatch.setattr(rust.shutil, "which", lambda *_, **__: None)
    rust.find_rust.cache_clear()
    finding = only_finding(run(EXAMPLES / "rust"), "skip")
    assert (finding.kind, "rustup" in finding.message) == ("missing-toolchain", True)


@pytest.mark.parametrize("language", ["python", "rust", "executable", "cpp"])
def test_a_board_skips_all_but_c(language):
    assert only_finding(run(EXAMPLES / language, BOARD), "skip").kind == "other-architecture"


def test_cpp_links_only_the_libraries_that_the_admin_allows(monkeypatch, template):
    monkeypatch.delenv(ALLOWED_LIBRARIES, raising=False)
    assert f"{ALLOWED_LIBRARIES}=ntl" in only_finding(run(EXAMPLES / "cpp"), "skip").message
    monkeypatch.setenv(ALLOWED_LIBRARIES, "absent, NTL")
    result = run(EXAMPLES / "cpp")
    assert (result.verdict, result.verified) == ("pass", True), result.findings
    other = template("cpp").replace("pqfarm.toml", '"ntl"', '"absent"')
    assert "apt install libabsent-dev" in only_finding(other.run(), "skip").message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('scheme = "x25519"', "", "needs a `scheme`"),
        ('"python"', '"executable"', "`command` and"),
        ('"python"', '"cobol"', "language"),
    ],
)
def test_a_project_file_that_lacks_something_says_what(template, old, new, said):
    with pytest.raises(BadInput, match=said):
        template("python").replace("pqfarm.toml", old, new).run()


def test_a_new_scheme_states_its_sizes_and_is_unverified(template):
    module = template("python").replace("pqfarm.toml", '"x25519"', '"new:mine"\nkind = "kem"')
    assert "must give sizes" in only_finding(module.run(), "fail").message
    sizes = "public_key = 32, secret_key = 32, ciphertext = 32, shared_secret = 32"
    result = module.append("pqfarm.toml", f"sizes = {{ {sizes} }}").run()
    assert (result.verdict, result.verified) == ("pass", False)


@pytest.mark.slow
def test_the_gate_sees_python_that_does_its_work_five_times(template):
    module = template("python").replace("adapter.py", DECAPS, 5 * DECAPS)
    base = "--base", EXAMPLES / "python"
    ran = pqfarm("gate", module.folder, *base, "--target", "x86-64", "--json")
    slower = {one["operation"] for one in ran.document["changes"] if one["regression"]}
    assert (ran.status, "decaps" in slower) == (1, True), ran.stderr
