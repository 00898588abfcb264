"""Compiles a file of the harness that includes an implementation's api.h."""

from collections.abc import Iterator, Mapping, Sequence

from pqfarm.c_api.operations import KEYS
from pqfarm.model.findings import FindingKind
from pqfarm.model.recipes import Api
from pqfarm.model.results import Finding
from pqfarm.model.schemes import Scheme
from pqfarm_agents.build.c.api_header import SIZE_MACROS
from pqfarm_agents.build.c.harness import runtime_flags
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.tools.toolchain import Tools
from pqfarm_agents.system.outcomes import Skipped
from pqfarm_agents.system.sandbox import Workspace

_DETACHED = {
    "sign_detached": "sig, (void *)siglen, m, mlen, sk",
    "verify_detached": "sig, siglen, m, mlen, pk",
}


def compile_binding(
    library: Library, workspace: Workspace, source: str, output: str, extra: Sequence[str] = ()
) -> None:
    """The workspace holds the harness and `source/`. Paths start at its top."""
    recipe, toolchain = library.recipe, library.target.toolchain
    flags = [flag for flag in library.flags if flag.startswith(("-D", "-U", "-m"))]
    flags += [f"-DPQFARM_{library.scheme.kind.upper()}", *extra]
    if library.scheme.stateful:
        flags.append("-DPQFARM_STATEFUL")
    if recipe.prefix:
        flags.append(f"-DPQFARM_NAMESPACE={recipe.prefix}")
    for header in recipe.headers:
        flags += ["-include", f"./{header}"]
    if recipe.api:
        workspace.put("generated/api.h", _api_header(recipe.api, library.scheme).encode())
        flags.append("-iquote../generated")
    flags += [*library.preprocessor_flags, *runtime_flags(toolchain, "..")]
    Tools(toolchain, workspace, "source").compile(f"../{source}", f"../{output}", flags)


def _api_header(api: Api, scheme: Scheme) -> str:
    if scheme.has_own_signed_message and not api.calls.keys().isdisjoint(_DETACHED):
        message = (
            f"{api.header} has detached signatures only, and the signed message of {scheme.id} has "
            "a layout of its own. Give `sign` and `open` in the [api] table of pqfarm.toml, or "
            "run it as another scheme with --scheme new:NAME."
        )
        raise Skipped(Finding(kind=FindingKind.UNKNOWN_API, message=message))
    sizes = scheme.sizes.model_dump(exclude_none=True) if scheme.sizes else {}
    stated = (*sizes.items(), *api.sizes.items())
    macros = {SIZE_MACROS[name]: f"({size})" for name, size in stated}
    if "signature" in sizes:
        macros["PQFARM_SIGNATURE_BYTES"] = str(sizes["signature"])
    names = {}
    for operation in scheme.kind.operations:
        for key in api.calls.keys() & KEYS[operation]:
            call, function = api.calls[key], scheme.kind.c_function(operation)
            if call.isidentifier() and key not in _DETACHED:
                names[function] = call
                continue
            arguments = f"({_DETACHED[key]})" if call.isidentifier() else ""
            macros[f"PQFARM_STATED_{key.upper()}"] = f"({call}{arguments})"
            names[function] = f"pqfarm_stated_{operation}"
    lines = [f'#include "../source/{api.header}"', *_defined(macros)]
    lines.append('#include "../harness/stated_calls.h"')
    return "\n".join([*lines, *_defined(names), ""])


def _defined(macros: Mapping[str, str]) -> Iterator[str]:
    for name, value in macros.items():
        if name != value.strip("()"):
            yield f"#undef {name}\n#define {name} {value}"
