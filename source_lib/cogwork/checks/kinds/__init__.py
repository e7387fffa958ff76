"""The kinds of answer. A new one is a definition, a file here, and an entry in `KINDS`."""

from cogwork.checks.authoring.definitions import Answer
from cogwork.checks.kinds.base import Kind
from cogwork.checks.kinds.choice import ChoiceKind
from cogwork.checks.kinds.design import DesignKind
from cogwork.checks.kinds.equation import EquationKind
from cogwork.checks.kinds.expression import ExpressionKind
from cogwork.checks.kinds.function import FunctionKind
from cogwork.checks.kinds.number import NumberKind
from cogwork.checks.schema import Question

# The first that fits is taken, so a special case stands before its general one.
KINDS: tuple[Kind, ...] = (
    DesignKind(),
    NumberKind(),
    EquationKind(),
    ExpressionKind(),
    FunctionKind(),
    ChoiceKind(),
)


def kind_of(part: Question) -> Kind:
    """The kind of a question, or of a part of any key."""
    for kind in KINDS:
        if kind.owns(part):
            return kind
    raise LookupError(f"{part['kind']!r} is no kind of answer")


def kind_defined_by(answer: Answer) -> Kind:
    """The kind of an answer in a lesson's exercises.py."""
    for kind in KINDS:
        if isinstance(answer, kind.definition):
            return kind
    raise TypeError(f"{answer!r} is no kind of answer; wrap it in Number, Expression or the like")
