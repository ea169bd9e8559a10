use std::ffi::c_void;

use tilewright_sys as sys;

use crate::ffi::Raw;
use crate::{BufferKey, Context, ContextTextKey, Memory, MemoryMut, Result};

/// Memory on a context's device, for [`Plan::execute`](crate::Plan::execute): device memory on a GPU, and host memory
/// on the CPU. A reference to it converts to [`Memory`] or [`MemoryMut`].
#[derive(Debug)]
pub struct Buffer {
    pub(crate) raw: Raw<sys::tw_buffer>,
    address: usize,
    bytes: usize,
    device: String,
}

impl Buffer {
    /// # Safety
    ///
    /// `handle` is new, and `context` made it.
    pub(crate) unsafe fn own(handle: *mut sys::tw_buffer, context: &Context) -> Result<Self> {
        let raw = Raw::new(handle, sys::tw_buffer_destroy);
        let mut buffer = Self { raw, address: 0, bytes: 0, device: context.text(ContextTextKey::DEVICE)? };
        buffer.address = buffer.get(BufferKey::ADDRESS)? as usize;
        buffer.bytes = buffer.get(BufferKey::BYTES)? as usize;
        Ok(buffer)
    }
}

// SAFETY, of both: work on the default stream runs in order, and a GPU finishes it before it frees memory.
impl<'a> From<&'a Buffer> for Memory<'a> {
    fn from(buffer: &'a Buffer) -> Self {
        unsafe { Self::from_raw_parts(buffer.address as *const c_void, buffer.bytes, &buffer.device) }
    }
}

impl<'a> From<&'a mut Buffer> for MemoryMut<'a> {
    fn from(buffer: &'a mut Buffer) -> Self {
        unsafe { Self::from_raw_parts(buffer.address as *mut c_void, buffer.bytes, &buffer.device) }
    }
}
