"""Rows of states as sparse one-hot matrices, with m columns a site."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse


def one_hot(x: np.ndarray, m: int, dtype: type) -> sparse.csr_array:
    n, d = x.shape
    columns = (x + np.arange(0, d * m, m, dtype=np.int32)).ravel()
    starts = np.arange(0, n * d + 1, d, dtype=np.int32)
    return sparse.csr_array((np.ones(n * d, dtype), columns, starts), shape=(n, d * m))


@dataclass(frozen=True)
class LeanOneHot:
    """Stores nothing for each site's commonest state, which the others imply. Products save that share."""

    others: sparse.csr_array
    commonest: np.ndarray  # a column for each site
    transposed: bool = False

    @classmethod
    def of(cls, x: np.ndarray, m: int, dtype: type) -> "LeanOneHot":
        matrix, d = one_hot(x, m, dtype), x.shape[1]
        commonest = np.bincount(matrix.indices, minlength=d * m).reshape(d, m).argmax(axis=1)
        matrix.data[:] = (x != commonest.astype(x.dtype)).ravel()
        matrix.eliminate_zeros()
        return cls(matrix, commonest + m * np.arange(d))

    @property
    def T(self) -> "LeanOneHot":
        return replace(self, transposed=not self.transposed)

    def __matmul__(self, matrix: np.ndarray) -> np.ndarray:
        by_site = len(self.commonest), -1, matrix.shape[1]
        if self.transposed:
            product = self.others.T @ matrix
            totals = np.ones(len(matrix), matrix.dtype) @ matrix
            product[self.commonest] = totals - product.reshape(by_site).sum(axis=1)
        else:
            usual = matrix[self.commonest]
            product = self.others @ (matrix.reshape(by_site) - usual[:, None]).reshape(matrix.shape)
            product += usual.sum(axis=0)
        return product
