"""Run a rebuilt notebook in a process of its own, and judge its answers."""
