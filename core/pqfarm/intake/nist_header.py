"""What an api.h in NIST's form says of an implementation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pqfarm.intake.preprocessor import Preprocessor
from pqfarm.model.operations import Operation
from pqfarm.model.recipes import Api
from pqfarm.model.schemes import Kind, Only

_PUBLIC_KEY_SIZE = re.compile(r"#[ \t]{0,9}define[ \t]{1,99}(\w{0,200})CRYPTO_PUBLICKEYBYTES\b")
_KEYPAIR = re.compile(r"crypto_(?:kem|sign)_keypair\s{0,9}\(")
_OTHER_HEADERS = ("kem.h", "sign.h", "crypto_kem.h", "crypto_sign.h")
_ARGUMENTS = dict(zip(Operation, (2, 3, 3, 5, 5), strict=True))


@dataclass(frozen=True)
class DeclaredApi:
    kind: Kind | None = None
    prefix: str | None = None
    headers: tuple[str, ...] = ()
    """Needed beside api.h."""
    declares_functions: bool = True
    algorithm: str | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    """Those that could be read, by their names in `Sizes`."""
    header: str = "api.h"
    api: Api | None = None
    """How to make the calls, unless that is as NIST has it."""
    only: Only | None = None


def read_nist_header(preprocessor: Preprocessor, api: str, sources: Sequence[str]) -> DeclaredApi:
    headers: tuple[str, ...] = ()
    text = preprocessor.unit(api).text
    has_sizes = bool(_PUBLIC_KEY_SIZE.search(text))
    if not (has_sizes and _KEYPAIR.search(text)):
        headers = _other_header(preprocessor, sources, is_needed=not has_sizes)
        text = preprocessor.unit(*headers, api).text
    prefixes = _PUBLIC_KEY_SIZE.findall(text)
    prefix = prefixes[0] if prefixes and "" not in prefixes else ""
    kind, opens = _kind(text), "crypto_sign_open" in text
    names = {"public_key": "PUBLICKEYBYTES", "secret_key": "SECRETKEYBYTES"}
    if kind is Kind.KEM:
        names |= {"ciphertext": "CIPHERTEXTBYTES", "shared_secret": "BYTES"}
    else:
        names |= {"signature": "BYTES"}
    macros = {key: f"{prefix}CRYPTO_{name}" for key, name in (names | {"name": "ALGNAME"}).items()}
    values = preprocessor.constants((*headers, api), macros.values())
    sizes = {size: value for size in names if isinstance(value := values.get(macros[size]), int)}
    # Where a size cannot be read a macro is missing, and the name may be from the wrong branch.
    needed = names.keys() - ({"secret_key"} if "_keypair" not in text and opens else set())
    algorithm = values.get(macros["name"]) if sizes.keys() >= needed else None
    algorithm = algorithm if isinstance(algorithm, str) else None
    declares = "_keypair" in text or opens
    return DeclaredApi(kind, prefix or None, headers, declares, algorithm, sizes, api)


def has_nist_form(preprocessor: Preprocessor, read: DeclaredApi, call: Operation) -> bool:
    """Whether the text shows NIST's function or macro, with as many arguments as NIST gives it."""
    name = read.kind.c_function(call) if read.kind else "?"
    lists = re.findall(
        rf"{name}\)?\s{{0,9}}\(([^;)]{{0,999}})", preprocessor.unit(*read.headers, read.header).text
    )
    return any(one.count(",") + 1 == _ARGUMENTS[call] for one in lists)


def _kind(text: str) -> Kind | None:
    if "crypto_sign_keypair" in text and "crypto_kem_keypair" not in text:
        return Kind.SIGNATURE
    if "CRYPTO_CIPHERTEXTBYTES" in text or "crypto_kem_keypair" in text:
        return Kind.KEM
    return Kind.SIGNATURE if "CRYPTO_PUBLICKEYBYTES" in text and "CRYPTO_BYTES" in text else None


def _other_header(
    preprocessor: Preprocessor, sources: Sequence[str], is_needed: bool
) -> tuple[str, ...]:
    """One that no source includes may disagree with them, so it is the last resort."""
    declaring = [
        name
        for name in _OTHER_HEADERS
        if _KEYPAIR.search(preprocessor.unit(name).possible.get(name, ""))
    ]
    for name in declaring:
        if any(name in preprocessor.unit(source).possible for source in sources):
            return (name,)
    return tuple(declaring[:1]) if is_needed else ()
