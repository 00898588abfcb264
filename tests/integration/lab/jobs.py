"""Runs the toy signature scheme on a board, in this process."""

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model.implementations import Implementation
from pqfarm.model.jobs import JobOptions, JobSpec
from pqfarm.model.sources import SourceTree
from pqfarm_agents.pipeline.base import LogOnly
from pqfarm_agents.pipeline.job import run_job
from pqfarm_agents.system.sandbox import Sandbox

_FIRST_LINE_OF_KEYPAIR = b"    randombytes(sk, SEED_BYTES);\n"


def run_toy(board, planted=None, effort="quick"):
    """`planted` is C that key generation runs first. Returns the result and the log."""
    entry = find_scheme("toy-signature")
    loaded = entry.load("ref")
    reference, sound = loaded.implementation, loaded.tree
    tree = sound
    if planted:
        start = _FIRST_LINE_OF_KEYPAIR
        spoilt = sound.files["sign.c"].replace(start, f"{planted}\n".encode() + start)
        tree = SourceTree(files=sound.files | {"sign.c": spoilt})
    spec = JobSpec(
        scheme=entry.scheme,
        implementation=Implementation(name="ref", source_hash=tree.hash),
        reference=reference,
        target=board.target,
        options=JobOptions(effort=effort),
    )
    log = []
    sources = {one.hash: one for one in (sound, tree)}
    return run_job(spec, sources, board, Sandbox(), LogOnly(log.append)), "".join(log)
