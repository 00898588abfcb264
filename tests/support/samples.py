"""Made-up results, for testing what becomes of a result once the pipeline has produced it."""

from pqfarm.catalogue.targets import find_target
from pqfarm.model.epoch import EPOCH
from pqfarm.model.results import BuildRecord, CodeSize, JobResult, OperationFigures, Platform, Stage
from pqfarm.model.statistics import summarise

SAMPLES = (1_000_000, 1_000_400, 1_000_100, 61_600_000_000, 1_000_200)


def passing_result(spec, **changes):
    source = find_target(spec.target).source
    on_host = source == "host"
    figures = OperationFigures(cycles=summarise(SAMPLES), samples=SAMPLES, stack_bytes=10_312)
    fields = {
        "scheme": spec.scheme.id,
        "implementation": spec.implementation.name,
        "source_hash": spec.implementation.source_hash,
        "target": spec.target,
        "source": source,
        "effort": spec.options.effort,
        "verdict": "pass",
        "verified": True,
        "stages": dict.fromkeys(Stage, "pass"),
        "operations": dict.fromkeys(spec.scheme.kind.operations, figures),
        "size": CodeSize(text=5_120, data=0, bss=16),
        "sizes": spec.scheme.sizes,
        "build": BuildRecord(compiler="gcc 12.2", flags=("-O3", "-g"), symmetric_library="0" * 64),
        "platform": Platform(
            target=spec.target,
            source=source,
            cpu="Some x86-64" if on_host else "cortex-m4",
            clock_hz=None if on_host else 24_000_000,
            memory_map=None,
            timing_model="1" if source == "model" else None,
            counter={"host": "rdtsc", "model": "simulator", "silicon": "systick"}[source],
            epoch=EPOCH,
        ),
    }
    return JobResult(**fields | changes)


def failing_result(spec, message, verdict="fail"):
    finding = {"kind": "compile-error", "message": message, "stage": "build"}
    return passing_result(
        spec,
        verdict=verdict,
        verified=False,
        stages=dict.fromkeys(Stage, "skip") | {"build": verdict},
        operations={},
        findings=[finding | {"file": "poly.c", "line": 41}],
    )
