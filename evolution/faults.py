"""What can go wrong between the sidecar and a model."""

from design_tools.errors import DesignError


class Void(Exception):
    """The harness or the API failed, which says nothing about the design."""


class Blind(Void):
    """The model takes no pictures."""


class Halt(DesignError):
    """Trying again cannot help, as with a bad key."""


class OverBudget(Halt):
    pass


class UsedUp(Halt):
    """The account's allowance, which comes back in time."""


class Unreachable(Halt):
    pass


def is_engine_fault(error: str) -> bool:
    """Whether a tool's error is the engine's doing, and not the caller's."""
    return error.startswith(("engine_crashed", "engine fault", "storage failed"))
