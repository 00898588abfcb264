"""A seccomp filter that stops a program at the system calls that no scheme has a use for.

The sandbox would refuse them anyway, but code that ignored the refusal would go on to pass.
"""

import struct
from collections.abc import Sequence

from pqfarm_agents.system.processes import FROM_OUTSIDE

_CONNECTION = "tried to open a network connection, which the sandbox forbids"
_PROCESS = "tried to start a process or thread, past the limit of one process"
_FORBIDDEN = {
    29: "tried to make shared memory, which would outlive its calls",  # shmget
    41: _CONNECTION,  # socket
    42: _CONNECTION,  # connect
    56: _PROCESS,  # clone
    57: _PROCESS,  # fork
    58: _PROCESS,  # vfork
    435: _PROCESS,  # clone3
}
# These would pass for a kill from outside, which is the farm's fault and is tried again.
_AS_IF_KILLED = "tried to end the program as if it had been killed"
_STATUSES = sorted(128 + number for number in FROM_OUTSIDE)
_FORBIDDEN_ARGUMENTS: dict[int, tuple[int, Sequence[int]]] = {
    60: (0, _STATUSES),  # exit
    62: (1, sorted(FROM_OUTSIDE)),  # kill
    200: (1, sorted(FROM_OUTSIDE)),  # tkill
    231: (0, _STATUSES),  # exit_group
    234: (2, sorted(FROM_OUTSIDE)),  # tgkill
}

# From linux/bpf_common.h, linux/seccomp.h and linux/audit.h.
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16
_ALLOW, _TRAP = 0x7FFF_0000, 0x0003_0000
_X86_64, _FIRST_X32_CALL = 0xC000_003E, 0x4000_0000


def filter_program() -> bytes:
    def instruction(code: int, operand: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
        return struct.pack("=HBBI", code, skip_if_so, skip_if_not, operand)

    trap = instruction(_RETURN, _TRAP)
    program = [
        instruction(_LOAD, _ARCHITECTURE_OFFSET),
        instruction(_IF_EQUAL, _X86_64, skip_if_so=1),
        trap,
        instruction(_LOAD, _NUMBER_OFFSET),
    ]
    tests = [(_IF_AT_LEAST, _FIRST_X32_CALL), *((_IF_EQUAL, number) for number in _FORBIDDEN)]
    for test, number in tests:
        program += [instruction(test, number, skip_if_not=1), trap]
    allow = instruction(_RETURN, _ALLOW)
    for number, (place, values) in _FORBIDDEN_ARGUMENTS.items():
        checks = [instruction(_LOAD, _ARGUMENTS_OFFSET + 8 * place)]
        for value in values:
            checks += [instruction(_IF_EQUAL, value, skip_if_not=1), trap]
        program += [instruction(_IF_EQUAL, number, skip_if_not=len(checks) + 1), *checks, allow]
    return b"".join([*program, allow])


def describe_attempt(number: int | None) -> str:
    """The number is lost where the C library blocks signals, as it does to start a thread."""
    if number in _FORBIDDEN_ARGUMENTS:
        return _AS_IF_KILLED
    return _FORBIDDEN.get(
        number or 0,
        "made a system call that the sandbox forbids: it may open no network connection, "
        "and its limit is one process with one thread",
    )
