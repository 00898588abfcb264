"""How each build system is set up for a toolchain, and told to build."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from pqfarm.catalogue.targets import Target
from pqfarm.intake.builds import GENERATED, BuildSystem

TOOLS = "tools"
"""The folder of the workspace that holds the stand-ins."""
PROGRAMS = {
    BuildSystem.CMAKE: {"cmake": "cmake", "ninja": "ninja-build"},
    BuildSystem.MESON: {"meson": "meson", "ninja": "ninja-build"},
    BuildSystem.MAKE: {"make": "make"},
}
"""Those that each needs, with their Debian packages."""

_RULE = re.compile(r"^([\w/.+-][\w/.+ -]*?)[ \t]*:(?![=:])", re.M)
_MORE_GOALS = (re.compile(r"kat|\.a$", re.I), re.compile(r"all|build|lib|static|test", re.I))
_NO_GOAL = re.compile(r"^\.|\.[cho]$|clean|install|check|run|valgrind|format|doc|dist", re.I)
_MAX_GOALS = 40


@dataclass(frozen=True)
class Setup:
    system: BuildSystem
    target: Target
    options: Mapping[str, str]
    tools: str
    """The folder of the stand-ins, as the scripts see it."""

    @property
    def build_folder(self) -> str:
        return f"{GENERATED}/{self.target.toolchain.architecture}"

    @property
    def processor(self) -> str:
        """As `uname -m` has it."""
        return processor_of(self.target)

    def files(self) -> dict[str, str]:
        """To put beside the stand-ins."""
        if not self.target.firmware:
            return {}
        answer = f'[ "$1" = -m ] || [ "$1" = -p ] && echo {self.processor} && exit'
        cross = (
            f"[binaries]\nc = '{self.tools}/cc'\ncpp = '{self.tools}/c++'\nar = '{self.tools}/ar'\n"
            "strip = 'true'\n[host_machine]\nsystem = 'none'\nendian = 'little'\n"
            f"cpu = '{self.processor}'\ncpu_family = '{self.processor}'\n"
        )
        return {"uname": f'#!/bin/sh\n{answer}\nexec /usr/bin/uname "$@"\n', "cross.ini": cross}

    def configure(self) -> list[str] | None:
        """It runs with the real compilers, whose answers it needs."""
        options = [f"-D{name}={value}" for name, value in self.options.items()]
        if self.system is BuildSystem.MESON:
            cross = ["--cross-file", f"{self.tools}/cross.ini"] if self.target.firmware else []
            fixed = ["--buildtype=release", "--wrap-mode=nodownload", "--default-library=static"]
            return ["meson", "setup", *fixed, *cross, *options, self.build_folder]
        if self.system is BuildSystem.CMAKE:
            fixed = [f"-DCMAKE_{name}={value}" for name, value in self._cmake_variables().items()]
            return ["cmake", "-S.", f"-B{self.build_folder}", "-GNinja", *fixed, *options]
        return None

    def builds(self, makefile: str) -> Iterator[list[str]]:
        """Each in turn, until one has made a program that writes known answers."""
        if self.system is not BuildSystem.MAKE:
            yield ["ninja", "-C", self.build_folder, "-j1", "-k0"]
            return
        # With empty products, a step that tests them may fail, and must not end the build.
        make = ["make", "--ignore-errors", "--keep-going"]
        make += [f"{name}={value}" for name, value in self.options.items()]
        yield make
        names = dict.fromkeys(name for rule in _RULE.findall(makefile) for name in rule.split())
        for wanted in _MORE_GOALS:
            if goals := [one for one in names if wanted.search(one) and not _NO_GOAL.search(one)]:
                yield [*make, "--", *goals[:_MAX_GOALS]]

    def _cmake_variables(self) -> dict[str, str]:
        archivers = ("AR", "C_COMPILER_AR", "CXX_COMPILER_AR")
        variables = {"BUILD_TYPE": "Release", **dict.fromkeys(archivers, f"{self.tools}/ar")}
        if self.target.firmware:
            variables |= {"SYSTEM_NAME": "Generic", "SYSTEM_PROCESSOR": self.processor}
        return variables


def processor_of(target: Target) -> str:
    prefix = target.toolchain.prefix.partition("-")[0]
    return prefix or target.toolchain.architecture.replace("-", "_")
