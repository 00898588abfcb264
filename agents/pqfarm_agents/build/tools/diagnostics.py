"""Turns what a compiler or linker said into a finding."""

import re

from pqfarm.catalogue.targets import Firmware, Target
from pqfarm.model.findings import FindingKind
from pqfarm.model.recipes import Layout
from pqfarm.model.results import Finding

_MAX_LINES = 30
_ERROR = re.compile(r"^(?P<file>[^:\n]+):(?P<line>\d{1,9}):(?:\d+:)? (?:fatal )?[Ee]rror: ", re.M)
_REFERENCE = re.compile(r"(?P<file>[^:\s]+):(?P<line>\d{1,9}): (?:undefined|multiple) ")
_FUNCTION = re.compile(r"[Ii]n function [`'](\w+)'")
_OVERFLOW = re.compile(r"region `(FLASH|RAM)' overflowed by (\d+) bytes")
_NOT_FOUND = re.compile(
    r"(?:fatal error: |can't open )([^:\n]{1,300}?)(?: for reading)?: No such file"
    r"|file not found: (.{1,300})"
)
_UNDEFINED = re.compile(
    r"undefined reference to `(\w+)'|unknown type name '(\w+)'|error: '(\w+)' undeclared"
)
_OPENSSL = re.compile(
    r"openssl/.*|(openssl_)?(EVP|BN|HMAC|OSSL|OPENSSL)_\w+"
    r"|AES_(de|cbc_en|ecb_en|set_de)crypt\w*"
)
_XKCP = re.compile(r"(libkeccak|libXKCP|XKCP)\b.*")
_GMP = re.compile(r"gmp\.h|__gmp\w+")
_ON_A_HOST = {_OPENSSL: "OpenSSL 3 (apt install libssl-dev)", _GMP: "GMP (apt install libgmp-dev)"}
_PRIMITIVE = re.compile(r"(crypto_(?!kem|sign)[a-z0-9]+\w*)(\.h)?")


def compile_error(output: str) -> Finding:
    for name in files_not_found(output):
        if is_outside(name):
            heading = f"It includes {name}, which is outside its folder and so is not there:"
            return _finding(FindingKind.COMPILE_ERROR, heading, output, _ERROR)
    return _finding(FindingKind.COMPILE_ERROR, "It does not compile:", output, _ERROR)


def other_compile_error(output: str, place: re.Match[str] | None) -> Finding:
    """From the compiler of another language than C."""
    return Finding(
        kind=FindingKind.COMPILE_ERROR,
        message=f"It does not compile:\n{output.strip()[:4_000]}",
        file=place["file"].removeprefix("./") if place else None,
        line=int(place["line"]) if place else None,
    )


def missing_dependency(output: str, layout: Layout, target: Target) -> Finding | None:
    """A library or a part of one, or another of SUPERCOP's primitives, that the target lacks."""
    lacking = {_XKCP: "a part of XKCP other than its SHA-3, SHAKE and plain sponge"}
    if target.firmware:
        lacking[_OPENSSL] = "a part of OpenSSL other than its hashes and AES encryption"
        lacking[_GMP] = "GMP"
    files, needed = files_not_found(output), []
    for name in (*files, *undefined_symbols(output)):
        needed += [what for pattern, what in lacking.items() if pattern.fullmatch(name)]
        if layout is Layout.SUPERCOP and (primitive := _PRIMITIVE.fullmatch(name)):
            needed.append(f"SUPERCOP's {primitive[1]}")
        if name in files and not target.firmware:
            needed += [what for pattern, what in _ON_A_HOST.items() if pattern.fullmatch(name)]
    if not needed:
        return None
    heading = (
        f"It needs {', and '.join(dict.fromkeys(needed))}, which {target.id} lacks. "
        "Put that code in its folder, or call the farm's symmetric library."
    )
    return _finding(FindingKind.MISSING_DEPENDENCY, heading, output, _ERROR)


def link_error(output: str) -> Finding:
    return _finding(FindingKind.LINK_ERROR, "It does not link:", output, _REFERENCE)


def overflow(output: str, firmware: Firmware) -> Finding | None:
    """Why a program is too large for the board, if that is all that the linker objects to."""
    overflows = _OVERFLOW.findall(output)
    if not overflows or "undefined reference" in output:
        return None
    memories = {"FLASH": ("flash", firmware.flash), "RAM": ("RAM before any stack", firmware.ram)}
    reasons = []
    for name, excess in overflows:
        what, region = memories[name]
        reasons.append(too_large(what, region.bytes + int(excess), region.bytes))
    return Finding(kind=FindingKind.TOO_LARGE, message=" ".join(reasons))


def too_large(memory: str, needed: int, there: int) -> str:
    return (
        f"It needs {needed:,} bytes of {memory}, and the board has {there:,}: "
        f"{needed - there:,} bytes too many."
    )


def as_the_author_names_them(text: str) -> str:
    """Paths relative to the implementation's folder."""
    text = re.sub(r"(?<![\w.])(?:/job/(?:source/)?)?(?:\./)+(?:\.\./)?|/job/(?:source/)?", "", text)
    return re.sub(r"^/usr/\S*/ld: ", "", text, flags=re.M)


def files_not_found(output: str) -> list[str]:
    return [included or embedded for included, embedded in _NOT_FOUND.findall(output)]


def is_outside(included: str) -> bool:
    return included.startswith("/") or ".." in included.split("/")


def undefined_symbols(output: str) -> list[str]:
    return list(map("".join, _UNDEFINED.findall(output)))


def quoting(kind: FindingKind, heading: str, output: str) -> Finding:
    return _finding(kind, heading, output, _ERROR)


def _finding(kind: FindingKind, heading: str, output: str, pattern: re.Pattern[str]) -> Finding:
    text = as_the_author_names_them(output).strip()
    place = pattern.search(text)
    before = text[: place.start()] if place else ""
    lines = text.splitlines()
    if len(lines) > _MAX_LINES:  # Warnings must not crowd out the error.
        lines = lines[max(0, before.count("\n") - 1) :][:_MAX_LINES]
    functions = _FUNCTION.findall(before)
    return Finding(
        kind=kind,
        message="\n".join([heading, *(line[:400] for line in lines)]),
        function=functions[-1] if functions else None,
        file=place["file"] if place else None,
        line=int(place["line"]) if place else None,
    )
