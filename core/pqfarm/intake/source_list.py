"""Which files of a NIST package or a plain folder are the implementation, and not its tests."""

import posixpath
import re
from collections.abc import Collection

from pqfarm.intake import c_text
from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.intake.source_folder import SourceFolder
from pqfarm.intake.upload import FOR_TESTS

_ENTRY_POINTS = {
    *("crypto_kem_keypair", "crypto_kem_enc", "crypto_kem_dec"),
    *("crypto_sign_keypair", "crypto_sign", "crypto_sign_open"),
}
_HARNESS_WORDS = re.compile(r"\b(main|randombytes)\b")
_GENERATOR_FILE = re.compile("rng|rand", re.I)
_WORD = re.compile(r"\w+")


def is_program(name: str, folder: SourceFolder, preprocessor: Preprocessor) -> bool:
    if "main" not in folder.code[name]:
        return False
    unit = preprocessor.unit(name)
    is_entry = not _ENTRY_POINTS.isdisjoint(c_text.functions_defined(unit.possible[name]))
    # Past the preprocessor's budget nothing is certain.
    return "main" in c_text.functions_defined(unit.certain.get(name, "")) and not is_entry


def drop_own_harness(folder: SourceFolder, preprocessor: Preprocessor) -> set[str]:
    """Drops its programs and its source of randomness, whose places the farm's own take.

    Returns the files that the programs included.
    """

    def is_generator(name: str) -> bool:
        if not _GENERATOR_FILE.search(name):
            return False
        text = preprocessor.unit(name).possible[name]
        if name.endswith(".h"):
            return name == "rng.h" and "randombytes_init" in text
        defined = c_text.functions_defined(text)
        return "randombytes" in defined and _ENTRY_POINTS.isdisjoint(defined)

    suspects = [name for name, code in folder.code.items() if _HARNESS_WORDS.search(code)]
    sources = [name for name in suspects if name.endswith(c_text.SOURCE_SUFFIXES)]
    programs = [name for name in sources if is_program(name, folder, preprocessor)]
    included = {path for name in programs for path in preprocessor.unit(name).possible}
    folder.drop({*programs, *filter(is_generator, {*suspects, *folder.code.keys() & {"rng.h"}})})
    return included


def sources_of(
    folder: SourceFolder, preprocessor: Preprocessor, seen_by_programs: Collection[str], api: str
) -> list[str]:
    def has_entry(name: str) -> bool:
        return "_keypair" in folder.code[name] and (
            "_keypair" in preprocessor.unit(name).possible[name]
        )

    sources = folder.top_sources
    if not any(map(has_entry, sources)):
        everything = sorted(name for name in folder.files if name.endswith(c_text.SOURCE_SUFFIXES))
        sources = everything if not sources or any(map(has_entry, everything)) else sources

    def may_serve_tests(name: str) -> bool:
        place, header = posixpath.dirname(name), f"{posixpath.splitext(name)[0]}.h"
        return bool(FOR_TESTS.search(place)) or header in seen_by_programs

    doubtful = {name for name in sources if name.endswith(".c") and may_serve_tests(name)}
    if any(map(has_entry, sources)):
        unused = _unused(doubtful, [api, *sorted(set(sources) - doubtful)], preprocessor)
        sources = [name for name in sources if name not in unused]
    parts = {path for name in sources for path in preprocessor.unit(name).possible if path != name}
    return [name for name in sources if name not in parts]


def _unused(doubtful: set[str], needed: list[str], preprocessor: Preprocessor) -> set[str]:
    """Those whose header the needed files do not include, and whose functions they never name."""
    defined = {
        name: c_text.functions_defined(preprocessor.unit(name).possible[name]) for name in doubtful
    }
    unused, files, words = set(doubtful), set[str](), set(_ENTRY_POINTS)

    def is_used(name: str) -> bool:
        is_entry = any(function.endswith("_keypair") for function in defined[name])
        has_only_data = not defined[name]
        is_named = not words.isdisjoint(defined[name]) or f"{name.removesuffix('.c')}.h" in files
        return is_entry or has_only_data or is_named

    while needed:
        for unit in map(preprocessor.unit, needed):
            files.update(unit.possible)
            words.update(_WORD.findall(unit.text))
        needed = sorted(filter(is_used, unused))
        unused.difference_update(needed)
    return unused
