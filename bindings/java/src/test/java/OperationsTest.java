import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tilewright.*;

/** Fused executors, experts, row lookup and shards against float64, and plans that run in a pool. */
final class OperationsTest extends Fixture {
    private static final ExecutorFlag[] IN_PLACE = {ExecutorFlag.EXACT, ExecutorFlag.BORROW};
    private static final Set<ExecutorFlag> EXACT = Set.of(ExecutorFlag.EXACT);
    /** Two experts for each token, as in reference.c. */
    private static final int[] IDS = {3, 0, 2, 2, -1, 1, 0, 3, 1, -1, 3, 3, 0, 1, 2, 0, -1, -1};
    /** A native thread takes the name of the thread that starts it. */
    private static final String WATCHED = "watched";

    private final Matrix gate = model.matrix("gate");

    private static void assertNear(String name, float[] got) {
        float[] want = floats(name);
        assertEquals(want.length, got.length);
        double error = IntStream.range(0, want.length).mapToDouble(i -> Math.pow(got[i] - want[i], 2)).sum();
        double size = IntStream.range(0, want.length).mapToDouble(i -> Math.pow(want[i], 2)).sum();
        assertTrue(error < 1e-10 * size, name + ": " + error);
    }

    private static Plan planFor(Executor executor, long expertsPerToken) {
        PlanOptions options = PlanOptions.create();
        options.set(PlanOption.THREADS, 4);
        options.set(PlanOption.EXPERTS_PER_TOKEN, expertsPerToken);
        return Plan.create(executor, M, options);
    }

    private static Buffer filled(Context context, Memory values) {
        Buffer buffer = Buffer.create(context, values.bytes());
        buffer.write(0, values);
        return buffer;
    }

    @Test
    void fusedExecutorsKeepAllTheirWeightsAlive() {
        // Each matrix is in a mapping of its own, so one that is released too soon is a crash.
        Gguf second = Gguf.open(REFERENCE.resolve("model.gguf"));
        Executor plain = Executor.create(cpu, gate, IN_PLACE);
        Executor biased = plain.withBias(X);
        Executor up = Executor.create(cpu, second.matrix("up"), IN_PLACE);
        Executor joined = biased.join(up);
        Executor gated = biased.gate(up, Activation.SILU);
        List.of(model, second, cpu, plain, biased, up).forEach(Handle::close);
        assertFails(Status.UNSUPPORTED, "gated", () -> gated.join(joined));
        assertClosed("next", () -> joined.join(up));
        assertNear("joined.f32", product(joined, M));
        joined.close();
        System.gc();
        assertNear("gated.f32", product(gated, M));
    }

    @Test
    void expertsAndRowsAreChosenById() {
        Executor fromFile = model.createExperts(model.tensorFind("gate"), cpu, EXACT);
        Executor borrowed = Executor.createExperts(cpu, gate, 4, IN_PLACE);
        byte[] stored = gate.data().toByteArray();
        model.close();
        for (Executor stack : List.of(fromFile, borrowed)) {
            float[] y = poisoned(18 * 24);
            float[] rows = poisoned(18 * 512);
            stack.matmulExperts(M, 2, X, IDS, y);
            assertNear("experts.f32", y);
            stack.lookup(Memory.of(IntBuffer.wrap(IDS)), Memory.of(rows));
            assertArrayEquals(floats("lookup.f32"), rows);
            byte[] blocks = new byte[stored.length];
            stack.read(0, gate.n(), Memory.of(blocks));
            assertArrayEquals(stored, blocks);
            assertInvalid("4", () -> stack.matmulExperts(1, 1, X, new int[] {4}, y));
            assertFails(Status.BUFFER_TOO_SMALL, "ids", () -> stack.matmulExperts(M, 2, X, new int[17], y));
        }
        for (long count : new long[] {5, 0, -1}) {
            assertInvalid("do not divide", () -> Executor.createExperts(cpu, gate, count));
        }
    }

    /** TILEWRIGHT_DEVICE, such as cuda:0, moves this test off the CPU. */
    @Test
    void fullCallsTakeIdsOnTheExecutorsDevice() {
        Context context = Context.create(System.getenv().getOrDefault("TILEWRIGHT_DEVICE", "cpu"), 0);
        Executor stack = Executor.createExperts(context, gate, 4, ExecutorFlag.EXACT).withBias(new float[96]);
        Plan plan = planFor(stack, 2);
        float[] host = poisoned(18 * 512);
        Memory ids = filled(context, Memory.of(IDS)).memory();
        Buffer y = filled(context, Memory.of(host));
        Memory workspace = Buffer.create(context, plan.get(PlanKey.WORKSPACE_BYTES)).memory();
        plan.executeExperts(stack, filled(context, Memory.of(X)).memory(), ids, y.memory(), workspace, Stream.DEFAULT);
        y.read(0, Memory.of(host));
        assertNear("experts.f32", Arrays.copyOf(host, 18 * 24));
        stack.executeLookup(ids, Type.F32, 0, y.memory(), Stream.DEFAULT);
        y.read(0, Memory.of(host));
        assertArrayEquals(floats("lookup.f32"), host);

        Memory elsewhere = Memory.unsafe(0, 72, "hip:7");
        assertInvalid("ids is on hip:7", () -> stack.executeLookup(elsewhere, Type.F32, 0, y.memory(), Stream.DEFAULT));
    }

    @Test
    void aShardIsAPartOfAMatrix() {
        Executor fromFile = model.createShard(model.tensorFind("gate"), 1, cpu, EXACT, 5, 17, 64, 96);
        Executor borrowed = Executor.createShard(cpu, gate, 29, 17, 64, 96, IN_PLACE);
        assertFails(Status.QUANT_ALIGNMENT, "33 columns", () -> Executor.createShard(cpu, gate, 0, 1, 0, 33));
        model.close();
        assertNear("shard.f32", product(fromFile, M));
        assertNear("shard.f32", product(borrowed, M));
    }

    private static float[] inPool(Executor executor, int[] ids, java.util.concurrent.Executor pool) {
        Plan plan = planFor(executor, ids == null ? 1 : 2);
        int count = (int) plan.get(PlanKey.Y_BYTES) / Float.BYTES;
        FloatBuffer y = direct(count).put(0, poisoned(count));
        Memory workspace = Memory.of(ByteBuffer.allocateDirect((int) plan.get(PlanKey.WORKSPACE_BYTES)));
        plan.executeInPool(executor, Memory.of(X), ids == null ? null : Memory.of(ids), Memory.of(y), workspace, pool);
        return toArray(y);
    }

    private static long watchedThreads() throws IOException {
        long count = 0;
        try (DirectoryStream<Path> tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks) {
                try {
                    count += Files.readString(task.resolve("comm")).strip().equals(WATCHED) ? 1 : 0;
                } catch (IOException ended) {
                    // One of the JVM's, which come and go.
                }
            }
        }
        return count;
    }

    @Test
    void aPoolGivesTheSameBitsAndTheLibraryStartsNoThread() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4, job -> new Thread(job, WATCHED));
        // From within the pool, whose other three threads help.
        pool.submit(() -> {
                Context alone = Context.create("cpu", 1);
                Matrix square = model.matrix("square");
                assertArrayEquals(floats("square-batch.f32"), inPool(Executor.create(alone, square), null, pool));
                Executor stack = Executor.createExperts(alone, square, 4);
                float[] want = poisoned(18 * 1024);
                stack.matmulExperts(M, 2, X, IDS, want);
                assertArrayEquals(want, inPool(stack, IDS, pool));
                assertEquals(4, watchedThreads());

                Executor shared = Executor.create(Context.create("cpu", 4), square);
                product(shared, M);
                assertTrue(watchedThreads() > 4, "the count misses the library's own threads");
                shared.close();
                return null;
            }).get();
        pool.shutdown();
    }

    @Test
    void aPoolMayBeOfNoHelp() {
        Executor executor = Executor.create(cpu, model.matrix("square"));
        ExecutorService stopped = Executors.newSingleThreadExecutor();
        stopped.shutdown();
        assertArrayEquals(floats("square-batch.f32"), inPool(executor, null, stopped));
        assertArrayEquals(floats("square-batch.f32"), inPool(executor, null, neverRun -> {}));

        Plan plan = planFor(executor, 1);
        Memory x = Memory.of(X);
        Memory tiny = Memory.of(direct(1));
        assertInvalid("y is an array", () -> plan.executeInPool(executor, x, null, x, tiny, stopped));
        assertFails(Status.BUFFER_TOO_SMALL, "y", () -> plan.executeInPool(executor, x, null, tiny, tiny, stopped));
    }
}
