use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;

use tilewright_sys as sys;

use crate::ffi::{check, Raw};
use crate::memory::HOST;
use crate::weights::Selection;
use crate::{Context, ContextTextKey, Error, ExecutorFlag, Format, Matrix, Memory, Result, Weights};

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
///
/// One that is joined, gated or biased outlives the executors that it is made of, but not the weights of either:
///
/// ```compile_fail,E0505
/// # use tilewright::*;
/// let (model, cpu) = (Gguf::open("model.gguf")?, Context::new("cpu", 0)?);
/// let packed = Executor::new(&cpu, model.matrix("q")?, ExecutorFlag::NONE)?;
/// let joined = packed.join(&Executor::borrow(&cpu, model.matrix("k")?, ExecutorFlag::NONE)?)?;
/// drop(model);
/// joined.matmul(0, &[], &mut [])?;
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
    pub fn new<'a>(context: &Context, weights: impl Into<Weights<'a>>, flags: ExecutorFlag) -> Result<Self> {
        if flags.contains(ExecutorFlag::BORROW) {
            return Err(Error::invalid("Executor::new copies the weights; Executor::borrow takes BORROW".into()));
        }
        // SAFETY: it borrows nothing.
        unsafe { Self::create(context, weights.into(), flags) }
    }
}

impl<'w> Executor<'w> {
    /// Runs on the weights in place, so they must be on the context's device. It adds [`ExecutorFlag::BORROW`].
    /// [`Gguf::create_executor`](crate::Gguf::create_executor) borrows from a model without a lifetime, so one struct
    /// can hold both.
    pub fn borrow(context: &Context, weights: impl Into<Weights<'w>>, flags: ExecutorFlag) -> Result<Self> {
        // SAFETY: the weights last for 'w.
        unsafe { Self::create(context, weights.into(), flags | ExecutorFlag::BORROW) }
    }

    /// # Safety
    ///
    /// Weights that are borrowed outlive the executor.
    unsafe fn create(context: &Context, weights: Weights, flags: ExecutorFlag) -> Result<Self> {
        let Matrix { format: Format(format), n, k, data } = weights.matrix;
        let copies_from_host = data.device == HOST && !flags.contains(ExecutorFlag::BORROW);
        let source = if copies_from_host { HOST.into() } else { context.text(ContextTextKey::DEVICE)? };
        let (address, bytes) = data.on::<c_void>(&source, "weights")?;
        let (on, flags, mut out) = (context.raw.as_ptr(), flags.0, ptr::null_mut());
        check(match weights.selection {
            Selection::Whole => sys::tw_executor_create(on, format, n, k, address, bytes, flags, &mut out),
            Selection::Shard { rows, columns } => {
                let [(row, rows), (column, columns)] =
                    [rows, columns].map(|r| (r.start, r.end.saturating_sub(r.start)));
                sys::tw_executor_create_shard(
                    on, format, n, k, address, bytes, flags, row, rows, column, columns, &mut out,
                )
            }
            Selection::Experts(count) if count < 1 || n % count != 0 => {
                return Err(Error::invalid(format!("{n} rows do not divide among {count} experts")));
            }
            Selection::Experts(count) => {
                sys::tw_executor_create_experts(on, format, n / count, k, address, bytes, flags, count, &mut out)
            }
        })?;
        Self::own(out, context)
    }

    /// # Safety
    ///
    /// `handle` is new, `context` made it, and its weights last for `'w`.
    pub(crate) unsafe fn own(handle: *mut sys::tw_executor, context: &Context) -> Result<Self> {
        let raw = Raw::new(handle, sys::tw_executor_destroy);
        Ok(Self { raw, device: context.text(ContextTextKey::DEVICE)?, _weights: PhantomData })
    }

    /// # Safety
    ///
    /// `handle` is new, and made of this executor and of others whose weights last for `'w`.
    pub(crate) unsafe fn own_derived(&self, handle: *mut sys::tw_executor) -> Self {
        Self { raw: Raw::new(handle, sys::tw_executor_destroy), device: self.device.clone(), _weights: PhantomData }
    }
}
