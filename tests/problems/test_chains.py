"""A drawn chain is a machine that could work, and its picture agrees with its words."""

import numpy as np
import pytest

from cogwork.problems import Draw
from cogwork.teaching.chains import draw_chain


@pytest.mark.parametrize("lifting", [False, True])
def test_the_picture_agrees_with_the_words_and_only_a_hoist_has_a_cable(lifting):
    kinds = set()
    for seed in range(30):
        chain = draw_chain(Draw(np.random.default_rng(seed)), 2, end="slider", lifting=lifting)
        alt = chain.figure().alt
        assert ("positive upwards" in alt) == ("vertically" in chain.layout) == lifting
        assert ("A rack and pinion" in alt) == ("drives a rack" in chain.layout)
        kinds.add(chain.stages[-1].kind)
    assert kinds == ({"screw", "rack", "drum"} if lifting else {"screw", "rack"})


@pytest.mark.parametrize("quantity", ["damping", "stiffness"])
def test_a_damper_or_spring_left_unreflected_is_a_known_slip(quantity):
    chain = draw_chain(Draw(np.random.default_rng(1)), 2)
    (size,) = chain.place(quantity, -1)
    mistakes = chain.felt_answer(quantity).mistakes
    assert any(np.isclose(one.answer, size) and "reflected too" in one.hint for one in mistakes)
