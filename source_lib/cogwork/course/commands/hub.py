"""Hand out and collect on a JupyterHub."""


def hub() -> None:
    """Hand out and collect on a JupyterHub."""
    raise NotImplementedError
