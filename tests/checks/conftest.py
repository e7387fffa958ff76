"""Judge an answer as a notebook would, without a notebook."""

import json

import pint
import pytest

from cogwork.checks import Exercise
from cogwork.checks.authoring.compiling import compile_exercises
from cogwork.checks.judging.judge import judge
from cogwork.checks.probing.probe import probe, question


@pytest.fixture(scope="session")
def units():
    return pint.UnitRegistry()


@pytest.fixture(scope="session")
def checker():
    """`checker(Number(2))` is a function from an answer, named x, to its verdict."""

    def make(answer):
        compiled = compile_exercises([Exercise("00-x", nudge="Start small.", x=answer)])
        key = compiled.practice["exercises"]["00-x"]

        def verdict(value, **namespace):
            seen = [probe(question(part), {"x": value, **namespace}) for part in key["parts"]]
            # What the probe saw must survive the trip to another process.
            return judge(key, json.loads(json.dumps(seen, allow_nan=False)))

        verdict.key, verdict.unseen = key, compiled.unseen.get("00-x")
        return verdict

    return make
