"""Reads a variant's API, and asks the compiler for the sizes that its text does not tell."""

import re
from dataclasses import replace

from pqfarm.catalogue.targets import Target
from pqfarm.intake.asked_recipes import Gathered
from pqfarm.intake.interface import DeclaredApi, find_api
from pqfarm.model.recipes import Api
from pqfarm.model.schemes import Kind, Scheme
from pqfarm_agents.build.binaries.elf import find_symbols
from pqfarm_agents.build.c.api_header import SIZE_MACROS
from pqfarm_agents.build.c.harness import public_folders, public_headers
from pqfarm_agents.build.tools.keys import build_key
from pqfarm_agents.build.tools.tool_runs import LimitReached
from pqfarm_agents.build.tools.toolchain import ToolFailed, Tools
from pqfarm_agents.system.cache import Files, cached
from pqfarm_agents.system.sandbox import Sandbox

_SIZES = {
    Kind.KEM: ("public_key", "secret_key", "ciphertext", "shared_secret"),
    Kind.SIGNATURE: ("public_key", "secret_key", "signature"),
}
_PREFIX = "pqfarm_size_"
_NAME = re.compile(rb"pqfarm name: ([ -~]{1,100})\0")


def read_api(
    gathered: Gathered, target: Target, stated: Api | None, scheme: Scheme | None, sandbox: Sandbox
) -> DeclaredApi:
    architecture = target.toolchain.architecture
    sources = gathered.compilation(architecture).sources or ()
    api = find_api(gathered.preprocessor(architecture), sources, stated, scheme)
    is_named = api.algorithm or not any("CRYPTO_ALGNAME" in text for text in gathered.code.values())
    if api.kind is None or (is_named and set(_SIZES[api.kind]) <= api.sizes.keys()):
        return api
    compiled = _compile(_question(api, api.kind), gathered, target, sandbox)
    if not compiled:
        return api
    symbols = find_symbols(compiled, _PREFIX)
    sizes = {name.removeprefix(_PREFIX): symbol.size for name, symbol in symbols.items()}
    name = _NAME.search(compiled)
    algorithm = name[1].decode() if name else api.algorithm
    return replace(api, sizes={**api.sizes, **sizes}, algorithm=algorithm)


def _question(api: DeclaredApi, kind: Kind) -> str:
    lines = [f'#include "source/{name}"' for name in (*api.headers, api.header)]
    expressions = {str(name): one for name, one in api.api.sizes.items()} if api.api else {}
    for size in _SIZES[kind]:
        macro = f"{api.prefix or ''}{SIZE_MACROS[size]}"
        if stated := expressions.get(size):
            lines.append(f"char {_PREFIX}{size}[{stated}];")
        else:
            lines += [f"#ifdef {macro}", f"char {_PREFIX}{size}[{macro}];", "#endif"]
    name = f"{api.prefix or ''}CRYPTO_ALGNAME"
    marked = f'struct {{ char mark[13], name[101]; }} pqfarm_name = {{"pqfarm name: ", {name}}};'
    lines += [f"#ifdef {name}", marked, "#endif"]
    return "\n".join([*lines, ""])


def _compile(question: str, gathered: Gathered, target: Target, sandbox: Sandbox) -> bytes:
    """Empty if the compiler refuses it. The job then says why."""
    settings = gathered.compilation(target.toolchain.architecture)
    folders = [*(f"./{one}" for one in settings.include_folders), ".", *public_folders(target)]
    flags = [
        *("-w", *settings.flags, *(f"-I{one}" for one in folders)),
        *(f"-D{name}={value}" for name, value in settings.defines.items()),
        *(f"-include./{one}" for one in settings.included_first),
    ]

    def make() -> Files:
        with sandbox.workspace(public_headers() | {"question.c": question.encode()}) as workspace:
            workspace.put_all("source", gathered.files)
            try:
                Tools(target.toolchain, workspace, "source").compile("../question.c", "../o", flags)
            except (ToolFailed, LimitReached):
                return {"object": b""}
            return {"object": workspace.read("o")}

    return cached(build_key("sizes", question, flags, gathered.files, target.id), make)["object"]
