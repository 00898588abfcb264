from grafana_foundation_sdk.builders.dashboard import Dashboard

from .parts import PLAIN, among, board, count, over_time, rows, variable

LAST_NIGHT = "night = (SELECT max(night) FROM night_runs WHERE ended_at IS NOT NULL)"
_SHOWN = f"FROM night_results WHERE {LAST_NIGHT} AND {among('scheme')}"


def consistency() -> Dashboard:
    schemes = "SELECT DISTINCT scheme FROM night_results ORDER BY 1"
    built = board("consistency", "KAT consistency", "30d")
    built.with_variable(variable("scheme", schemes, many=True))
    for title, status, colours in (
        ("Agree", "agrees", (PLAIN, "green")),
        ("Differ", "differs", ("green", "red")),
        ("Not run", "not-run", (PLAIN, "orange")),
    ):
        query = f"SELECT count(*) {_SHOWN} AND status = '{status}'"
        built.with_panel(count(title, query, *colours))
    by_night = f"""
        SELECT started_at AS time, shown AS metric, count(*) FILTER (WHERE status = shown) AS value
          FROM night_results, unnest(ARRAY['agrees', 'differs', 'not-run']) AS shown
         WHERE ended_at IS NOT NULL AND {among("scheme")} AND $__timeFilter(started_at)
         GROUP BY 1, 2 ORDER BY 1
    """
    last = f"""
        SELECT scheme, implementation, target, status, was AS "the night before", in_minority,
               seed, detail
        {_SHOWN} ORDER BY status <> 'differs', status = 'agrees', scheme, implementation, target
    """
    built.with_panel(over_time("Runs, by night", "short", by_night).span(24))
    return built.with_panel(rows("Last night", last).height(16))
