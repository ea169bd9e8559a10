package tilewright;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** One phase's tasks, cut into ranges that any thread may claim. */
final class SharedTasks implements Runnable {
    /** Runs a range of tasks. */
    interface Work {
        void run(long first, long count);
    }

    /** Enough that a late or slow thread holds nobody up, and few enough that each streams through many weights. */
    private static final int RANGES_PER_THREAD = 8;

    private final long tasks;
    private final int ranges;
    private final Work work;
    private final AtomicInteger next = new AtomicInteger();
    private final Semaphore finished = new Semaphore(0);
    private volatile Throwable failure;

    private SharedTasks(long tasks, long threads, Work work) {
        this.tasks = tasks;
        this.ranges = (int) Math.min(tasks, threads * RANGES_PER_THREAD);
        this.work = work;
    }

    /** Runs each task once. The caller works too, and waits for ranges rather than for the pool's jobs. */
    static void run(long tasks, long units, java.util.concurrent.Executor pool, Work work) {
        long threads = Math.min(tasks, units);
        if (threads <= 1) {
            work.run(0, tasks);
            return;
        }
        SharedTasks shared = new SharedTasks(tasks, threads, work);
        try {
            for (long helper = 1; helper < threads; helper++) {
                pool.execute(shared);
            }
        } catch (RejectedExecutionException refusal) {
            // The caller does what is left.
        } finally {
            // Whatever the pool threw, no job may write once the caller has gone.
            shared.run();
            shared.finished.acquireUninterruptibly(shared.ranges);
        }
        if (shared.failure instanceof Error error) {
            throw error;
        }
        if (shared.failure instanceof RuntimeException exception) {
            throw exception;
        }
    }

    @Override
    public void run() {
        for (int range = next.getAndIncrement(); range < ranges; range = next.getAndIncrement()) {
            long first = tasks * range / ranges;
            try {
                work.run(first, tasks * (range + 1) / ranges - first);
            } catch (RuntimeException | Error thrown) {
                failure = thrown;
            } finally {
                finished.release();
            }
        }
    }
}
