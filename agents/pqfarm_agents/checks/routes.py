"""Which function of an implementation's API can express a single call, and with what buffers."""

from collections.abc import Iterator
from dataclasses import dataclass

from pqfarm.model.operations import ApiCall, Buffer, Operation, OptionalCall
from pqfarm.model.vectors import Interface, SingleCall
from pqfarm_agents.session.messages import Hello

_MAX_CONTEXT_BYTES = 288
_MU_BYTES = 64
_KEM_BUFFERS = {"pk": Buffer.PUBLIC_KEY, "sk": Buffer.SECRET_KEY, "ct": Buffer.CIPHERTEXT}


@dataclass(frozen=True)
class Route:
    function: ApiCall
    inputs: dict[Buffer, bytes]
    outputs: dict[Buffer, bytes]


def functions_for(call: SingleCall) -> set[OptionalCall]:
    return {one.function for one in _routes(call) if isinstance(one.function, OptionalCall)}


def route(call: SingleCall, hello: Hello) -> Route | str:
    """The first route that the program has, or else why the case cannot be expressed."""
    if call.operation not in hello.operations:
        return "it only verifies"
    sizes = hello.sizes
    lengths = {"pk": sizes.public_key, "sk": sizes.secret_key, "ct": sizes.ciphertext}
    for name, size in lengths.items():
        if name in call.inputs and len(call.inputs[name]) != size:
            return f"the API has no length for {name}, so it cannot be given a wrong one"
    if len(call.inputs.get("prefix", b"")) > _MAX_CONTEXT_BYTES:
        return "the prefix is too long"
    if call.interface is Interface.MU and len(call.inputs["msg"]) != _MU_BYTES:
        return f"mu does not have {_MU_BYTES} bytes"
    routes = list(_routes(call))
    for one in routes:
        # Signature and message are joined for crypto_sign_open, which hides where one ends.
        signature = call.inputs.get("signature")
        if one.function is Operation.VERIFY and len(signature or b"") != sizes.signature:
            continue
        if isinstance(one.function, Operation) or one.function in hello.optional_calls:
            return one
    return f"api.h has no {routes[0].function}"


def message_room(call: SingleCall, signature_bytes: int) -> int:
    """A signature that is too long takes its excess from the message's room."""
    excess = len(call.inputs.get("signature", b"")) - signature_bytes
    return len(call.inputs.get("msg", b"")) + max(0, excess)


def _routes(call: SingleCall) -> Iterator[Route]:
    inputs = {_KEM_BUFFERS[name]: call.inputs[name] for name in call.inputs.keys() & _KEM_BUFFERS}
    if call.operation in (Operation.SIGN, Operation.VERIFY):
        yield from _signature_routes(call, inputs)
        return
    written = {buffer.field: buffer for buffer in call.operation.writes}
    yield Route(call.operation, inputs, {written[name]: one for name, one in call.outputs.items()})


def _signature_routes(call: SingleCall, key: dict[Buffer, bytes]) -> Iterator[Route]:
    signs, message = call.operation is Operation.SIGN, call.inputs["msg"]
    signature = call.outputs["signature"] if signs else call.inputs["signature"]

    def through(signing: ApiCall, verifying: ApiCall, context: bytes = b"") -> Route:
        inputs = key | {Buffer.MESSAGE: message, Buffer.CONTEXT: context}
        signed = signature + message if signing is Operation.SIGN else signature
        if signs:
            return Route(signing, inputs, {Buffer.SIGNED_MESSAGE: signed})
        return Route(verifying, inputs | {Buffer.SIGNED_MESSAGE: signed}, {})

    internal = OptionalCall.SIGN_INTERNAL, OptionalCall.VERIFY_INTERNAL
    if call.interface is Interface.MU:
        yield through(OptionalCall.SIGN_MU, OptionalCall.VERIFY_MU)
    elif call.interface is Interface.INTERNAL:
        yield through(*internal, call.inputs["prefix"])
    else:
        context = call.inputs["context"]
        yield through(OptionalCall.SIGN_IN_CONTEXT, OptionalCall.VERIFY_IN_CONTEXT, context)
        if not context:
            yield through(OptionalCall.SIGN_DETACHED, OptionalCall.VERIFY_DETACHED)
            yield through(Operation.SIGN, Operation.VERIFY)
        yield through(*internal, bytes([0, len(context)]) + context)
