"""A MkDocs hook that fills each `<!-- generated: NAME -->` in the manual from the code."""

import ast
import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import typer
from mkdocs.plugins import get_plugin_logger
from pydantic_settings import BaseSettings
from typer.core import TyperGroup

from pqfarm.model.findings import FindingKind
from pqfarm_cli.command_tree import application

_CHECKOUT = Path(__file__).resolve().parents[1]
_log = get_plugin_logger("manual_pages")


def on_page_markdown(markdown: str, **_: object) -> str:
    return re.sub(r"<!-- generated: (\w+) -->", lambda at: "\n".join(_PARTS[at[1]]()), markdown)


def _commands(parent: typer.Context | None = None) -> Iterator[str]:
    parent = parent or typer.Context(typer.main.get_command(application()), info_name="pqfarm")
    assert isinstance(parent.command, TyperGroup)
    for name, command in sorted(parent.command.commands.items()):
        context = typer.Context(command, parent, name)
        yield f"\n## {context.command_path}\n\n{_prose(command.help or '')}\n"
        if isinstance(command, TyperGroup):
            yield from _commands(context)
            continue
        yield f"    {context.command_path} {' '.join(command.collect_usage_pieces(context))}\n"
        if records := [
            record for one in command.params if (record := one.get_help_record(context))
        ]:
            yield "| Parameter | Meaning |\n|---|---|"
        for usage, meaning in records:
            yield f"| `{re.sub(r' <[^|]*>', '', usage)}` | {_prose(meaning)} |"


def _findings() -> Iterator[str]:
    yield "| Kind | Severity | What to do |\n|---|---|---|"
    for kind in sorted(FindingKind):
        yield f"| `{kind}` | {kind.severity} | {kind.advice} |"


def _settings() -> Iterator[str]:
    for folder, title in ("orchestrator", "The orchestrator"), ("agents", "An agent"):
        yield f"\n## {title}\n\n| Variable | Default | Meaning |\n|---|---|---|"
        yield from sorted(row for one in _models(_CHECKOUT / folder) for row in _variables(one))


def _models(folder: Path) -> set[type[BaseSettings]]:
    modules = (
        import_module(".".join(file.relative_to(folder).with_suffix("").parts))
        for file in folder.rglob("*.py")
        if "Settings):" in file.read_text(encoding="utf-8")
    )
    return {
        one
        for module in modules
        for _, one in inspect.getmembers(module, inspect.isclass)
        if issubclass(one, BaseSettings) and one.__module__ == module.__name__
    }


def _variables(model: type[BaseSettings]) -> Iterator[str]:
    (definition,) = ast.parse(inspect.getsource(model)).body
    assert isinstance(definition, ast.ClassDef)
    for statement, following in pairwise([*definition.body, None]):
        if isinstance(statement, ast.AnnAssign):
            name = ast.unparse(statement.target)
            field, variable = model.model_fields[name], f"PQFARM_{name.upper()}"
            meaning = ast.literal_eval(following.value) if isinstance(following, ast.Expr) else ""
            if not meaning:
                _log.warning("%s.%s needs a docstring for the manual.", model.__name__, name)
            default = "none" if field.default in (None, "") else f"`{field.default}`"
            shown = "required" if field.is_required() else default
            yield f"| `{variable}` | {shown} | {' '.join(meaning.split())} |"


def _prose(text: str) -> str:
    """Help is plain text, in which these would be Markdown."""
    return re.sub(r"[*\[\]|]", r"\\\g<0>", text).replace("<", "&lt;")


_PARTS = {"commands": _commands, "findings": _findings, "settings": _settings}
