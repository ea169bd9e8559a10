//! TILEWRIGHT_REFERENCE names the folder that bindings/tests/reference.c filled.
#![allow(dead_code)] // Each test program uses a part.

use std::fmt::Debug;
use std::path::PathBuf;
use std::{env, fs};

use tilewright::*;

pub const M: i64 = 9;
pub const PACKED: ExecutorFlag = ExecutorFlag::NONE;
/// Two experts for each of the M tokens, as in reference.c.
pub const IDS: [i32; 18] = [3, 0, 2, 2, -1, 1, 0, 3, 1, -1, 3, 3, 0, 1, 2, 0, -1, -1];

pub fn reference(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("TILEWRIGHT_REFERENCE").expect("run these through scripts/test bindings")).join(name)
}

pub fn floats(name: &str) -> Vec<f32> {
    fs::read(reference(name)).unwrap().chunks(4).map(|bytes| f32::from_le_bytes(bytes.try_into().unwrap())).collect()
}

pub fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

pub fn open() -> Result<(Gguf, Context)> {
    Ok((Gguf::open(reference("model.gguf"))?, Context::new("cpu", 0)?))
}

pub fn product(executor: &Executor, m: i64) -> Result<Vec<u32>> {
    let mut y = vec![f32::NAN; (m * executor.get(ExecutorKey::N)?) as usize];
    executor.matmul(m, &floats("x.f32"), &mut y)?;
    Ok(bits(&y))
}

#[track_caller]
pub fn assert_fails<T: Debug>(result: Result<T>, status: Status, words: &str) {
    let error = result.unwrap_err();
    assert!(error.status == status && error.to_string().contains(words), "{error:?}");
}

/// TILEWRIGHT_DEVICE, such as cuda:0, moves the tests that use this off the CPU.
pub fn any_device() -> Result<Context> {
    Context::new(&env::var("TILEWRIGHT_DEVICE").unwrap_or("cpu".into()), 0)
}
