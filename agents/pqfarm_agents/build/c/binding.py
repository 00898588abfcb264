"""Compiles a file of the harness that includes an implementation's api.h."""

from collections.abc import Sequence

from pqfarm.model.recipes import Api
from pqfarm.model.schemes import Kind, Scheme
from pqfarm_agents.build.c.api_header import SIZE_MACROS
from pqfarm_agents.build.c.harness import runtime_flags
from pqfarm_agents.build.c.library import Library
from pqfarm_agents.build.tools.toolchain import Tools
from pqfarm_agents.system.sandbox import Workspace


def compile_binding(
    library: Library, workspace: Workspace, source: str, output: str, extra: Sequence[str] = ()
) -> None:
    """The workspace holds the harness and `source/`. Paths start at its top."""
    recipe, toolchain = library.recipe, library.target.toolchain
    flags = [flag for flag in library.flags if flag.startswith(("-D", "-U", "-m"))]
    flags += [f"-DPQFARM_{library.scheme.kind.upper()}", *extra]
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
    others = (api.encaps, api.decaps) if scheme.kind is Kind.KEM else (api.sign, api.open)
    functions = zip(scheme.kind.operations, (api.keypair, *others), strict=True)
    sizes = scheme.sizes.model_dump(exclude_none=True) if scheme.sizes else {}
    stated = (*sizes.items(), *api.sizes.items())
    macros = {SIZE_MACROS[name]: f"({size})" for name, size in stated}
    macros |= {scheme.kind.c_function(operation): own for operation, own in functions if own}
    lines = [f'#include "../source/{api.header}"']
    for name, value in macros.items():
        if name != value.strip("()"):
            lines += [f"#undef {name}", f"#define {name} {value}"]
    return "\n".join([*lines, ""])
