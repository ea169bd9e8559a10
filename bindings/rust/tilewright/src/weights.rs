use std::ops::Range;

use crate::{Format, Gguf, GgufTensorKey, Memory, Result};

/// Weights as a GGUF file stores them: `n` rows of `k`, one row after another.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'w> {
    /// How the weights are encoded.
    pub format: Format,
    /// Rows.
    pub n: i64,
    /// Weights in a row: a multiple of the format's block.
    pub k: i64,
    /// The rows, at any alignment.
    pub data: Memory<'w>,
}

impl Gguf {
    /// The tensor with a name, in the mapped file. If it has several matrices, their rows follow each other.
    pub fn matrix(&self, name: &str) -> Result<Matrix<'_>> {
        let tensor = self.tensor_find(name)?;
        let get = |key| self.tensor_get(tensor, key);
        Ok(Matrix {
            format: Format(get(GgufTensorKey::FORMAT)? as i32),
            n: get(GgufTensorKey::N)?.saturating_mul(get(GgufTensorKey::MATRICES)?),
            k: get(GgufTensorKey::K)?,
            data: self.tensor_data(tensor)?.into(),
        })
    }
}

/// What an [`Executor`](crate::Executor) is made from: a [`Matrix`], a [shard](Matrix::shard) of one, or a stack of
/// [experts](Matrix::experts).
#[derive(Clone, Debug)]
pub struct Weights<'w> {
    pub(crate) matrix: Matrix<'w>,
    pub(crate) selection: Selection,
}

#[derive(Clone, Debug)]
pub(crate) enum Selection {
    Whole,
    Shard { rows: Range<i64>, columns: Range<i64> },
    Experts(i64),
}

impl<'w> From<Matrix<'w>> for Weights<'w> {
    fn from(matrix: Matrix<'w>) -> Self {
        Self { matrix, selection: Selection::Whole }
    }
}

impl<'w> Matrix<'w> {
    /// Some of its rows, and a range of depth in whole blocks. An executor reads and copies no other byte.
    #[doc(alias = "tw_executor_create_shard")]
    pub fn shard(self, rows: Range<i64>, columns: Range<i64>) -> Weights<'w> {
        Weights { matrix: self, selection: Selection::Shard { rows, columns } }
    }

    /// Its rows as a stack of `count` experts, of n / `count` rows each.
    #[doc(alias = "tw_executor_create_experts")]
    pub fn experts(self, count: i64) -> Weights<'w> {
        Weights { matrix: self, selection: Selection::Experts(count) }
    }
}
