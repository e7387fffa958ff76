"""The term's rules: read from term.toml, applied to each record, and summed into a total."""
