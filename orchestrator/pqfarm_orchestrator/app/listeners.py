"""Who hears of a change to the record."""

from pqfarm_orchestrator.gate.recording import record_steps
from pqfarm_orchestrator.gate.steps import withhold_private_steps
from pqfarm_orchestrator.leaderboard.recording import (
    disqualify_stored_answers,
    enter_result,
    forget_empty_entries,
)
from pqfarm_orchestrator.records.listeners import Listeners

LISTENERS = Listeners(
    result_recorded=(disqualify_stored_answers, enter_result, record_steps),
    before_deletion=(withhold_private_steps,),
    after_deletion=(forget_empty_entries,),
)
