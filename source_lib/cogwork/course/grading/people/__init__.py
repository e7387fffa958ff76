"""Who is who: one student across lessons and platforms, and the members of groups."""
