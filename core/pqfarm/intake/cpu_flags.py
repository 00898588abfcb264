"""The compiler flags that the farm takes over from a build, and the CPU features that they need."""

import re
from collections.abc import Iterable

MEANINGFUL_FLAGS = ("-fwrapv", "-fno-strict-aliasing", "-fcommon", "-fsigned-char")
"""They change what the code means. How it is optimised is the farm's choice."""
CPU_FLAGS = {"-msse4.1": "sse4_1", "-msse4.2": "sse4_2", "-mbmi": "bmi1", "-mpclmul": "pclmulqdq"}
CPU_FLAGS |= {f"-m{name}": name for name in ("ssse3", "aes", "avx", "avx2", "bmi2", "popcnt")}
CPU_FLAGS |= {f"-mavx512{part}": f"avx512{part}" for part in ("f", "bw", "dq", "vl")}
CPU_FLAGS |= {f"-m{name}": name for name in ("gfni", "vaes", "vpclmulqdq", "fma", "adx", "movbe")}
CPU_FLAGS |= {"-msha": "sha_ni", "-mavx512vbmi": "avx512vbmi", "-mavx512vbmi2": "avx512_vbmi2"}
CPU_FLAGS |= {"-mavx512vpopcntdq": "avx512_vpopcntdq", "-mavx512ifma": "avx512ifma"}
HASWELL = ("-mavx2", "-mbmi", "-mbmi2", "-mpopcnt", "-maes", "-mpclmul")
"""Stands in for -march=native, so that every host builds the same program."""

_LIKE_HASWELL = re.compile(r"-march=(native|haswell|broadwell|skylake|core-avx2|x86-64-v3|znver\d)")
_KEPT = re.compile(r"-U\w+|-flax-vector-conversions|-funsigned-char|-std=\w+(\+\+\w+|2[x3])")


def kept_flags(flags: Iterable[str], is_x86: bool) -> tuple[str, ...]:
    kept: list[str] = []
    for flag in flags:
        if is_x86 and _LIKE_HASWELL.fullmatch(flag):
            kept += HASWELL
        elif flag in MEANINGFUL_FLAGS or _KEPT.fullmatch(flag) or (is_x86 and flag in CPU_FLAGS):
            kept.append(flag)
    return tuple(dict.fromkeys(kept))
