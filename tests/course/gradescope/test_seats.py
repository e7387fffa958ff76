"""Which student of the roster a Gradescope user is."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogwork.course.errors import Ungradable
from cogwork.course.gradescope.seats import Seats

SEATS = Seats(
    {"ada": 0, "Bob": 1, "407": 2},
    {"ada": 0, "a.king@example.edu": 0, "bob": 1, "407": 2, "bob@example.org": 2},
)


@pytest.mark.parametrize(
    ("user", "owner"),
    [
        ({"email": " A.King@Example.edu"}, "ada"),
        ({"email": "bob@example.edu", "sid": None}, "Bob"),
        ({"email": "cy@example.edu", "sid": 407}, "407"),
        ({"email": "bob@example.org"}, "407"),
        ({"email": "a.king@example.edu", "sid": "999", "name": "Bob"}, "ada"),
    ],
)
def test_a_user_is_found_by_address_student_id_or_login(user, owner):
    assert SEATS.owner([user]) == owner


@pytest.mark.parametrize(
    ("users", "said"),
    [
        ([], "names no student"),
        ([{"email": "a.king@example.edu"}, {"email": "bob@example.edu"}], "group cannot"),
        ([{"email": "zed@example.edu", "id": 407, "name": "ada"}], "zed@example.edu is not on"),
        ([{"email": "ada@elsewhere.example"}], "is not on the roster"),
        ([{}], "Your account is not on"),
        ([{"email": "a.king@example.edu", "sid": "407"}], "fits 2 students"),
    ],
)
def test_no_one_is_guessed(users, said):
    with pytest.raises(Ungradable, match=said):
        SEATS.owner(users)


@given(st.sampled_from(["bob", "407", "ada"]) | st.text("Bob407 @"), st.sampled_from(["Bob", ""]))
def test_a_listed_address_never_gets_a_classmates_draw(sid, name):
    try:
        assert SEATS.owner([{"email": "a.king@example.edu", "sid": sid, "name": name}]) == "ada"
    except Ungradable as refusal:
        assert "fits 2 students" in str(refusal)
