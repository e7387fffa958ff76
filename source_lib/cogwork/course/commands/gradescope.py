"""Write an autograder zip for Gradescope."""


def gradescope() -> None:
    """Write an autograder zip for Gradescope."""
    raise NotImplementedError
