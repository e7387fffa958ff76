"""What differs when each student has a draw of their own: whose it is, and whose it fits."""
