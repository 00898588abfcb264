"""Tells an error in the way that the farm calls an implementation from one in its code."""

import re

from pqfarm.c_api.operations import how_to_state
from pqfarm.model.findings import FindingKind
from pqfarm.model.recipes import RECIPE_FILE, Language
from pqfarm.model.results import Finding
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.tools.diagnostics import as_the_author_names_them
from pqfarm_agents.system.outcomes import Skipped

_MAX_LINES = 8
_ERROR = re.compile(
    r"^(?:\S*/ld: )?(?P<file>[^:\n]+):(?:\d+:|\(\S+\):){1,2} "
    r"(?P<said>(?:fatal )?error: .*|undefined reference to .*)",
    re.M,
)
_BINDING = re.compile(r"(^|/)(generated/\w+\.h|harness/(binding\.c|\w+_calls\.h)|binding\.[co])$")
_UNDECLARED_SIZE = re.compile(r"'\w*CRYPTO_\w*BYTES' undeclared")


class UnboundCall(Skipped):
    """The binding does not compile or link, though the implementation may well."""


def unknown_api(library: Library, output: str) -> UnboundCall | None:
    """`output` is that of the compiler on the binding, or of the linker."""
    errors = list(_ERROR.finditer(output))
    is_ours = errors and all(_BINDING.search(error["file"]) for error in errors)
    if not is_ours or library.recipe.language is not Language.C:
        return None
    said = dict.fromkeys(as_the_author_names_them(error["said"])[:400] for error in errors)
    api, kind = library.recipe.api, library.scheme.kind
    header = api.header if api else "api.h"
    if api and api.calls:
        tried = "; ".join(f'{key} = "{call}"' for key, call in api.calls.items())
        advice = f"Correct the call in the [api] table of {RECIPE_FILE}, or add its source."
    else:
        names = (f"{library.recipe.prefix or ''}{kind.c_function(one)}" for one in kind.operations)
        tried = f"{', '.join(names)}, with NIST's arguments"
        advice = how_to_state(header, list(kind.operations))
    if _UNDECLARED_SIZE.search(output):
        advice += "\nGive the sizes there too: sizes = { public_key = N, secret_key = N, ... }"
    lines = [f"pqfarm cannot call the API of {header}. It tried {tried}:", *list(said)[:_MAX_LINES]]
    return UnboundCall(Finding(kind=FindingKind.UNKNOWN_API, message="\n".join([*lines, advice])))
