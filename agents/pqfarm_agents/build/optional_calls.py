"""Builds a program that also reaches what a header has beyond the three operations."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from pqfarm.c_api.styles import STYLES
from pqfarm.model.operations import OptionalCall
from pqfarm.model.sources import SourceTree
from pqfarm_agents.build.adaptation import Adaptation
from pqfarm_agents.build.builder import Build
from pqfarm_agents.build.c.operations import row
from pqfarm_agents.build.c.unknown_api import UnboundCall
from pqfarm_agents.build.programs import Program
from pqfarm_agents.system.outcomes import Failed


def with_calls(calls: Sequence[OptionalCall], max_message: int | None = None) -> Adaptation:
    """Of those that have a style, the build leaves out any that the header does not offer."""
    by_hand = [call for call in calls if call not in STYLES]
    defines = [f"-DPQFARM_HAS_{call.c_function}" for call in by_hand]
    defines.append(f"-DPQFARM_OPTIONAL_ROWS={''.join(map(row, by_hand))}")
    if max_message is not None:
        defines.append(f"-DPQFARM_MAX_MESSAGE={max_message}")
    styled = tuple(call for call in calls if call in STYLES)
    return Adaptation((Program.KAT,), binding_flags=tuple(defines), optional_calls=styled)


def named_in_headers(tree: SourceTree, wanted: Iterable[OptionalCall]) -> list[OptionalCall]:
    headers = b"\n".join(text for name, text in tree.files.items() if name.endswith(".h"))
    return [call for call in sorted(wanted) if re.search(rf"{call}\b".encode(), headers)]


def build_with_optional_calls(
    build: Callable[[Adaptation], Build],
    tree: SourceTree,
    wanted: Iterable[OptionalCall],
    max_message: int | None = None,
    programs: tuple[Program, ...] = (Program.KAT,),
) -> Build:
    """With those of `wanted` that compile and link. The program's hello says which they are."""

    def attempt(calls: list[OptionalCall]) -> Build:
        return build(replace(with_calls(calls, max_message), programs=programs))

    def can_call(call: OptionalCall) -> bool:
        try:
            attempt([call])
        except (Failed, UnboundCall):
            return False
        return True

    listed = set(wanted)
    named = sorted({*named_in_headers(tree, listed), *(call for call in listed if call in STYLES)})
    try:
        return attempt(named)
    except (Failed, UnboundCall):
        return attempt(list(filter(can_call, named)))
