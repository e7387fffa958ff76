"""The half of a check that compares with the key. It runs no student code."""
