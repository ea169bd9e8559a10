import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import tilewright.*;

/** The Java twin of bindings/tests/bench.c. It passes arrays, which cost more than direct buffers. */
final class Bench {
    private static Runnable caller(String kind, Executor executor, long m, long calls) {
        Plan plan = Plan.create(executor, m, null);
        float[] x = new float[(int) (m * executor.get(ExecutorKey.K) + 1)];
        float[] y = new float[(int) (m * executor.get(ExecutorKey.N) + 1)];
        byte[] workspace = new byte[(int) plan.get(PlanKey.WORKSPACE_BYTES) + 1];
        Arrays.fill(x, 1);
        return () -> {
            for (long i = 0; i < calls; i++) {
                if (kind.equals("get")) {
                    executor.get(ExecutorKey.N);
                } else if (kind.equals("matmul")) {
                    executor.matmul(m, x, y);
                } else {
                    plan.execute(executor, Memory.of(x), Memory.of(y), Memory.of(workspace), Stream.DEFAULT);
                }
            }
        };
    }

    public static void main(String[] args) throws InterruptedException {
        long m = Long.parseLong(args[2]);
        long threads = Long.parseLong(args[3]);
        long calls = Long.parseLong(args[4]);
        Executor executor = Executor.create(Context.create("cpu", 0), Gguf.open(Path.of(args[0])).matrix("square"));
        String kind = args[1].intern();
        List<Runnable> callers = LongStream.range(0, threads).mapToObj(i -> caller(kind, executor, m, calls)).toList();
        double best = Double.POSITIVE_INFINITY;
        for (long rounds = Long.parseLong(args[5]); rounds > 0; rounds--) {
            List<Thread> others = callers.stream().skip(1).map(Thread::new).toList();
            long start = System.nanoTime();
            others.forEach(Thread::start);
            callers.get(0).run();
            for (Thread other : others) {
                other.join();
            }
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(best / (calls * threads));
    }
}
