"""Panels and variables over SQL, for which Grafana's SDK has no query of its own."""

from dataclasses import dataclass
from textwrap import dedent
from typing import Literal, Self, TypeVar

from grafana_foundation_sdk.builders import common, dashboard, stat, table, timeseries
from grafana_foundation_sdk.cog.builder import Builder
from grafana_foundation_sdk.cog.variants import Dataquery
from grafana_foundation_sdk.models.common import (
    DataSourceRef,
    LegendDisplayMode,
    LegendPlacement,
    LineInterpolation,
    VisibilityMode,
)
from grafana_foundation_sdk.models.dashboard import (
    Threshold,
    ThresholdsMode,
    VariableOption,
    VariableRefresh,
)

PLUGIN = "grafana-postgresql-datasource"
DATASOURCE_UID = "pqfarm"
DATASOURCE = DataSourceRef(type_val=PLUGIN, uid=DATASOURCE_UID)
PLAIN = "text"
"""The colour of a number that is neither good nor bad."""
_Panel = TypeVar("_Panel", timeseries.Panel, table.Panel, stat.Panel)


@dataclass
class Sql(Dataquery, Builder[Dataquery]):
    text: str
    format: Literal["table", "time_series"] = "table"

    def build(self) -> Self:
        return self

    def to_json(self) -> dict[str, object]:
        return {
            "refId": "A",
            "datasource": DATASOURCE.to_json(),
            "editorMode": "code",
            "rawQuery": True,
            "format": self.format,
            "rawSql": dedent(self.text).strip(),
        }


def among(column: str) -> str:
    """True of the values chosen in the variable of that name. `IN ()` would not parse."""
    return f"{column} = ANY(ARRAY[${{{column}:sqlstring}}]::text[])"


def variable(name: str, query: str, many: bool = False) -> dashboard.QueryVariable:
    chosen = (
        dashboard.QueryVariable(name)
        .label(name.capitalize())
        .datasource(DATASOURCE)
        .query(query)
        .refresh(VariableRefresh.ON_DASHBOARD_LOAD)
    )
    everything = VariableOption(text="All", value="$__all")
    return chosen.multi(True).include_all(True).current(everything) if many else chosen


def board(uid: str, title: str, since: str) -> dashboard.Dashboard:
    return (
        dashboard.Dashboard(title)
        .uid(f"pqfarm-{uid}")
        .tags(["pqfarm"])
        .readonly()
        .time(f"now-{since}", "now")
    )


def over_time(title: str, unit: str, query: str, note: str = "") -> timeseries.Panel:
    """The query gives time, metric and one value, in the order of time."""
    legend = common.VizLegendOptions().show_legend(True)  # The SDK's default is none.
    legend.display_mode(LegendDisplayMode.LIST).placement(LegendPlacement.BOTTOM)
    return (
        _panel(timeseries.Panel(), title, Sql(query, "time_series"))
        .description(note)
        .unit(unit)
        .legend(legend)
        .line_interpolation(LineInterpolation.STEP_AFTER)
        .show_points(VisibilityMode.ALWAYS)
        .span_nulls(True)
        .span(12)
        .height(9)
    )


def rows(title: str, query: str, note: str = "") -> table.Panel:
    return _panel(table.Panel(), title, Sql(query)).description(note).span(24).height(10)


def count(title: str, query: str, if_none: str = PLAIN, if_any: str = PLAIN) -> stat.Panel:
    return _panel(stat.Panel(), title, Sql(query), if_none, if_any).span(8).height(4)


def _panel(
    panel: _Panel, title: str, query: Sql, if_none: str = PLAIN, if_any: str = PLAIN
) -> _Panel:
    # Without thresholds, Grafana shows a number in green, and from 80 in red.
    steps = [Threshold(value=None, color=if_none)]
    steps += [Threshold(value=1, color=if_any)] if if_any != if_none else []
    colours = dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(steps)
    return panel.title(title).datasource(DATASOURCE).with_target(query).thresholds(colours)
