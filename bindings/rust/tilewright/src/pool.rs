//! Runs a plan on the caller's own threads.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::OnceLock;

use crate::memory::HOST;
use crate::{Error, Executor, Memory, MemoryMut, Plan, PlanKey, Result};

/// Enough that a late or slow thread holds nobody up, and few enough that each streams through many weights.
const RANGES_PER_THREAD: i64 = 8;

impl Plan {
    /// [`Plan::execute`] or [`Plan::execute_experts`] for the CPU, with the same bits, on the caller's own threads.
    /// Plan for them with [`PlanOption::THREADS`](crate::PlanOption::THREADS). `ids` is empty unless there are experts.
    ///
    /// `pool` is given a number of threads and a job, once for each phase that is worth sharing. It should call the job
    /// once on each of that many threads. Any other number of calls is slower, but just as right.
    ///
    /// ```
    /// # use tilewright::*;
    /// # fn run(plan: &Plan, executor: &Executor, x: &[f32], y: &mut [f32], workspace: &mut [u8]) -> Result<()> {
    /// // With rayon: |threads, job| (0..threads).into_par_iter().for_each(|_| job())
    /// plan.execute_in_pool(executor, x, &[], y, workspace, |threads, job| {
    ///     std::thread::scope(|scope| {
    ///         (1..threads).for_each(|_| drop(scope.spawn(job)));
    ///         job();
    ///     })
    /// })
    /// # }
    /// ```
    pub fn execute_in_pool<'a>(
        &self,
        executor: &Executor,
        x: impl Into<Memory<'a>>,
        ids: &[i32],
        y: impl Into<MemoryMut<'a>>,
        workspace: impl Into<MemoryMut<'a>>,
        mut pool: impl FnMut(usize, &(dyn Fn() + Sync)),
    ) -> Result<()> {
        let (x, y, workspace) = (x.into(), y.into(), workspace.into());
        if executor.device != HOST {
            return Err(Error::invalid(format!(
                "the executor is on {}, but a pool needs it on {HOST}",
                executor.device
            )));
        }
        let units = self.get(PlanKey::UNITS)?;
        for phase in 0..self.get(PlanKey::PHASES)? {
            share(self.tasks(phase)?, units, &mut pool, |first, count| {
                // SAFETY: tasks of one phase are independent. Each runs once, and all have ended before the next phase.
                let (y, workspace) = unsafe { (y.alias(), workspace.alias()) };
                self.execute_tasks(executor, x, ids, y, workspace, phase, first, count)
            })?;
        }
        Ok(())
    }
}

/// Calls `run` on ranges that cover the tasks exactly once, whatever `pool` does.
fn share(
    tasks: i64,
    units: i64,
    pool: &mut impl FnMut(usize, &(dyn Fn() + Sync)),
    run: impl Fn(i64, i64) -> Result<()> + Sync,
) -> Result<()> {
    let threads = units.min(tasks);
    if threads <= 1 {
        return run(0, tasks);
    }
    let ranges = tasks.min(threads * RANGES_PER_THREAD);
    let (next, failure) = (AtomicI64::new(0), OnceLock::new());
    let job = || loop {
        let range = next.fetch_add(1, Ordering::Relaxed);
        if range >= ranges {
            return;
        }
        let first = tasks * range / ranges;
        if let Err(error) = run(first, tasks * (range + 1) / ranges - first) {
            failure.get_or_init(|| error);
        }
    };
    pool(threads as usize, &job);
    job();
    failure.into_inner().map_or(Ok(()), Err)
}
