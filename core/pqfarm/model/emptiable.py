"""For a field in which empty text means "remove it", whereas null means "leave it"."""

from pydantic import ValidatorFunctionWrapHandler, WrapValidator


def _empty_or_valid(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    return "" if isinstance(value, str) and not value.strip() else validate(value)


OR_EMPTY = WrapValidator(_empty_or_valid)
