"""Why a service turns a request down. Input that is plainly wrong is `BadInput`."""


class Refusal(Exception):
    status: int


class Unauthenticated(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class TooMany(Refusal):
    status = 429
