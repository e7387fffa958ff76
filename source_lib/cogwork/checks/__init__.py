"""Compare an answer, name the mistake, show the verdict.

Students call `check`, `nudge`, `checklist` and `tally`. The other names define exercises.

Only the names in `__all__`, imported from `cogwork.checks` itself, are public. The modules of this
package are internal, and may change in any release.
"""

from cogwork.checks.authoring.definitions import (
    Array,
    Choice,
    Design,
    Equation,
    Exercise,
    Expression,
    Function,
    Ladder,
    Limit,
    Mistake,
    Number,
    Rule,
    Rung,
    Written,
)
from cogwork.checks.authoring.slipping import slips
from cogwork.checks.notebook import check, checklist, nudge
from cogwork.checks.tallying import tally

__all__ = [
    "Array",
    "Choice",
    "Design",
    "Equation",
    "Exercise",
    "Expression",
    "Function",
    "Ladder",
    "Limit",
    "Mistake",
    "Number",
    "Rule",
    "Rung",
    "Written",
    "check",
    "checklist",
    "nudge",
    "slips",
    "tally",
]
