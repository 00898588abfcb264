"""Who hears of a change to the record."""

from pqfarm_orchestrator.gate.recording import record_steps
from pqfarm_orchestrator.gate.steps import withhold_private_steps
from pqfarm_orchestrator.leaderboard.recording import (
    disqualify_stored_answers,
    enter_result,
    forget_empty_entries,
)
from pqfarm_orchestrator.nightly.failed_seeds import follow_up_failed_seed
from pqfarm_orchestrator.records.listeners import Listeners
from pqfarm_orchestrator.records.soak_totals import count_soak

LISTENERS = Listeners(
    result_recorded=(
        disqualify_stored_answers,
        enter_result,
        count_soak,
        follow_up_failed_seed,
        record_steps,
    ),
    before_deletion=(withhold_private_steps,),
    after_deletion=(forget_empty_entries,),
)
