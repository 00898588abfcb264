from grafana_foundation_sdk.builders.dashboard import Dashboard

from .parts import board, count, over_time, rows

_MOMENTS = """generate_series($__timeFrom()::timestamptz, $__timeTo()::timestamptz,
                    ($__timeTo()::timestamptz - $__timeFrom()::timestamptz) / 100) AS moment"""

_QUEUE_DEPTH = f"""
    WITH waits AS MATERIALIZED (
        SELECT * FROM job_waits WHERE coalesce(left_queue_at, 'infinity') > $__timeFrom())
    SELECT moment AS time, target AS metric,
           count(*) FILTER (WHERE queued_at <= moment
                              AND coalesce(left_queue_at, 'infinity') > moment) AS value
      FROM waits, {_MOMENTS}
     GROUP BY 1, 2 ORDER BY 1
"""
_WAITING_TIME = """
    SELECT $__timeGroupAlias(left_queue_at, $__interval), target AS metric,
           percentile_cont(0.5) WITHIN GROUP (
               ORDER BY extract(epoch FROM left_queue_at - queued_at)) AS value
      FROM job_waits WHERE $__timeFilter(left_queue_at) AND NOT gives_way
     GROUP BY 1, 2 ORDER BY 1
"""
_BOARD_USE = """
    WITH work AS MATERIALIZED (
        SELECT *, coalesce(ended_at, now()) AS until FROM board_work
         WHERE coalesce(ended_at, now()) > $__timeFrom())
    SELECT hour AS time, format('%s (%s)', board, board_id) AS metric,
           sum(greatest(0, extract(epoch FROM least(until, hour + interval '1 hour')
                                              - greatest(started_at, hour)))) / 3600 AS value
      FROM work, generate_series(date_trunc('hour', $__timeFrom()::timestamptz),
                                 $__timeTo()::timestamptz, interval '1 hour') AS hour
     GROUP BY 1, 2 ORDER BY 1
"""
_ERRORS = """
    SELECT $__timeGroupAlias(ended_at, $__interval), target AS metric,
           count(*) FILTER (WHERE outcome IN ('error', 'expired', 'superseded')) AS value
      FROM board_work WHERE $__timeFilter(ended_at)
     GROUP BY 1, 2 ORDER BY 1
"""
_BOARDS = "SELECT board, target, health, online, drained, seen_at FROM board_states ORDER BY 2, 1"


def health() -> Dashboard:
    fit = "SELECT count(*) FROM board_states WHERE online AND health = 'good' AND NOT drained"
    return (
        board("health", "Farm health", "24h")
        .refresh("1m")
        .with_panel(count("Queued", "SELECT count(*) FROM job_waits WHERE left_queue_at IS NULL"))
        .with_panel(count("Running", "SELECT count(*) FROM board_work WHERE ended_at IS NULL"))
        .with_panel(count("Healthy boards", fit, if_none="red", if_any="green"))
        .with_panel(over_time("Queue depth", "short", _QUEUE_DEPTH))
        .with_panel(over_time("Waiting time", "s", _WAITING_TIME, "The median, of people's jobs."))
        .with_panel(over_time("Board use, by hour", "percentunit", _BOARD_USE))
        .with_panel(over_time("Errors", "short", _ERRORS, "Attempts lost to a fault of the farm."))
        .with_panel(rows("Boards", _BOARDS))
    )
