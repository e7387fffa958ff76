"""Lay out a new lesson."""


def new() -> None:
    """Lay out a new lesson."""
    raise NotImplementedError
