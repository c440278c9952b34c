"""The command line: turns arguments into calls of the public verbs."""

import gc
import os

# Idle BLAS threads spin on the cores that the search needs. This has to be said before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Imports make many objects and no garbage.
gc.set_threshold(200_000)
