"""What this machine offers."""

from typing import NamedTuple

from warpmatch import _core


class Device(NamedTuple):
    """``description`` says what it is, or why it cannot be used."""

    name: str
    usable: bool
    description: str


def devices() -> list[Device]:
    """The CPU, then each GPU. This starts CUDA where there is a driver."""
    return [Device(*row) for row in _core.devices()]
