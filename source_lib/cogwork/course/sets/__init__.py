"""Problem sets for credit: drawn once, stored in assigned/, and handed out."""
