from pathlib import Path

import pytest

needs_avx2 = pytest.mark.skipif(
    "avx2" not in Path("/proc/cpuinfo").read_text(), reason="This machine has no AVX2."
)
