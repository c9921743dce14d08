"""Call a function of this package with the arrays of one file, and save its outputs in another."""

import sys
from pkgutil import resolve_name

import numpy as np

function, asked, answered = sys.argv[1:]
with np.load(asked) as file:
    inputs = {name: array if array.ndim else array.item() for name, array in file.items()}
np.savez(answered, **resolve_name(f"{__package__}.{function}")(**inputs))
