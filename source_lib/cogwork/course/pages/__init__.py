"""Pages of HTML that need no script and no network."""
