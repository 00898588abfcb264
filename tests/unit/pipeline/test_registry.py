from dataclasses import FrozenInstanceError, fields
from importlib import import_module
from pkgutil import iter_modules
from unittest import mock

import pytest

from pqfarm.model.findings import FindingKind
from pqfarm.model.labels import Label, LabelValue
from pqfarm.model.results import Effort, Finding, Stage
from pqfarm.model.schemes import Kind
from pqfarm_agents import checks, measurements
from pqfarm_agents.pipeline import registry
from pqfarm_agents.pipeline.ledger import Ledger
from pqfarm_agents.session import budgets
from pqfarm_agents.session.budgets import Budget
from pqfarm_agents.session.context import Context, RegistryEntry
from pqfarm_agents.session.evidence import Labelled

PROBLEM = Finding(kind=FindingKind.WRONG_ANSWER, message="Wrong.")
WARNING = Finding(kind=FindingKind.SECRET_BRANCH, message="A branch.")
RAN = Labelled(Label.SANITIZERS, LabelValue.CLEAN)


def given_back(monkeypatch, *entries, effort=Effort.STANDARD, kind=Kind.KEM):
    spec = mock.Mock(only_soak=False, **{"options.effort": effort, "scheme.kind": kind})
    context = Context(**dict.fromkeys(one.name for one in fields(Context)) | {"spec": spec})
    monkeypatch.setattr(registry, "REGISTRY", entries)
    return list(registry.run_entries(Stage.TEST, context))


def test_every_module_with_an_entry_is_listed_once():
    names = [
        f"{package.__name__}.{module.name}"
        for package in (checks, measurements)
        for module in iter_modules(package.__path__)
    ]
    with_entry = [name for name in names if hasattr(import_module(name), "ENTRY")]
    assert sorted(with_entry) == sorted(f"pqfarm_agents.{name}" for name in registry.MODULES)


def test_an_entry_runs_only_in_its_stage_and_where_it_applies(monkeypatch):
    later = RegistryEntry(Stage.KAT, lambda _: [PROBLEM])
    unfit = RegistryEntry(Stage.TEST, lambda _: [PROBLEM], applies=lambda _: False)
    assert given_back(monkeypatch, later, unfit, RegistryEntry(Stage.TEST, lambda _: [RAN])) == [
        RAN
    ]


@pytest.mark.parametrize(("earlier", "then"), [(PROBLEM, []), (WARNING, [RAN])])
def test_only_a_problem_stops_an_entry_that_needs_a_passing_stage(monkeypatch, earlier, then):
    first = RegistryEntry(Stage.TEST, lambda _: [earlier])
    second = RegistryEntry(Stage.TEST, lambda _: [RAN], only_if_passing=True)
    assert given_back(monkeypatch, first, second) == [earlier, *then]


@pytest.mark.parametrize(
    ("effort", "kind", "budget"),
    [
        (Effort.QUICK, Kind.SIGNATURE, Budget(8, 100_000_000)),
        (Effort.STANDARD, Kind.KEM, Budget(1_000, 1_000_000_000)),
        (Effort.STANDARD, Kind.SIGNATURE, Budget(1_000, 3_000_000_000)),
        (Effort.THOROUGH, Kind.KEM, Budget(100_000, 60_000_000_000)),
    ],
)
def test_an_entry_is_given_its_own_budget(monkeypatch, effort, kind, budget):
    entry = RegistryEntry(Stage.TEST, lambda c: [c.budget], budgets=budgets.BAD_INPUT)
    assert given_back(monkeypatch, entry, effort=effort, kind=kind) == [budget]


def test_a_check_cannot_write_to_its_context(monkeypatch):
    writer = RegistryEntry(Stage.TEST, lambda c: setattr(c, "variant", None))
    with pytest.raises(FrozenInstanceError):
        given_back(monkeypatch, writer)


@pytest.mark.parametrize("order", [1, -1])
def test_no_check_clears_a_label_that_another_has_earned(order):
    ledger = Ledger(Stage, mock.Mock())
    values = (LabelValue.ABSENT, LabelValue.PRESENT)[::order]
    ledger.keep(Labelled(Label.KEY_CHECKS, value) for value in values)
    assert ledger.labels == {"key-checks": "absent"}
