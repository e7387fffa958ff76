"""The half of a check that runs beside the student's code. It never sees a right answer."""
