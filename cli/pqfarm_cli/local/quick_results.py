"""Remembers quick passes on a virtual board, which gives the same counts every time."""

from pqfarm.catalogue.targets import Driver, find_target
from pqfarm.model.boards import Board
from pqfarm.model.jobs import JobSpec, Via
from pqfarm.model.results import Effort, JobResult, Verdict
from pqfarm_agents.pipeline.inputs import inputs_hash
from pqfarm_agents.system import cache


def recall(spec: JobSpec, board: Board) -> JobResult | None:
    if _may_be_kept(spec) and (kept := cache.load(_key(inputs_hash(spec, board)))):
        return JobResult.model_validate_json(kept["result"]).model_copy(update={"cached": True})
    return None


def remember(spec: JobSpec, result: JobResult) -> None:
    if _may_be_kept(spec) and result.verdict is Verdict.PASS and result.inputs_hash:
        cache.store(_key(result.inputs_hash), {"result": result.model_dump_json().encode()})


def _may_be_kept(spec: JobSpec) -> bool:
    """Whoever asks for OpenOCD wants to see it work."""
    is_virtual = find_target(spec.target).driver is Driver.SIMULATOR
    is_quick = spec.options.effort is Effort.QUICK and spec.options.via is Via.DIRECT
    return is_virtual and is_quick and spec.baseline is None


def _key(inputs: str) -> str:
    return cache.key_of("quick result", inputs)
