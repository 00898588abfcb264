import subprocess

from tests.support.runs import BOARD, HOST, pqfarm

PROGRAMS = ("test", "kat", "speed", "stack")


def test_it_writes_the_library_and_four_flashable_programs(tmp_path):
    ran = pqfarm("build", "ml-kem-512/ref", "--target", "stm32f4discovery", "--out", tmp_path)
    assert ran.status == 0, ran.stderr
    assert (tmp_path / "libimplementation.a").read_bytes().startswith(b"!<arch>")
    for program in PROGRAMS:
        assert (tmp_path / f"{program}.elf").read_bytes().startswith(b"\x7fELF")
        reset_vector = int.from_bytes((tmp_path / f"{program}.bin").read_bytes()[4:8], "little")
        assert reset_vector >> 20 == 0x080


def test_the_virtual_board_runs_the_physical_boards_image(tmp_path):
    targets = ("stm32f4discovery", BOARD)
    pqfarm("build", "toy-signature", *(f"--target={one}" for one in targets), "--out", tmp_path)
    physical, virtual = (tmp_path / "toy-signature/ref" / one / "speed.bin" for one in targets)
    assert physical.read_bytes() == virtual.read_bytes()


def test_a_host_program_can_be_run_by_hand(tmp_path):
    pqfarm("build", "toy-signature", "--target", HOST, "--out", tmp_path)
    done = subprocess.run([tmp_path / "speed.elf"], input=b"run\n", capture_output=True, timeout=60)
    assert b"verify" in done.stdout


def test_a_compile_error_is_status_1_and_writes_nothing(toy, tmp_path):
    toy.prepend("sign.c", "#error no good")
    ran = pqfarm("build", toy.folder, "--scheme", toy.scheme, "--out", tmp_path / "out")
    assert ran.status == 1
    assert "no good" in ran.stderr
    assert not (tmp_path / "out").exists()
