//! One test in a process of its own, since it counts the process's threads.

mod common;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use common::*;
use tilewright::*;

type Job<'a> = &'a (dyn Fn() + Sync);

fn threads() -> usize {
    fs::read_dir("/proc/self/task").unwrap().count()
}

fn scoped(threads: usize, job: Job) {
    thread::scope(|scope| {
        (1..threads).for_each(|_| drop(scope.spawn(job)));
        job();
    });
}

fn in_pool(executor: &Executor, ids: &[i32], pool: impl FnMut(usize, Job)) -> Result<Vec<u32>> {
    let mut options = PlanOptions::new()?;
    options.set(PlanOption::THREADS, 4)?;
    options.set(PlanOption::EXPERTS_PER_TOKEN, (ids.len() as i64 / M).max(1))?;
    let plan = Plan::new(executor, M, Some(&options))?;
    let mut y = vec![f32::NAN; plan.get(PlanKey::Y_BYTES)? as usize / 4];
    let mut workspace = vec![0xff_u8; plan.get(PlanKey::WORKSPACE_BYTES)? as usize];
    plan.execute_in_pool(executor, &floats("x.f32"), ids, &mut y, &mut workspace, pool)?;
    Ok(bits(&y))
}

#[test]
fn a_pool_gives_the_same_bits_and_the_library_starts_no_thread() -> Result<()> {
    let before = threads();
    let (model, alone) = (Gguf::open(reference("model.gguf"))?, Context::new("cpu", 1)?);
    let square = model.matrix("square")?;
    let (dense, want) = (Executor::new(&alone, square, PACKED)?, bits(&floats("square-batch.f32")));
    let widest = AtomicUsize::new(0);
    let watched = |threads, job: Job| {
        widest.fetch_max(threads, Relaxed);
        scoped(threads, job);
    };
    assert_eq!(in_pool(&dense, &[], watched)?, want);
    assert_eq!(widest.load(Relaxed), 4);
    assert_eq!(in_pool(&dense, &[], |_, _| ())?, want);
    assert_eq!(in_pool(&dense, &[], |threads, job| scoped(3 * threads, job))?, want);

    let stack = Executor::new(&alone, square.experts(4), PACKED)?;
    let mut y = vec![f32::NAN; IDS.len() * 1024];
    stack.matmul_experts(M, 2, &floats("x.f32"), &IDS, &mut y)?;
    assert_eq!(in_pool(&stack, &IDS, scoped)?, bits(&y));
    assert_fails(in_pool(&stack, &[4; 18], scoped), Status::INVALID_ARGUMENT, "4");

    // A scoped thread is still listed for a moment after its scope has ended.
    let settled = (0..1000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        threads() == before
    });
    assert!(settled, "{} threads are left", threads() - before);
    product(&Executor::new(&Context::new("cpu", 4)?, square, PACKED)?, M)?;
    assert!(threads() > before, "the count misses the library's own threads");
    Ok(())
}
