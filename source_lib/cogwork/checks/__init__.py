"""Compare an answer, name the mistake, show the verdict.

Students call `check`, `nudge`, `checklist`, `tally` and `another_problem`, and in a problem set
`sign_in` and `show_problem`. The other names define exercises.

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
from cogwork.checks.personal import show_problem, sign_in
from cogwork.checks.practice import another_problem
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
    "another_problem",
    "check",
    "checklist",
    "nudge",
    "show_problem",
    "sign_in",
    "slips",
    "tally",
]
