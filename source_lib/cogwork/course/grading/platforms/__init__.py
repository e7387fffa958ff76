"""Rosters and grade sheets, as Canvas, Moodle and spreadsheets write them."""
