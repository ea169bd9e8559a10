//! Multiplies activations by GGUF-quantised weights, on CPUs and GPUs.
//!
//! ```no_run
//! use tilewright::{Context, Executor, ExecutorFlag, Gguf};
//!
//! let model = Gguf::open("model.gguf")?;
//! let weights = model.matrix("blk.0.attn_q.weight")?;
//! let executor = Executor::new(&Context::new("cpu", 0)?, weights, ExecutorFlag::NONE)?;
//! let (x, mut y) = (vec![1.0; weights.k as usize], vec![0.0; weights.n as usize]);
//! executor.matmul(1, &x, &mut y)?;
//! # Ok::<(), tilewright::Error>(())
//! ```
//!
//! Every handle is `Send` and `Sync`, is released when dropped, and may be dropped in any order. No buffer is copied.
#![warn(missing_docs)]

mod buffer;
mod error;
mod executor;
mod ffi;
mod generated;
mod macros;
mod memory;
mod pool;
mod weights;

pub use buffer::Buffer;
pub use error::{Error, Result};
pub use executor::Executor;
pub use generated::*;
pub use memory::{Memory, MemoryMut, Plain, Stream};
pub use weights::{Matrix, Weights};
