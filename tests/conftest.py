import os
import signal

os.environ["COLUMNS"] = "100"  # or messages would be wrapped to the terminal that runs the tests
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or each import of NumPy spins a thread on the other core

# A shell starts background jobs with Ctrl-C ignored, which processes under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
