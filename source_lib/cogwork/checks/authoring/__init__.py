"""What an author defines, and how that is compiled to plain data."""
