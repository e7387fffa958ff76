"""Grade a class. `pipeline` lists the stages, and `scoring` follows one submission through them.

The worker lives in this package, so nothing is imported here.
"""
