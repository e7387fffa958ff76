"""One file for each platform, behind `interface.Platform`, and the sheets that they write."""
