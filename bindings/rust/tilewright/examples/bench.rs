//! The Rust twin of bindings/tests/bench.c. Its pool is scoped threads, which start anew for each phase.

use std::error::Error;
use std::time::Instant;
use std::{env, thread};

use tilewright::*;

const EXPERTS: i64 = 4;
const CHOICES: i64 = 2;
const CASE_NANOSECONDS: f64 = 1e8;
const LEAST_ROUND_NANOSECONDS: f64 = 2e5;

#[derive(Clone)]
struct Caller {
    x: Vec<f32>,
    y: Vec<f32>,
    workspace: Vec<u8>,
}

fn scoped(threads: usize, job: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        (1..threads).for_each(|_| drop(scope.spawn(job)));
        job();
    });
}

fn best_time(callers: &mut [Caller], call: &(dyn Fn(&mut Caller) -> Result<()> + Sync)) -> f64 {
    let count = callers.len() as f64;
    let (mut best, mut spent, mut calls) = (f64::INFINITY, 0.0, 1);
    while spent < CASE_NANOSECONDS {
        let run = move |own: &mut Caller| (0..calls).for_each(|_| call(own).unwrap());
        let start = Instant::now();
        thread::scope(|scope| {
            let (first, others) = callers.split_first_mut().unwrap();
            others.iter_mut().for_each(|own| drop(scope.spawn(move || run(own))));
            run(first);
        });
        let round = start.elapsed().as_nanos() as f64;
        spent += round;
        best = best.min(round / (f64::from(calls) * count));
        if round < LEAST_ROUND_NANOSECONDS * count * count {
            calls *= 2;
        }
    }
    best
}

fn time_case(path: &str, cpu: &Context, name: &str, weights: Matrix, m: i64, callers: usize) -> Result<f64> {
    let pack = || Executor::new(cpu, weights, ExecutorFlag::NONE);
    let executor = match name {
        "borrowed" => Executor::borrow(cpu, weights, ExecutorFlag::NONE),
        "exact" => Executor::new(cpu, weights, ExecutorFlag::EXACT),
        "experts" => Executor::new(cpu, weights.experts(EXPERTS), ExecutorFlag::NONE),
        "gated" => pack()?.gate(&pack()?, Activation::SILU),
        _ => pack(),
    }?;
    let plan = Plan::new(&executor, m, None)?;
    let choices = if name == "experts" { EXPERTS } else { weights.n };
    let ids: Vec<i32> = (0..m * CHOICES).map(|i| (i * 31 % choices) as i32).collect();
    let rows = weights.data.slice(0, format_bytes(weights.format, m, weights.k)? as usize)?;
    let x: Vec<f32> = (0..=m * weights.n.max(weights.k)).map(|i| (i as f32).sin()).collect();
    let caller = Caller { y: x.clone(), x, workspace: vec![0; plan.get(PlanKey::WORKSPACE_BYTES)? as usize + 1] };
    let call: &(dyn Fn(&mut Caller) -> Result<()> + Sync) = match name {
        "get" => &|_| executor.get(ExecutorKey::N).map(drop),
        "execute" => &|own| plan.execute(&executor, &own.x, &mut own.y, &mut own.workspace, Stream::DEFAULT),
        "pool" => &|own| plan.execute_in_pool(&executor, &own.x, &[], &mut own.y, &mut own.workspace, scoped),
        "experts" => &|own| executor.matmul_experts(m, CHOICES, &own.x, &ids, &mut own.y),
        "lookup" => &|own| executor.lookup(&ids[..m as usize], &mut own.y),
        "quantize" => &|own| quantize(weights.format, &own.x[..(m * weights.k) as usize], &mut own.y),
        "dequantize" => &|own| dequantize(weights.format, rows, &mut own.y),
        "pack" => &|_| pack().map(drop),
        "open" => &|_| Gguf::open(path).map(drop),
        "plan" => &|_| Plan::new(&executor, m, None).map(drop),
        _ => &|own| executor.matmul(m, &own.x, &mut own.y),
    };
    Ok(best_time(&mut vec![caller; callers], call))
}

fn main() -> std::result::Result<(), Box<dyn Error>> {
    const USAGE: &str = "see bindings/tests/bench.c for usage";
    let path = env::args().nth(1).ok_or(USAGE)?;
    let (model, cpu) = (Gguf::open(&path)?, Context::new("cpu", 0)?);
    for case in env::args().skip(2) {
        let [name, tensor, m, callers] = case.split(',').collect::<Vec<_>>()[..] else { return Err(USAGE.into()) };
        println!("{:.1}", time_case(&path, &cpu, name, model.matrix(tensor)?, m.parse()?, callers.parse()?)?);
    }
    Ok(())
}
