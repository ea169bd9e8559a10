//! Multiplies a row of ones by a tensor of a GGUF file.

use tilewright::{Context, Executor, ExecutorFlag, Gguf};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().collect();
    let [_, path, tensor] = &args[..] else { return Err("usage: multiply FILE.gguf TENSOR".into()) };

    let model = Gguf::open(path)?;
    let weights = model.matrix(tensor)?;
    let executor = Executor::new(&Context::new("cpu", 0)?, weights, ExecutorFlag::NONE)?;
    let (x, mut y) = (vec![1.0; weights.k as usize], vec![0.0; weights.n as usize]);
    executor.matmul(1, &x, &mut y)?;
    println!("y[0] = {}", y[0]);
    Ok(())
}
