"""Linear systems of the form (scale RᵀR + ridge I) x = b."""

import numpy as np
from scipy.linalg import blas, lapack

from bench_methods.arrays import Floats


def ridge_factor(rows: Floats, scale: float, ridge: float) -> Floats:
    """The Cholesky factor, in the lower triangle."""
    matrix = blas.dsyrk(scale, rows.T, lower=1)
    np.einsum("ii->i", matrix)[:] += ridge
    factor, failed = lapack.dpotrf(matrix, lower=1, overwrite_a=1, clean=0)
    if failed:
        raise np.linalg.LinAlgError(f"a ridge of {ridge:g} leaves the matrix singular")
    return factor


def ridge_solve(rows: Floats, scale: float, ridge: float, vector: Floats) -> Floats:
    if rows.shape[1] <= len(rows):
        return lapack.dpotrs(ridge_factor(rows, scale, ridge), vector, lower=1)[0]
    # Woodbury's identity swaps the matrix of columns for the smaller one of rows.
    dual = lapack.dpotrs(ridge_factor(rows.T, scale, ridge), rows @ vector, lower=1)[0]
    return (vector - scale * dual @ rows) / ridge
