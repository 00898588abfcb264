"""Treats provisioned queries as Grafana's PostgreSQL plugin does, going by its source."""

import json
import re
from datetime import UTC, datetime, timedelta

import yaml

from pqfarm.catalogue import paths

_INTERVAL, _INTERVAL_SECONDS = "5m", 300


def dashboards():
    return [json.loads(path.read_text()) for path in sorted(paths.DASHBOARDS.glob("boards/*.json"))]


def alert_queries():
    (group,) = yaml.safe_load((paths.DASHBOARDS / "provisioning/alerting/pqfarm.yaml").read_text())[
        "groups"
    ]
    return {rule["uid"]: rule["data"][0]["model"] for rule in group["rules"]}


def expand(query, variables):
    """For the last two days. `variables` holds the chosen values, by name."""
    now = datetime.now(UTC)
    start, end = (f"'{moment:%Y-%m-%dT%H:%M:%S.%fZ}'" for moment in (now - timedelta(days=2), now))

    def values(match):
        quoted = (one.replace("'", "''").replace('"', '\\"') for one in variables[match[1]])
        return ",".join(f"'{one}'" for one in quoted)

    def macro(match):
        arguments = [argument.strip() for argument in match[2].split(",")]
        column = arguments[0]
        bucket = f"floor(extract(epoch from {column})/{_INTERVAL_SECONDS})*{_INTERVAL_SECONDS}"
        assert arguments[1:] == ([_INTERVAL] if match[1] == "timeGroupAlias" else [])
        return {
            "timeFilter": f"{column} BETWEEN {start} AND {end}",
            "timeFrom": start,
            "timeTo": end,
            "timeGroupAlias": f'{bucket} AS "time"',
        }[match[1]]

    query = re.sub(r"\$\{(\w+):sqlstring\}", values, query).replace("$__interval", _INTERVAL)
    query = re.sub(r"\$__(\w+)\(([^)]*)\)", macro, query)
    assert "$" not in query, query
    return query


def run(connection, target, variables):
    """Returns rows as dictionaries, once they have the shape that the target's format needs."""
    cursor = connection.execute(expand(target["rawSql"], variables))
    types = {column.name: column.type_display for column in cursor.description}
    assert len(types) == len(cursor.description), "two columns have one name"
    rows = [dict(zip(types, row, strict=True)) for row in cursor]
    if target["format"] == "time_series":
        assert list(types) in (["time", "metric", "value"], ["time", "value"])
        assert types["time"] in ("timestamptz", "numeric")
        assert types.get("metric", "text") == "text"
        assert types["value"] in ("int8", "float8", "numeric")
        times = [row["time"] for row in rows]
        assert times == sorted(times)
    return rows


def open_dashboard(connection, dashboard):
    """Every panel's and annotation's rows by title, with each variable at its default."""
    variables = {}
    for variable in dashboard["templating"].get("list", []):
        found = run(connection, {"rawSql": variable["query"], "format": "table"}, variables)
        options = [value for row in found for value in row.values()]
        assert len(options) == len(found)
        assert all(isinstance(option, str) for option in options)
        variables[variable["name"]] = options if variable.get("includeAll") else options[:1] or [""]
    targets = {panel["title"]: panel["targets"][0] for panel in dashboard["panels"]}
    targets |= {one["name"]: one["target"] for one in dashboard["annotations"].get("list", [])}
    return {title: run(connection, target, variables) for title, target in targets.items()}
