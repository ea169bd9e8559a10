import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import tilewright.*;

/** The Java twin of bindings/tests/bench.c. Wherever it can it passes arrays, which cost more than direct buffers. */
final class Bench {
    private static final int EXPERTS = 4;
    private static final int CHOICES = 2;
    private static final double CASE_NANOSECONDS = 1e8;
    private static final double LEAST_ROUND_NANOSECONDS = 2e5;
    private static final Context CPU = Context.create("cpu", 0);

    private static Executor load(String name, Matrix weights) {
        return switch (name) {
            case "borrowed" -> Executor.create(CPU, weights, ExecutorFlag.BORROW);
            case "exact" -> Executor.create(CPU, weights, ExecutorFlag.EXACT);
            case "experts" -> Executor.createExperts(CPU, weights, EXPERTS);
            case "gated" -> load("", weights).gate(load("", weights), Activation.SILU);
            default -> Executor.create(CPU, weights);
        };
    }

    /** One call, on buffers of its own. */
    private static Runnable caller(Path path, String name, Matrix weights, Executor executor, int m) {
        Plan plan = Plan.create(executor, m, null);
        float[] x = new float[(int) (m * Math.max(weights.n(), weights.k()) + 1)];
        IntStream.range(0, x.length).forEach(i -> x[i] = (float) Math.sin(i));
        float[] y = new float[x.length];
        float[] values = Arrays.copyOf(x, (int) (m * weights.k()));
        int end = name.equals("experts") ? EXPERTS : (int) weights.n();
        int[] ids = IntStream.range(0, m * CHOICES).map(i -> i * 31 % end).toArray();
        int[] rowIds = Arrays.copyOf(ids, m);
        byte[] workspace = new byte[(int) plan.get(PlanKey.WORKSPACE_BYTES) + 1];
        Memory rows = weights.data().slice(0, Tilewright.formatBytes(weights.format(), m, weights.k()));
        Memory sharedY = Buffer.create(CPU, (long) y.length * Float.BYTES).memory();
        Memory sharedWorkspace = Buffer.create(CPU, workspace.length).memory();
        ForkJoinPool pool = ForkJoinPool.commonPool();
        return switch (name) {
            case "get" -> () -> executor.get(ExecutorKey.N);
            case "execute" ->
                () -> plan.execute(executor, Memory.of(x), Memory.of(y), Memory.of(workspace), Stream.DEFAULT);
            case "pool" -> () -> plan.executeInPool(executor, Memory.of(x), null, sharedY, sharedWorkspace, pool);
            case "experts" -> () -> executor.matmulExperts(m, CHOICES, x, ids, y);
            case "lookup" -> () -> executor.lookup(rowIds, y);
            case "quantize" -> () -> Tilewright.quantize(weights.format(), values, Memory.of(y));
            case "dequantize" -> () -> Tilewright.dequantize(weights.format(), rows, y);
            case "pack" -> () -> Executor.create(CPU, weights).close();
            case "open" -> () -> Gguf.open(path).close();
            case "plan" -> () -> Plan.create(executor, m, null).close();
            default -> () -> executor.matmul(m, x, y);
        };
    }

    private static Runnable repeated(Runnable call, int calls) {
        return () -> {
            for (int i = 0; i < calls; i++) {
                call.run();
            }
        };
    }

    private static double bestTime(List<Runnable> callers) throws InterruptedException {
        double best = Double.POSITIVE_INFINITY;
        int count = callers.size();
        int calls = 1;
        for (double spent = 0; spent < CASE_NANOSECONDS;) {
            Thread[] others = new Thread[count - 1];
            long start = System.nanoTime();
            for (int i = 1; i < count; i++) {
                others[i - 1] = new Thread(repeated(callers.get(i), calls));
                others[i - 1].start();
            }
            repeated(callers.get(0), calls).run();
            for (Thread other : others) {
                other.join();
            }
            double round = System.nanoTime() - start;
            spent += round;
            best = Math.min(best, round / calls / count);
            if (round < LEAST_ROUND_NANOSECONDS * count * count) {
                calls *= 2;
            }
        }
        return best;
    }

    public static void main(String[] args) throws InterruptedException {
        Path path = Path.of(args[0]);
        Gguf model = Gguf.open(path);
        for (String text : Arrays.asList(args).subList(1, args.length)) {
            String[] words = text.split(",");
            Matrix weights = model.matrix(words[1]);
            int m = Integer.parseInt(words[2]);
            try (Executor executor = load(words[0], weights)) {
                IntStream callers = IntStream.range(0, Integer.parseInt(words[3]));
                System.out.println(
                        bestTime(callers.mapToObj(i -> caller(path, words[0], weights, executor, m)).toList()));
            }
        }
    }
}
