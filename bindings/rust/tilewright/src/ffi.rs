//! Conversions between C's values and Rust's.

use std::ffi::{c_char, c_void, CStr, CString};

use tilewright_sys as sys;

use crate::{Error, Result, Status};

/// Owns a handle.
#[derive(Debug)]
pub(crate) struct Raw<T> {
    handle: *mut T,
    destroy: unsafe extern "C" fn(*mut T),
}

// SAFETY: no handle is tied to a thread, and the calls that change one take `&mut self`.
unsafe impl<T> Send for Raw<T> {}
unsafe impl<T> Sync for Raw<T> {}

impl<T> Raw<T> {
    /// # Safety
    ///
    /// `handle` is new, and `destroy` releases it.
    pub(crate) unsafe fn new(handle: *mut T, destroy: unsafe extern "C" fn(*mut T)) -> Self {
        Self { handle, destroy }
    }

    pub(crate) fn as_ptr(&self) -> *mut T {
        self.handle
    }
}

impl<T> Drop for Raw<T> {
    fn drop(&mut self) {
        // SAFETY: this is the only owner.
        unsafe { (self.destroy)(self.handle) }
    }
}

/// Takes the status of the call that this thread has just made.
#[inline]
pub(crate) fn check(status: sys::tw_status) -> Result<()> {
    if status == sys::TW_OK {
        return Ok(());
    }
    // SAFETY: the text lasts until this thread's next failure.
    Err(Error { status: Status(status), message: unsafe { rust_text(sys::tw_last_error()) } })
}

pub(crate) fn c_text(text: &[u8], name: &str) -> Result<CString> {
    CString::new(text).map_err(|_| Error::invalid(format!("{name} holds a zero byte")))
}

/// Replaces what is not UTF-8, which a GGUF file may hold.
///
/// # Safety
///
/// `text` ends in a zero byte.
pub(crate) unsafe fn rust_text(text: *const c_char) -> String {
    CStr::from_ptr(text).to_string_lossy().into_owned()
}

/// # Safety
///
/// The bytes stay as they are for `'a`.
pub(crate) unsafe fn bytes_at<'a>(address: *const c_void, bytes: usize) -> &'a [u8] {
    if bytes == 0 {
        return &[];
    }
    std::slice::from_raw_parts(address.cast(), bytes)
}
