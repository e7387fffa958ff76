"""Find who handed in which files, and read them."""
