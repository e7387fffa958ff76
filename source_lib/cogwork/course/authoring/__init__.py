"""What an author does: check the masters, release them, and hand them out."""
