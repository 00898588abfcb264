"""Tells an ST-Link by its USB ids."""

_VENDOR = 0x0483
# As in OpenOCD's interface/stlink.cfg, less the first generation, which has no serial number.
_PRODUCTS = {0x3748, 0x374B, 0x374D, 0x374E, 0x374F, 0x3752, 0x3753, 0x3754, 0x3755, 0x3757}


def is_st_link(vendor: int | None, product: int | None) -> bool:
    return vendor == _VENDOR and product in _PRODUCTS
