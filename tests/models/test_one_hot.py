import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from scorematch.models.one_hot import LeanOneHot

STATES = 4


@settings(derandomize=True, deadline=None)
@given(arrays(np.int8, array_shapes(min_dims=2, max_dims=2, max_side=9), elements=st.integers(0, STATES - 1)))
def test_products_are_those_of_the_dense_matrix(x):
    dense, lean = np.eye(STATES)[x].reshape(len(x), -1), LeanOneHot.of(x, STATES, np.float64)
    right, left = (np.random.default_rng(0).normal(size=(rows, 3)) for rows in dense.T.shape)
    np.testing.assert_allclose(lean @ right, dense @ right, atol=1e-12)
    np.testing.assert_allclose(lean.T @ left, dense.T @ left, atol=1e-12)
    assert lean.others.nnz == x.size - sum(np.bincount(column).max() for column in x.T)
