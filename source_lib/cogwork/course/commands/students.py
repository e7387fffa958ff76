"""List, merge and remove students."""


def students() -> None:
    """List, merge and remove students."""
    raise NotImplementedError
