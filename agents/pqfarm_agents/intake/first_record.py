"""Tells which of several schemes of the same sizes an implementation is of, by running it."""

from contextlib import ExitStack, suppress

from pqfarm.catalogue.schemes import find_scheme
from pqfarm.intake.scheme_choice import fits, schemes_named
from pqfarm.model import kat_records
from pqfarm.model.errors import FarmError
from pqfarm.model.loaded import LoadedImplementation
from pqfarm.model.recipes import Recipe
from pqfarm.model.schemes import Scheme
from pqfarm_agents.session.cases import record_cases
from pqfarm_agents.session.oracle import Oracle, Oracles, as_record
from pqfarm_agents.system.sandbox import Sandbox


def open_choices(loaded: LoadedImplementation) -> list[Scheme]:
    """The known schemes that it may be of, and whose published answers could settle that."""
    if not loaded.built_with or (loaded.identified and loaded.scheme.is_known):
        return []
    if not loaded.identified:
        return [find_scheme(name).scheme for name in loaded.candidates]
    namesakes = () if Recipe.of(loaded.tree).expected else schemes_named(loaded.scheme.id)
    return [one for one in namesakes if one.known_answers and fits(one, loaded.sizes)]


def settled(loaded: LoadedImplementation, sandbox: Sandbox) -> LoadedImplementation:
    """As it was, if it does not run here or its record 0 is none of theirs."""
    if not (schemes := open_choices(loaded)):
        return loaded
    with suppress(FarmError), ExitStack() as owner:
        neutral = schemes[0].model_copy(update={"defines": {}, "flaws": ()})
        running = Oracle(Oracles(neutral, loaded.tree, sandbox, owner), loaded.tree, None)
        for scheme in schemes:
            request, case = next(record_cases(scheme))
            digest = kat_records.digest([as_record(request, running.answers(case))])
            if any(known.first == digest for known in scheme.known_answers):
                warnings = tuple(one for one in loaded.warnings if scheme.id not in one)
                found = {"identified": scheme, "candidates": (), "warnings": warnings}
                return loaded.model_copy(update=found)
    return loaded
