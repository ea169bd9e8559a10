package tilewright;

/**
 * The kernel, tiles and schedule of one product. Immutable, so any number of threads may share it. It runs on every
 * executor that was made in the same way, with the same formats, shapes and {@link ExecutorFlag#BORROW} flag, on the
 * same kind of context, so a model's layers can share one.
 */
public final class Plan extends PlanMethods {
    Plan(long address) {
        super(address);
    }

    /**
     * {@link #execute} or {@link #executeExperts} for the CPU, with the same bits, on the calling thread and a pool's
     * instead of the library's. Plan for them with {@link PlanOption#THREADS}. It never waits for a job to start, so it
     * may be called from the pool itself, and a pool that is busy or refuses jobs only makes it slower.
     *
     * @param ids Null unless there are experts.
     * @param y A direct buffer or a {@link Buffer}, since threads cannot share an array.
     * @param workspace Likewise.
     */
    public void executeInPool(
            Executor executor, Memory x, Memory ids, Memory y, Memory workspace, java.util.concurrent.Executor pool) {
        Memory choices = ids == null ? Memory.of(new int[0]) : ids;
        // Nothing may be closed between two tasks either.
        try (Call call = new Call()) {
            call.use(this, "plan");
            call.use(executor, "executor");
            if (!executor.device().equals(Memory.HOST)) {
                throw TilewrightException.invalid(
                        "the executor is on " + executor.device() + ", but a pool needs it on " + Memory.HOST);
            }
            call.read(x, Memory.HOST, "x");
            call.read(choices, Memory.HOST, "ids");
            call.share(y, Memory.HOST, "y");
            call.share(workspace, Memory.HOST, "workspace");
            long units = get(PlanKey.UNITS);
            for (long next = 0, phases = get(PlanKey.PHASES); next < phases; next++) {
                long phase = next;
                SharedTasks.run(tasks(phase), units, pool,
                        (first, count) -> executeTasks(executor, x, choices, y, workspace, phase, first, count));
            }
        }
    }
}
