//! The Rust twin of bindings/tests/bench.c.

use std::time::Instant;
use std::{env, thread};

use tilewright::{Context, Executor, ExecutorFlag, ExecutorKey, Gguf, Plan, PlanKey, Stream};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args: Vec<String> = env::args().collect();
    let numbers = args.iter().skip(3).map(|text| text.parse()).collect::<Result<Vec<usize>, _>>()?;
    let [m, threads, calls, rounds] = numbers[..] else { return Err("see bindings/tests/bench.c for usage".into()) };
    let model = Gguf::open(&args[1])?;
    let weights = model.matrix("square")?;
    let executor = Executor::new(&Context::new("cpu", 0)?, weights, ExecutorFlag::NONE)?;
    let plan = Plan::new(&executor, m as i64, None)?;

    let floats = vec![1.0; m * weights.k as usize + 1];
    let mut callers =
        vec![(floats.clone(), floats, vec![0; plan.get(PlanKey::WORKSPACE_BYTES)? as usize + 1]); threads];
    let run = &|(x, y, workspace): &mut (Vec<f32>, Vec<f32>, Vec<u8>)| {
        for _ in 0..calls {
            match args[2].as_str() {
                "get" => executor.get(ExecutorKey::N).map(drop),
                "matmul" => executor.matmul(m as i64, x, y),
                _ => plan.execute(&executor, &*x, &mut *y, &mut *workspace, Stream::DEFAULT),
            }
            .unwrap();
        }
    };
    let mut best = f64::INFINITY;
    for _ in 0..rounds {
        let start = Instant::now();
        thread::scope(|scope| {
            let (first, others) = callers.split_first_mut().unwrap();
            others.iter_mut().for_each(|own| drop(scope.spawn(move || run(own))));
            run(first);
        });
        best = best.min(start.elapsed().as_nanos() as f64);
    }
    println!("{:.1}", best / (calls * threads) as f64);
    Ok(())
}
