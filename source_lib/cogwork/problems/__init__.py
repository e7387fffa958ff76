"""Problem families: each is one function from a random draw to a whole problem.

A lesson's families are in its problems.py, which students never get. Only the names in `__all__`
are public.
"""

from cogwork.problems.draws import Draw
from cogwork.problems.families import Problem, family

__all__ = ["Draw", "Problem", "family"]
