"""Each rule counts something that should be zero."""

from .consistency import LAST_NIGHT
from .parts import DATASOURCE_UID, Sql


def _rule(uid: str, title: str, counted: str, pending: str = "0s") -> dict[str, object]:
    """`counted` is the query from FROM on."""
    query = Sql(f"SELECT now() AS time, count(*) AS value {counted}", "time_series")
    above_zero = [{"evaluator": {"type": "gt", "params": [0]}}]
    expressions: list[dict[str, object]] = [
        {"refId": "B", "type": "reduce", "expression": "A", "reducer": "last"},
        {"refId": "C", "type": "threshold", "expression": "B", "conditions": above_zero},
    ]
    return {
        "uid": f"pqfarm-{uid}",
        "title": title,
        "condition": "C",
        "for": pending,
        "noDataState": "NoData",
        "execErrState": "Error",
        "data": [
            {
                "refId": "A",
                "datasourceUid": DATASOURCE_UID,
                "relativeTimeRange": {"from": 600, "to": 0},
                "model": query.to_json(),
            },
            *(
                {"refId": model["refId"], "datasourceUid": "__expr__", "model": model}
                for model in expressions
            ),
        ],
    }


_A_DAY_AGO = "now() - interval '25 hours'"

RULES = [
    _rule(
        "night-missing",
        "No nightly run has started for 25 hours",
        f"WHERE EXISTS (SELECT FROM publications WHERE published_at < {_A_DAY_AGO}) "
        f"AND NOT EXISTS (SELECT FROM night_runs WHERE started_at > {_A_DAY_AGO})",
    ),
    _rule(
        "answers-differ",
        "An implementation differed last night",
        f"FROM night_results WHERE {LAST_NIGHT} AND status = 'differs'",
    ),
    _rule(
        "regression",
        "A regression of the last day has not been accepted",
        "FROM commit_steps WHERE direction = 'regression' AND NOT accepted "
        f"AND committed_at > {_A_DAY_AGO}",
    ),
    _rule(
        "board-down",
        "A board is quarantined or offline",
        "FROM board_states WHERE NOT drained AND (health = 'quarantined' OR NOT online)",
        pending="5m",
    ),
    _rule(
        "long-wait",
        "Someone's job has waited for an hour",
        "FROM job_waits WHERE left_queue_at IS NULL AND NOT gives_way "
        "AND queued_at < now() - interval '1 hour'",
    ),
]
