"""The names and prototypes under which libraries offer each call."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from pqfarm.c_api.declarations import Argument, Function, Returns, Shape
from pqfarm.model.operations import ApiCall, Operation, OptionalCall


class ArgumentRole(StrEnum):
    """What an argument is, and the names that prototypes give it."""

    PK = "c?pk|pub(lic)?_?(key)?|ek|vk|verif[a-z]*_?key"
    SK = "c?sk|(secret|priv(ate)?|sign(ing)?)_?key|priv|dk"
    CT = "ct|c|cipher_?text"
    SS = "ss|k|key|shared_?(secret|key)"
    SIGNATURE = "sig(nature)?|sm|signed_?(msg|message)"
    MESSAGE = "m|msg|message"
    CONTEXT = "(ctx|context)(_str)?"
    PREFIX = "pre(fix)?"
    SEED = "seeds?|coins|(add)?rnd|random(ness)?|xi"
    MU = "mu"
    DIGEST = "ph|digest"
    HASH = "(pre_?)?hash_?(alg(orithm)?|id|function)?"
    EXTERNAL_MU = "ext(ernal)?_?mu"


_SWITCHES = {ArgumentRole.HASH, ArgumentRole.EXTERNAL_MU}
_OF_ANY_LENGTH = {
    ArgumentRole.MESSAGE,
    ArgumentRole.CONTEXT,
    ArgumentRole.PREFIX,
    ArgumentRole.DIGEST,
}
_LENGTH_NAME = re.compile(r"|\w*(len(gth)?|size|sz|bytes)\w*", re.I)


@dataclass(frozen=True)
class Style:
    tail: str
    """A pattern for what follows the library's prefix in the function's name."""
    outputs: tuple[ArgumentRole, ...]
    inputs: tuple[ArgumentRole, ...]
    """In the usual order, which counts only where the arguments' names say nothing."""
    may_take_seed: bool = False


@dataclass(frozen=True)
class Slot:
    """One argument of a function that fits a style."""

    role: ArgumentRole
    argument: Argument
    is_length: bool = False


@dataclass(frozen=True)
class Offer:
    function: Function
    slots: tuple[Slot, ...]

    def takes(self, role: ArgumentRole) -> bool:
        return any(slot.role is role for slot in self.slots)

    def array_size(self, role: ArgumentRole) -> str:
        return next((slot.argument.array_size for slot in self.slots if slot.role is role), "")

    def expression(
        self, values: Mapping[ArgumentRole, tuple[str, str]], full: str = "CRYPTO_BYTES"
    ) -> str:
        """C that is 0 on success. `values` has each argument, and its length or where that goes."""
        texts = []
        for slot in self.slots:
            text = values[slot.role][slot.is_length]
            is_other_width = slot.argument.type != "size_t"
            is_pointer = slot.argument.shape is Shape.INTEGER_POINTER
            texts.append(f"(void *){text}" if is_pointer and is_other_width else text)
        forms = {Returns.NOTHING: "({}, 0)", Returns.TRUTH: "!{}"}
        call = forms.get(self.function.returns, "{}").format(
            f"{self.function.name}({', '.join(texts)})"
        )
        if sum(slot.role is ArgumentRole.SIGNATURE for slot in self.slots) != 1:
            return call
        # With no argument for its length, a signature always has the full size.
        length = values[ArgumentRole.SIGNATURE][1]
        if self.takes(ArgumentRole.SK):
            return f"*{length} = {full}, {call}"
        return f"{length} != {full} || {call}"


_KEYPAIR = "(key_?pair|key_?gen|gen(erate)?_?key_?(pair|s)?)"
_ENCAPS = "enc(aps?|apsulate)?"
_DECAPS = "dec(aps?|apsulate)?"
_SIGN = "((sign_)?signature|(sign_)?detached|sign)"
_VERIFY = "(sign_)?verify(_detached)?"
_OPEN = "(sign_)?open"
_SEEDED = "(_(derand|internal|seed(ed)?|(from|with)_seed|det(erministic)?))?"
_HEDGED = "(_(derand|seeded|with_seed))?"
_CONTEXT = "(_?(with_)?(ctx|context)(_str)?)?"
_MU = "_ext(ernal)?_?mu"
_STEM = re.compile(rf"(\w*?)_?(?:{_KEYPAIR}|{_DECAPS}|verify|open)(?:_\w*)?", re.I)

_PK, _SK, _SIG, _M, _CTX = (
    ArgumentRole.PK,
    ArgumentRole.SK,
    ArgumentRole.SIGNATURE,
    ArgumentRole.MESSAGE,
    ArgumentRole.CONTEXT,
)


def _signing(tail: str, *inputs: ArgumentRole) -> Style:
    return Style(tail, (_SIG,), (*inputs, _SK), may_take_seed=ArgumentRole.SEED not in inputs)


def _verifying(tail: str, *inputs: ArgumentRole) -> Style:
    return Style(tail, (), (_SIG, *inputs, _PK))


STYLES: dict[ApiCall, Style] = {
    Operation.KEYPAIR: Style(_KEYPAIR, (_PK, _SK), ()),
    Operation.ENCAPS: Style(_ENCAPS, (ArgumentRole.CT, ArgumentRole.SS), (_PK,)),
    Operation.DECAPS: Style(f"{_DECAPS}(_internal)?", (ArgumentRole.SS,), (ArgumentRole.CT, _SK)),
    Operation.SIGN: _signing("(sign)?", _M),
    Operation.VERIFY: Style(_OPEN, (_M,), (_SIG, _PK)),
    OptionalCall.KEYPAIR_FROM_SEED: Style(
        f"{_KEYPAIR}{_SEEDED}|seed_keypair", (_PK, _SK), (ArgumentRole.SEED,)
    ),
    OptionalCall.ENCAPS_FROM_SEED: Style(
        _ENCAPS + _SEEDED, (ArgumentRole.CT, ArgumentRole.SS), (_PK, ArgumentRole.SEED)
    ),
    OptionalCall.SIGN_DETACHED: _signing(_SIGN + _HEDGED, _M),
    OptionalCall.VERIFY_DETACHED: _verifying(_VERIFY, _M),
    OptionalCall.SIGN_IN_CONTEXT: _signing(_SIGN + _CONTEXT + _HEDGED, _M, _CTX),
    OptionalCall.VERIFY_IN_CONTEXT: _verifying(_VERIFY + _CONTEXT, _M, _CTX),
    OptionalCall.SIGN_ATTACHED_IN_CONTEXT: _signing(f"(sign)?{_CONTEXT}", _M, _CTX),
    OptionalCall.OPEN_IN_CONTEXT: Style(_OPEN + _CONTEXT, (_M,), (_SIG, _CTX, _PK)),
    OptionalCall.SIGN_INTERNAL: _signing(
        f"{_SIGN}_internal", _M, ArgumentRole.PREFIX, ArgumentRole.SEED
    ),
    OptionalCall.VERIFY_INTERNAL: _verifying(f"{_VERIFY}_internal", _M, ArgumentRole.PREFIX),
    OptionalCall.SIGN_MU: _signing(_SIGN + _MU, ArgumentRole.MU),
    OptionalCall.VERIFY_MU: _verifying(_VERIFY + _MU, ArgumentRole.MU),
    OptionalCall.SIGN_PRE_HASH: _signing(f"{_SIGN}_pre_?hash_shake_?256", _M, _CTX),
    OptionalCall.VERIFY_PRE_HASH: _verifying(f"{_VERIFY}_pre_?hash_shake_?256", _M, _CTX),
    OptionalCall.SIGN_DIGEST: _signing(f"{_SIGN}_pre_?hash(_internal)?", ArgumentRole.DIGEST, _CTX),
    OptionalCall.VERIFY_DIGEST: _verifying(
        f"{_VERIFY}_pre_?hash(_internal)?", ArgumentRole.DIGEST, _CTX
    ),
}
_ATTACHED = {Operation.SIGN, OptionalCall.SIGN_ATTACHED_IN_CONTEXT}


def stems_of(names: Sequence[str]) -> list[str]:
    """What the names of each API among them start with, such as `crypto_kem`."""
    return list(dict.fromkeys(found[1] for found in map(_STEM.fullmatch, names) if found))


def offers_under(stem: str, functions: Mapping[str, Function]) -> dict[ApiCall, Offer]:
    tails = {
        name.removeprefix(stem).lstrip("_").lower(): function
        for name, function in functions.items()
        if name.startswith(stem) and function.returns is not Returns.OTHER
    }
    # `sign` attaches the message in an API that can open it again, and nowhere else.
    can_open = any(re.fullmatch(_OPEN + _CONTEXT, tail) for tail in tails)
    offers: dict[ApiCall, Offer] = {}
    for call, style in STYLES.items():
        for tail in sorted(tails, key=len):
            is_attached = can_open and bool(re.fullmatch(f"(sign)?{_CONTEXT}", tail))
            if is_attached == (call in _ATTACHED) and re.fullmatch(style.tail, tail):
                offer = fitted(tails[tail], style)
                if offer and offer.takes(ArgumentRole.HASH) == offer.takes(ArgumentRole.DIGEST):
                    offers.setdefault(call, offer)
    return offers


def usual_offer(name: str, style: Style) -> Offer:
    """For a macro, whose arguments have no types."""
    slots = []
    for role in (*style.outputs, *style.inputs):
        slots.append(Slot(role, Argument("", Shape.BYTES)))
        if role in (_SIG, *_OF_ANY_LENGTH):
            shape = Shape.INTEGER_POINTER if role in style.outputs else Shape.INTEGER
            slots.append(Slot(role, Argument("", shape), is_length=True))
    return Offer(Function(name, Returns.STATUS, ()), tuple(slots))


def role_named(name: str) -> ArgumentRole | None:
    plain = re.sub(r"^(out|in)_|_(out|in|bytes)$", "", name.lower())
    return next((role for role in ArgumentRole if re.fullmatch(role, plain)), None)


def fitted(function: Function, style: Style) -> Offer | None:
    buffers = [one for one in function.arguments if one.shape is Shape.BYTES]
    usual = [*style.outputs, *style.inputs]
    if style.may_take_seed and len(buffers) > len(usual):
        usual.insert(-1, ArgumentRole.SEED)
    if (roles := _roles(buffers, usual)) is None:
        return None
    slots = tuple(_slots(function.arguments, roles, style))
    measured = {slot.role for slot in slots if slot.is_length}
    if len(slots) < len(function.arguments) or _OF_ANY_LENGTH & set(roles) - measured:
        return None
    return Offer(function, slots)


def _roles(buffers: list[Argument], usual: list[ArgumentRole]) -> list[ArgumentRole] | None:
    named = [role_named(one.name) for one in buffers]
    left = [role for role in usual if role not in named]
    if len(named) != len(usual) or len(left) != named.count(None):
        return None
    roles = [role or left.pop(0) for role in named]
    return roles if named.count(None) <= 1 or roles == usual else None


def _slots(
    arguments: Sequence[Argument], roles: list[ArgumentRole], style: Style
) -> Iterator[Slot]:
    """Up to the first argument that has no place. A length follows its buffer."""
    pending, last = iter(roles), None
    for one in arguments:
        if one.shape is Shape.BYTES:
            last = next(pending)
            if one.is_const and last in style.outputs:
                return
            yield Slot(last, one)
            continue
        if (switch := role_named(one.name)) in _SWITCHES:
            yield Slot(switch, one)
        elif last and _is_length_of(last, one, style):
            yield Slot(last, one, is_length=True)
        else:
            return
        last = None


def _is_length_of(role: ArgumentRole, argument: Argument, style: Style) -> bool:
    if role in (_SIG, *_OF_ANY_LENGTH):
        return argument.shape is (Shape.INTEGER_POINTER if role in style.outputs else Shape.INTEGER)
    return argument.shape is Shape.INTEGER and bool(_LENGTH_NAME.fullmatch(argument.name))
