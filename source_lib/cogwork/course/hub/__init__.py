"""Hand out and collect on a JupyterHub: through nbgrader's exchange, or for nbgitpuller."""
