"""What a student does: get the lessons, open them, and see how the work stands."""
