"""Make one notebook to run, from the lesson's own cells and the student's work."""
