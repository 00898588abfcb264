"""Answers the relay from a Python module. It runs in the sandbox, on the standard library alone."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from time import perf_counter_ns
from typing import Any

_EMPTY = "-"


class _Relay:
    def __init__(self) -> None:
        # Whatever the module prints goes to standard error instead.
        self._replies = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        self.waited_ns = 0

    def say(self, *words: object) -> None:
        print(*words, file=self._replies, flush=True)

    def random_bytes(self, count: int) -> bytes:
        start = perf_counter_ns()
        self.say("random", count)
        drawn = _from_hex(sys.stdin.readline().strip())
        self.waited_ns += perf_counter_ns() - start
        return drawn


def serve(module_name: str) -> None:
    line = _Relay()
    sys.path[:0] = [".", "../packages"]
    module = import_module(module_name)
    line.say("ready")
    while request := sys.stdin.readline():
        operation, *fields = request.split()
        function, arguments = getattr(module, operation), list[object](map(_from_hex, fields))
        if operation in ("keypair", "encaps", "sign"):
            arguments.append(line.random_bytes)
        line.waited_ns, start = 0, perf_counter_ns()
        answer = function(*arguments)
        spent_ns = perf_counter_ns() - start - line.waited_ns
        if answer is None:
            line.say("refused", spent_ns)
        else:
            line.say("ok", spent_ns, *_as_fields(operation, answer))


def _as_fields(operation: str, answer: object) -> list[str]:
    count, wanted = (2, "two bytes objects") if operation in ("keypair", "encaps") else (1, "bytes")
    values: Sequence[Any] = answer if isinstance(answer, (tuple, list)) else [answer]
    if len(values) != count or not all(isinstance(one, (bytes, bytearray)) for one in values):
        sys.exit(f"{operation} must return {wanted}, or None to refuse; not {answer!r:.80}.")
    return [value.hex() or _EMPTY for value in values]


def _from_hex(field: str) -> bytes:
    return b"" if field == _EMPTY else bytes.fromhex(field)


if __name__ == "__main__":
    serve(sys.argv[1])
