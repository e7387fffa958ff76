"""How much longer than on a laptop the search for a hint may take here."""

import sys

# A browser's Python is about a third as fast. Given the same time, it would find fewer hints.
SLOWNESS = 3 if sys.platform == "emscripten" else 1
