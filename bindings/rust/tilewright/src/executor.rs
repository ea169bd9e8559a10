use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use tilewright_sys as sys;

use crate::ffi::{check, Raw};
use crate::memory::HOST;
use crate::{Context, ContextTextKey, Error, ExecutorFlag, Format, Gguf, GgufTensorKey, Memory, Result};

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

/// One weight matrix on one device, ready to compute Y\[m,n\] = X\[m,k\] * transpose(W\[n,k\]). Immutable, so any
/// number of threads may share it.
///
/// `'w` is the life of the weights that it borrows, which it cannot outlive:
///
/// ```compile_fail,E0505
/// # use tilewright::*;
/// let model = Gguf::open("model.gguf")?;
/// let executor = Executor::borrow(&Context::new("cpu", 0)?, model.matrix("w")?, ExecutorFlag::NONE)?;
/// drop(model);
/// executor.matmul(0, &[], &mut [])?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Executor<'w> {
    pub(crate) raw: Raw<sys::tw_executor>,
    pub(crate) device: String,
    _weights: PhantomData<Memory<'w>>,
}

// With this, the compiler keeps the weights until the executor is dropped, and not only until its last use.
impl Drop for Executor<'_> {
    fn drop(&mut self) {}
}

impl Executor<'static> {
    /// Packs a private copy of about the same size, which is the fastest. The weights are on the host, or on the
    /// context's device.
    #[doc(alias = "tw_executor_create")]
    pub fn new(context: &Context, weights: Matrix, flags: ExecutorFlag) -> Result<Self> {
        if flags.contains(ExecutorFlag::BORROW) {
            return Err(Error::invalid("Executor::new copies the weights; Executor::borrow takes BORROW".into()));
        }
        // SAFETY: it borrows nothing.
        unsafe { Self::create(context, weights, flags) }
    }
}

impl<'w> Executor<'w> {
    /// Runs on the weights in place, so they must be on the context's device. It adds [`ExecutorFlag::BORROW`].
    /// [`Gguf::create_executor`] borrows from a model without a lifetime, so one struct can hold both.
    pub fn borrow(context: &Context, weights: Matrix<'w>, flags: ExecutorFlag) -> Result<Self> {
        // SAFETY: the weights last for 'w.
        unsafe { Self::create(context, weights, flags | ExecutorFlag::BORROW) }
    }

    /// # Safety
    ///
    /// Weights that are borrowed outlive the executor.
    unsafe fn create(context: &Context, weights: Matrix, flags: ExecutorFlag) -> Result<Self> {
        let Matrix { format, n, k, data } = weights;
        let copies_from_host = data.device == HOST && !flags.contains(ExecutorFlag::BORROW);
        let source = if copies_from_host { HOST.into() } else { context.text(ContextTextKey::DEVICE)? };
        let (address, bytes) = data.on::<c_void>(&source, "weights")?;
        let mut out = ptr::null_mut();
        check(sys::tw_executor_create(context.raw.as_ptr(), format.0, n, k, address, bytes, flags.0, &mut out))?;
        Self::own(out, context)
    }

    /// # Safety
    ///
    /// `handle` is new, `context` made it, and its weights last for `'w`.
    pub(crate) unsafe fn own(handle: *mut sys::tw_executor, context: &Context) -> Result<Self> {
        let raw = Raw::new(handle, sys::tw_executor_destroy);
        Ok(Self { raw, device: context.text(ContextTextKey::DEVICE)?, _weights: PhantomData })
    }
}
