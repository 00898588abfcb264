"""A process killed from outside is the farm's fault. A limit, or a boast of a kill, is not."""

import os
import signal
import subprocess
import threading
import uuid
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

from pqfarm.catalogue.targets import find_target
from pqfarm.model.errors import FarmError
from pqfarm.model.jobs import Compiler
from pqfarm_agents.build.languages.downloads import run_client
from pqfarm_agents.build.tools import toolchain
from pqfarm_agents.session.inspection import inspect
from pqfarm_agents.system.outcomes import Failed
from pqfarm_agents.system.sandbox import Limits, Sandbox
from tests.integration.hosts.templates import Template, run
from tests.integration.lab.test_full_disk import with_small_disk
from tests.support.packing import LAYOUTS
from tests.support.runs import BOARD, HOST, PQFARM, Ran
from tests.support.shared_data import CHECKOUT

FIRST_STATEMENT = "    randombytes(sk, crypto_kem_SECRETKEYBYTES);\n"
LARGE = "char table[1 << 25] = {1};"
# Some seconds of work for the preprocessor, in little memory.
SLOW = "\n".join(
    [
        "#define A0 1",
        *(f"#define A{n + 1} (A{n} + A{n})" for n in range(27)),
        "#if A27\n#endif",
    ]
)


@pytest.fixture
def toy(tmp_path):
    """Takes a first line and a first statement. No earlier build can stand in for it."""

    def changed(top="", statement=""):
        for file in (LAYOUTS / "supercop/crypto_kem/toykem/ref").iterdir():
            text = file.read_text().replace(FIRST_STATEMENT, statement + FIRST_STATEMENT)
            lead = f"// {uuid.uuid4()}\n{top}\n" if file.name == "kem.c" else ""
            (tmp_path / file.name).write_text(lead + text)
        return tmp_path

    return changed


@contextmanager
def killing(name, argument="", number=signal.SIGKILL):
    """Sends the signal to every process of that name that this test starts."""
    done, victims = threading.Event(), []

    def watch():
        while not done.wait(0.002):
            for process in descendants(os.getpid()):
                with suppress(psutil.Error):
                    if process.name().startswith(name) and argument in " ".join(process.cmdline()):
                        process.send_signal(number)
                        victims.append(process.pid)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    assert victims, f"no {name} ran"


def descendants(pid):
    with suppress(psutil.Error):
        return psutil.Process(pid).children(recursive=True)
    return []


def only_message(result, verdict, kind):
    assert (result.verdict, [one.kind for one in result.findings]) == (verdict, [kind])
    return result.findings[0].message


@pytest.mark.parametrize(
    ("name", "number", "how"),
    [
        ("cc1", signal.SIGKILL, {"target": BOARD}),
        ("cc1", signal.SIGTERM, {}),
        ("gcc", signal.SIGKILL, {}),
        ("clang", signal.SIGKILL, {"compiler": Compiler.CLANG}),
    ],
)
def test_a_killed_compiler_is_an_error(toy, name, number, how):
    with killing(name, "./kem.c", number):
        result = run(toy(SLOW), scheme="new:toy", **how)
    assert f"killed from outside ({number.name})" in only_message(result, "error", "farm-error")


@pytest.fixture
def tools():
    with Sandbox().workspace() as workspace:
        # Whatever opens this waits there until it is killed.
        os.mkfifo(workspace.root / "endless")
        yield toolchain.Tools(find_target(HOST).toolchain, workspace), workspace


def test_a_killed_assembler_is_the_farms_fault(tools):
    tools, workspace = tools
    workspace.put("a.c", b'__asm__(".include \\"endless\\"");')
    with killing("as", "a.o"), pytest.raises(FarmError, match="killed from outside"):
        tools.compile("a.c", "a.o", [])


def test_a_killed_linker_is_the_farms_fault(tools):
    with killing("ld"), pytest.raises(FarmError, match="killed from outside"):
        tools[0].link(["endless"], "a.elf")


def test_a_killed_link_time_optimiser_is_the_farms_fault(tools):
    tools, workspace = tools
    functions = (f"int f{n}(int *p) {{ return p[{n}] * p[*p]; }}" for n in range(500))
    workspace.put("a.c", "\n".join(functions).encode())
    tools.compile("a.c", "a.o", ["-O2", "-flto"])
    with killing("lto1"), pytest.raises(FarmError, match="killed from outside"):
        tools.optimise_together(["a.o"], "whole.o", ["-O2", "-flto"], "gcc")


def test_a_killed_rustc_is_an_error_and_is_not_remembered(tmp_path):
    crate = Template("rust", tmp_path).append("src/lib.rs", f"// {uuid.uuid4()}")
    with killing("rustc", "src/lib.rs"):
        result = crate.run()
    assert "killed from outside" in only_message(result, "error", "farm-error")
    assert crate.run().verdict == "pass"


def test_a_killed_download_says_so(tmp_path):
    with killing("sleep"), pytest.raises(FarmError, match="killed from outside"):
        run_client(["sleep", "60"], tmp_path)


def test_a_killed_valgrind_is_not_taken_for_code_that_it_cannot_run():
    command = ["valgrind", "--quiet", "--vgdb=no", "sleep", "3"]
    with killing("memcheck"), pytest.raises(FarmError, match="killed from outside"):
        inspect(b"", command, uuid.uuid4().bytes, Sandbox())


@pytest.mark.parametrize(
    ("name", "number", "target"),
    [
        ("program", signal.SIGKILL, HOST),
        ("program", signal.SIGTERM, HOST),
        ("pqfarm-sim", signal.SIGKILL, BOARD),
    ],
)
def test_a_killed_program_or_simulator_is_an_error(toy, name, number, target):
    folder = toy(statement='for (;;) __asm__ volatile("");')
    with killing(name, number=number):
        result = run(folder, target, "new:toy")
    only_message(result, "error", "farm-error")


@pytest.mark.parametrize(
    "top",
    [
        "#error gcc: fatal error: Killed signal terminated program cc1",
        r'__asm__(".print \"gcc: fatal error: Killed signal terminated program cc1\"\n.err");',
        '#line 1 "bwrap"\nvoid f(void) { return nothing; }',
        "#error No space left on device",
        "#error cc1: out of memory allocating 16 bytes",
    ],
)
def test_the_compilers_words_in_the_sources_are_a_compile_error(toy, top):
    only_message(run(toy(top), scheme="new:toy"), "fail", "compile-error")


@pytest.mark.parametrize(
    "statement",
    ["raise(SIGKILL);", "_exit(137);", "_exit(256 + 137);", 'write(2, "bwrap: no", 9); _exit(1);'],
)
def test_a_program_cannot_feign_its_own_killing(toy, statement):
    result = run(toy("#include <signal.h>\n#include <unistd.h>", statement), scheme="new:toy")
    assert result.verdict == "fail", result.findings


@pytest.mark.parametrize(
    ("driver", "limit", "source", "named"),
    [
        ("gcc", {"cpu_seconds": 1}, SLOW, "1 s of CPU time"),
        ("gcc", {"file_bytes": 2**20}, LARGE, "1 MiB for the size of one file"),
        ("clang", {"file_bytes": 2**20}, LARGE, "1 MiB for the size of one file"),
        ("gcc", {"memory_bytes": 200 * 2**20}, '#include "/dev/zero"', "200 MiB of memory"),
    ],
    ids=["time", "file size", "file size in clang", "memory"],
)
def test_a_limit_that_ends_a_tool_is_named(tools, monkeypatch, driver, limit, source, named):
    tools, workspace = tools
    monkeypatch.setattr(toolchain, "Limits", partial(Limits, **limit))
    workspace.put("a.c", source.encode())
    with pytest.raises(Failed, match=f"limit of {named}"):
        tools.compile("a.c", "a.o", [], driver)


def test_a_disk_that_has_room_again_once_the_tool_gives_up_is_an_error(toy):
    folder = toy(LARGE)
    small_tmp = [*with_small_disk("/tmp", 24 * 2**20), "--die-with-parent"]
    small_tmp += ["--bind", CHECKOUT, CHECKOUT, "--bind", folder, folder]
    command = [PQFARM, "run", folder]
    done = subprocess.run(
        [*small_tmp, *command, "--scheme=new:toy", f"--target={HOST}", "--quick", "--json"],
        env=os.environ | {"TMPDIR": "/tmp"},
        capture_output=True,
        text=True,
    )
    ran = Ran(done.returncode, done.stdout, done.stderr)
    assert "is full" in ran.finding("farm-error")["message"]
