"""Keep results and marks in the grading folder, which is an nbgrader course."""
