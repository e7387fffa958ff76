"""Gradescope: `packing` writes the autograder zip, and `autograder` is what runs there."""
