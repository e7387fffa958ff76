"""How long a check takes, over every exercise: python tests/benchmarks/checks.py"""

import contextlib
import io
import statistics
import time
from pathlib import Path

import numpy as np
import sympy as sp
from sympy.core.cache import clear_cache

from cogwork.checks import Exercise, Expression, check
from cogwork.checks.authoring.compiling import load_exercises
from cogwork.checks.notebook import NotPassed

SOLUTIONS = Path(__file__).resolve().parents[2] / "solutions"
REPEATS = 3


def seconds(work, *arguments):
    """The median of a few runs, none of which finds the last one's results in SymPy's cache."""
    times = []
    for _ in range(REPEATS):
        clear_cache()
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run_check(exercise, answers):
    """What a test cell does: find and decode the key, probe, judge and show the verdict."""
    with contextlib.redirect_stdout(io.StringIO()) as shown, contextlib.suppress(NotPassed):
        exec(f"check({exercise.id!r})", {"check": check, **answers})
    if not shown.getvalue():
        raise SystemExit(f"{exercise.id} has no key. Run `cogwork release` first.")


def simplify_differences(pairs):
    for answer, right in pairs:
        sp.simplify(answer - right)


def as_expression(answer):
    if isinstance(answer, sp.Equality):
        return answer.lhs - answer.rhs
    return sp.Matrix(answer) if np.ndim(answer) else sp.sympify(answer)


def attempts(exercise):
    """The right answer, and the first known mistake of each part."""
    answers = exercise.answers.items()
    yield {name: answer.right for name, answer in answers}
    yield {name: a.mistakes[0].answer if a.mistakes else a.right for name, a in answers}


def measure():
    """The times of all checks, of the symbolic ones, and of `simplify` on those same answers."""
    every, symbolic, peer = [], [], []
    for path in sorted(SOLUTIONS.glob("*/exercises.py")):
        exercises = [e for e in load_exercises(path) if isinstance(e, Exercise)]
        with contextlib.chdir(path.parent):
            for exercise in exercises:
                right, wrong = attempts(exercise)
                run_check(exercise, right)  # Load the imports.
                for answers in (right, wrong):
                    every.append((seconds(run_check, exercise, answers), exercise.id))
                if all(isinstance(answer, Expression) for answer in exercise.answers.values()):
                    # A right answer typed exactly as the reference would cost `simplify` nothing.
                    pairs = [(as_expression(wrong[n]), as_expression(right[n])) for n in right]
                    simplify_differences(pairs)
                    symbolic.append(every[-1])
                    peer.append((seconds(simplify_differences, pairs), exercise.id))
    return every, symbolic, peer


def main():
    every, symbolic, peer = measure()
    rows = {"every check": every, "symbolic check": symbolic, "sympy.simplify(a - b)": peer}
    print(f"{'':24}{'attempts':>9}{'median':>11}{'worst':>11}")
    for title, times in rows.items():
        median, (worst, where) = statistics.median(t for t, _ in times), max(times)
        print(f"{title:24}{len(times):9}{1e3 * median:8.1f} ms{1e3 * worst:8.1f} ms  {where}")
    ratios = [ours / theirs for (ours, _), (theirs, _) in zip(symbolic, peer, strict=True)]
    print(f"{'check / simplify':33}{statistics.median(ratios):11.2f}{max(ratios):11.2f}")


if __name__ == "__main__":
    main()
