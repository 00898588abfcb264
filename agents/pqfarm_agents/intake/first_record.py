"""Tells which of several schemes of the same sizes an implementation is of, by running it."""

from contextlib import ExitStack, suppress

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.model import kat_records
from pqfarm.model.errors import FarmError
from pqfarm.model.loaded import LoadedImplementation
from pqfarm_agents.session.cases import record_cases
from pqfarm_agents.session.oracle import Oracle, Oracles, as_record
from pqfarm_agents.system.sandbox import Sandbox


def settled(loaded: LoadedImplementation, sandbox: Sandbox) -> LoadedImplementation:
    """As it was, if it does not run here or its record 0 is none of theirs."""
    schemes = [find_scheme(name).scheme for name in loaded.candidates]
    if loaded.identified or not loaded.built_with or not schemes:
        return loaded
    with suppress(FarmError), ExitStack() as owner:
        neutral = schemes[0].model_copy(update={"defines": {}, "flaws": ()})
        running = Oracle(Oracles(neutral, loaded.tree, sandbox, owner), loaded.tree, None)
        for scheme in schemes:
            request, case = next(record_cases(scheme))
            digest = kat_records.digest([as_record(request, running.answers(case))])
            if any(known.first == digest for known in scheme.known_answers):
                return loaded.model_copy(update={"identified": scheme, "candidates": ()})
    return loaded
