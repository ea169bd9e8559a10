use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{size_of, size_of_val};
use std::ptr;

use crate::{Error, Result};

/// The device of every slice.
pub(crate) const HOST: &str = "cpu";

/// A type that the library may read and write as bytes. Halves travel as `u16`.
///
/// # Safety
///
/// The type has no padding and no interior mutability, and any bits are a value of it.
pub unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($number:ty),*) => { $(unsafe impl Plain for $number {})* };
}
plain!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

/// Bytes to read, and the device that they are on. A reference to a slice, an array, a `Vec` or a
/// [`Buffer`](crate::Buffer) converts to one. A call refuses memory that is on the wrong device.
#[derive(Clone, Copy, Debug)]
pub struct Memory<'a> {
    address: *const u8,
    bytes: usize,
    pub(crate) device: &'a str,
}

/// Bytes to write: the same as [`Memory`], from a mutable reference.
#[derive(Debug)]
pub struct MemoryMut<'a>(Memory<'a>, PhantomData<&'a mut [u8]>);

// SAFETY: it stands for a `&[u8]`.
unsafe impl Send for Memory<'_> {}
unsafe impl Sync for Memory<'_> {}

impl<'a> Memory<'a> {
    /// Memory from another allocator, such as a GPU runtime's. `device` is "cpu", "cuda:0", ...
    ///
    /// # Safety
    ///
    /// The bytes are on that device, and stay valid and unchanged for `'a` and until queued work has read them.
    pub unsafe fn from_raw_parts(address: *const c_void, bytes: usize, device: &'a str) -> Self {
        Self { address: address.cast(), bytes, device }
    }

    /// Its size.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// A part of it. Both numbers count bytes.
    pub fn slice(self, offset: usize, bytes: usize) -> Result<Self> {
        if offset > self.bytes || bytes > self.bytes - offset {
            return Err(Error::invalid(format!("{bytes} bytes from offset {offset} pass the end at {}", self.bytes)));
        }
        Ok(Self { address: self.address.wrapping_add(offset), bytes, ..self })
    }

    /// Its address and its length in elements, provided that it is on `device`.
    pub(crate) fn on<T>(self, device: &str, name: &str) -> Result<(*const T, usize)> {
        if self.device != device {
            return Err(Error::invalid(format!("{name} is on {}, but the call needs it on {device}", self.device)));
        }
        Ok((self.address.cast(), self.bytes / size_of::<T>()))
    }
}

impl<'a> MemoryMut<'a> {
    /// Like [`Memory::from_raw_parts`].
    ///
    /// # Safety
    ///
    /// The bytes are on that device, and are valid and used by nothing else for `'a` and until queued work is done.
    pub unsafe fn from_raw_parts(address: *mut c_void, bytes: usize, device: &'a str) -> Self {
        Self(Memory::from_raw_parts(address, bytes, device), PhantomData)
    }

    /// Its size.
    pub fn bytes(&self) -> usize {
        self.0.bytes
    }

    /// A part of it. Both numbers count bytes.
    pub fn slice(self, offset: usize, bytes: usize) -> Result<Self> {
        Ok(Self(self.0.slice(offset, bytes)?, PhantomData))
    }

    /// # Safety
    ///
    /// Calls that take it and its aliases at the same time write no byte that another of them uses.
    pub(crate) unsafe fn alias(&self) -> MemoryMut<'_> {
        MemoryMut(self.0, PhantomData)
    }

    pub(crate) fn on<T>(self, device: &str, name: &str) -> Result<(*mut T, usize)> {
        self.0.on::<T>(device, name).map(|(address, count)| (address.cast_mut(), count))
    }
}

macro_rules! from_host {
    ($host:ty $(, $length:ident)?) => {
        impl<'a, T: Plain $(, const $length: usize)?> From<&'a $host> for Memory<'a> {
            fn from(values: &'a $host) -> Self {
                // SAFETY: the reference makes the same promises.
                unsafe { Self::from_raw_parts(values.as_ptr().cast(), size_of_val(&values[..]), HOST) }
            }
        }

        impl<'a, T: Plain $(, const $length: usize)?> From<&'a mut $host> for MemoryMut<'a> {
            fn from(values: &'a mut $host) -> Self {
                let bytes = size_of_val(&values[..]);
                // SAFETY: the reference makes the same promises.
                unsafe { Self::from_raw_parts(values.as_mut_ptr().cast(), bytes, HOST) }
            }
        }
    };
}
from_host!([T]);
from_host!([T; N], N);
from_host!(Vec<T>);

/// A GPU's queue of work. The CPU ignores it.
#[derive(Clone, Copy, Debug)]
pub struct Stream(pub(crate) *mut c_void);

// SAFETY: CUDA and HIP let any thread use a stream.
unsafe impl Send for Stream {}
unsafe impl Sync for Stream {}

impl Stream {
    /// The device's default stream, which [`Buffer::read`](crate::Buffer::read) waits for.
    pub const DEFAULT: Self = Self(ptr::null_mut());

    /// A `cudaStream_t` or a `hipStream_t`.
    ///
    /// # Safety
    ///
    /// It is alive and belongs to the device of each call that takes it. Those calls' buffers are left alone until it
    /// has run them.
    pub unsafe fn from_raw(native: *mut c_void) -> Self {
        Self(native)
    }
}
