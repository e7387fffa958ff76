"""Write grades, feedback and reports from the gradebook."""
