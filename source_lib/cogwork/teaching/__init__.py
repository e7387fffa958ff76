"""What the lessons' exercises.py files share. It is for authors, and may change in any release."""
