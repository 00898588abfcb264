"""Finds the implementations in an upload, with its build systems' help."""

import time

from pqfarm.intake.builds import BuildQuestion, Variant
from pqfarm.intake.inspection import Intake, inspect_upload
from pqfarm.intake.upload import Upload
from pqfarm.model.hints import Hints
from pqfarm_agents.intake.first_record import open_choices, settled
from pqfarm_agents.intake.scripts import ScriptLimits
from pqfarm_agents.intake.survey import Log, Survey
from pqfarm_agents.system.sandbox import Sandbox

_USUAL_LIMITS = ScriptLimits()


def inspect_by_asking(
    upload: Upload,
    scheme: str | None,
    hints: Hints,
    sandbox: Sandbox,
    log: Log,
    limits: ScriptLimits = _USUAL_LIMITS,
) -> Intake:
    started = time.monotonic()

    def ask(question: BuildQuestion) -> list[Variant]:
        return Survey(question, sandbox, log, limits, started).variants()

    intake = inspect_upload(upload, scheme, hints, ask)
    if any(map(open_choices, intake.implementations)):
        log("Several schemes have its sizes. Running it, to see whose known answers it gives.")
    found = tuple(settled(one, sandbox) for one in intake.implementations)
    return intake.model_copy(update={"implementations": found})
