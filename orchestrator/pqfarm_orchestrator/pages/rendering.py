"""Jinja, with everything escaped."""

from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pqfarm.gate import wording as gate_wording
from pqfarm.gate.links import disassembly_query, most_changed
from pqfarm.intake import limits
from pqfarm.model.labels import assurances, is_checked_by_exchange, label_meaning, warning_labels
from pqfarm.model.results import Source, Verdict
from pqfarm.model.schemes import Kind, Standing
from pqfarm.model.symmetric import symmetric_words
from pqfarm.reports import units
from pqfarm.reports.charts import history_chart
from pqfarm.reports.coverage import gaps
from pqfarm.reports.flame_graph import flame_graph
from pqfarm.reports.notes import DOUBTS
from pqfarm.reports.pareto import leaks, pareto_chart
from pqfarm.reports.ranking import Metric
from pqfarm.reports.standings import column_heading
from pqfarm_orchestrator.gate.trends import step_tone
from pqfarm_orchestrator.identity.passwords import MIN_LENGTH
from pqfarm_orchestrator.identity.secrets import new_secret
from pqfarm_orchestrator.pages import wording
from pqfarm_orchestrator.pages.cells import cells, column_looks
from pqfarm_orchestrator.pages.glossary import term, with_terms
from pqfarm_orchestrator.pages.problems import explain_to_a_person
from pqfarm_orchestrator.settings import PageSettings
from pqfarm_orchestrator.web.callers import Viewer

_FOLDER = Path(__file__).parent
STATIC_FOLDER = _FOLDER / "static"

_templates = Environment(
    loader=FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    age=wording.age,
    assurances=assurances,
    binary_size=units.binary_size,
    caveat=wording.caveat,
    cells=cells,
    column_heading=column_heading,
    column_looks=column_looks,
    comparative=units.comparative,
    constant_time_caveat=wording.constant_time_caveat,
    counted=wording.counted,
    counter=wording.counter,
    disassembly_query=lambda changed: disassembly_query(*changed),
    doubt=DOUBTS.get,
    duration=units.duration,
    flame_graph=flame_graph,
    history_chart=history_chart,
    gaps=gaps,
    label=label_meaning,
    megahertz=units.megahertz,
    most_changed=most_changed,
    number=wording.number,
    pareto_chart=pareto_chart,
    source_term=wording.source_term,
    step_tone=step_tone,
    symmetric_words=symmetric_words,
    three_digits=units.three_digits,
    term=term,
    unit=wording.unit,
    warning_labels=warning_labels,
    with_terms=with_terms,
)
_templates.tests.update(checked_by_exchange=is_checked_by_exchange, leaking=leaks)
_templates.globals.update({one.__name__: one for one in (Kind, Metric, Source, Standing, Verdict)})
_templates.globals.update(
    wording=gate_wording, limits=limits, min_length=MIN_LENGTH, source_url=PageSettings().source_url
)


@dataclass(frozen=True)
class Renderer:
    """Every page shows who is signed in, and leads back to itself after signing in."""

    request: Request
    viewer: Viewer

    def render(self, template: str, status: int = 200, **context: object) -> HTMLResponse:
        here = self.request.url.path
        shared = {"viewer": self.viewer, "here": here, "idempotency_key": new_secret()}
        return HTMLResponse(_templates.get_template(template).render(shared | context), status)

    def form(self, template: str, error: Exception | None, **context: object) -> HTMLResponse:
        """After an error, with its status and its cause."""
        status, problem = explain_to_a_person(error) if error else (HTTPStatus.OK, None)
        return self.render(template, status, problem=problem, **context)

    @property
    def client_address(self) -> str:
        return self.request.client.host if self.request.client else "unknown"

    def link(self, path: str) -> str:
        """A whole address, for a person to pass on."""
        return str(self.request.base_url).rstrip("/") + path


def see_other(path: str) -> RedirectResponse:
    return RedirectResponse(path, HTTPStatus.SEE_OTHER)


Page = Annotated[Renderer, Depends(Renderer)]
