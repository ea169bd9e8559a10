import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tilewright.*;

/** Handles, memory, errors and plain products. */
final class ApiTest extends Fixture {
    @Test
    void resultsHaveTheBitsOfC() {
        float[] expected = floats("small-packed.f32");
        Executor packed = Executor.create(cpu, small);
        assertArrayEquals(expected, product(packed, M));
        assertArrayEquals(floats("small-borrowed.f32"), product(Executor.create(cpu, small, ExecutorFlag.BORROW), M));

        Memory x = Memory.of(direct(3 + X.length).position(3).put(3, X));
        FloatBuffer onHeap = FloatBuffer.allocate(7 + expected.length).position(2).slice().position(5);
        for (FloatBuffer y : new FloatBuffer[] {direct(expected.length), onHeap}) {
            Plan plan = Plan.create(packed, M, null);
            byte[] workspace = new byte[(int) plan.get(PlanKey.WORKSPACE_BYTES)];
            plan.execute(packed, x, Memory.of(y), Memory.of(workspace), Stream.DEFAULT);
            assertArrayEquals(expected, toArray(y));
        }
    }

    /** TILEWRIGHT_DEVICE, such as cuda:0, moves this test off the CPU. */
    @Test
    void buffersFeedAPlanOnItsOwnDeviceOnly() {
        Context context = Context.create(System.getenv().getOrDefault("TILEWRIGHT_DEVICE", "cpu"), 0);
        Executor executor = Executor.create(context, small);
        Plan plan = Plan.create(executor, M, null);
        Buffer x = Buffer.create(context, plan.get(PlanKey.X_BYTES));
        Buffer y = Buffer.create(context, plan.get(PlanKey.Y_BYTES));
        Memory workspace = Buffer.create(context, plan.get(PlanKey.WORKSPACE_BYTES)).memory();
        x.write(0, Memory.of(X).slice(0, x.memory().bytes()));
        plan.execute(executor, x.memory(), y.memory(), workspace, Stream.DEFAULT);
        float[] result = poisoned(M * small.n());
        y.read(0, Memory.of(result));
        assertArrayEquals(product(executor, M), result);

        Memory elsewhere = Memory.unsafe(0, 1 << 20, "hip:7");
        Memory foreign = context.get(ContextKey.IS_GPU) == 1 ? Memory.of(X) : elsewhere;
        assertInvalid("x is on ", () -> plan.execute(executor, foreign, y.memory(), workspace, Stream.DEFAULT));
        assertInvalid("weights is on hip:7", () -> Executor.create(context, moved(small, elsewhere)));
        assertInvalid("x is on hip:7", () -> executor.matmul(1, elsewhere, Memory.of(result)));
        x.close();
        assertClosed("x", () -> plan.execute(executor, x.memory(), y.memory(), workspace, Stream.DEFAULT));
    }

    @Test
    void aBorrowerKeepsItsBytesAlive() {
        Matrix square = model.matrix("square");
        Buffer buffer = Buffer.create(cpu, square.data().bytes());
        buffer.write(0, square.data());
        Memory nio = Memory.of(ByteBuffer.allocateDirect((int) square.data().bytes()));
        buffer.read(0, nio);
        Executor[] executors = {Executor.create(cpu, square, ExecutorFlag.BORROW),
                Executor.create(cpu, moved(square, buffer.memory()), ExecutorFlag.BORROW),
                Executor.create(cpu, moved(square, nio), ExecutorFlag.BORROW)};
        float[] expected = product(executors[0], 1);
        model.close();
        buffer.close();
        cpu.close();
        nio = null;
        for (Executor executor : executors) {
            System.gc();
            assertArrayEquals(expected, product(executor, 1));
            executor.close();
        }
    }

    @Test
    void misuseIsAnException() {
        Executor executor = Executor.create(cpu, small);
        float[] y = poisoned(66);
        Memory x = Memory.of(X);
        assertFails(Status.BUFFER_TOO_SMALL, "y holds 66 elements but needs 67", () -> executor.matmul(1, X, y));
        assertArrayEquals(poisoned(66), y);
        assertFails(Status.ALIGNMENT, "x is not aligned", () -> executor.matmul(1, x.slice(1, 4096), Memory.of(y)));
        assertInvalid("y is read-only", () -> executor.matmul(1, x, small.data()));
        assertInvalid("y is read-only", () -> executor.matmul(1, x, Memory.of(direct(67).asReadOnlyBuffer())));
        assertInvalid("BIG_ENDIAN", () -> Memory.of(ByteBuffer.allocateDirect(4).asFloatBuffer()));
        assertInvalid("pass the end", () -> x.slice(1, Long.MAX_VALUE));
        assertInvalid("zero byte", () -> model.matrix("small\0"));
        assertInvalid("cannot be borrowed", () -> Executor.create(cpu, moved(small, x), ExecutorFlag.BORROW));
        assertThrows(NullPointerException.class, () -> executor.matmul(1, x, null));

        executor.close();
        assertClosed("Executor", executor::close);
        assertClosed("executor", () -> executor.matmul(0, X, y));
        model.close();
        assertClosed("weights", () -> Executor.create(cpu, small));
        assertClosed("memory", small.data()::toByteArray);
    }

    @Test
    void closeDuringACallFailsAndHarmsNothing() throws InterruptedException {
        float[] expected = floats("square-packed.f32");
        // A round proves nothing if close lands between two calls, so it is repeated until one is refused.
        for (int refusals = 0; refusals == 0;) {
            Executor executor = Executor.create(cpu, model.matrix("square"));
            CountDownLatch started = new CountDownLatch(1);
            CompletableFuture<Void> caller = CompletableFuture.runAsync(() -> assertClosed("executor", () -> {
                while (true) {
                    started.countDown();
                    assertArrayEquals(expected, product(executor, 1));
                }
            }));
            started.await();
            refusals = refusalsToClose(executor);
            caller.join();
        }
    }

    private static int refusalsToClose(Executor executor) {
        for (int refusals = 0;; refusals++) {
            try {
                executor.close();
                return refusals;
            } catch (IllegalStateException refusal) {
                assertEquals("Executor is in use by another call", refusal.getMessage());
            }
        }
    }

    @Test
    void threadsGetTheirOwnErrors() {
        IntStream.range(0, 4000).mapToObj(i -> "absent " + i + ".").parallel().forEach(name -> {
            assertFails(Status.NOT_FOUND, name, () -> model.tensorFind(name));
        });
    }

    @Test
    void aTensorMayPass2Gb() {
        Matrix huge = model.matrix("huge");
        assertEquals(2_312_110_080L, huge.data().bytes());
        float[] y = product(Executor.create(cpu, huge, ExecutorFlag.BORROW), 1);
        assertEquals(floats("huge-last-row.f32")[0], y[y.length - 1]);
        Executor lastRow = Executor.createShard(cpu, huge, huge.n() - 1, 1, 0, huge.k(), ExecutorFlag.BORROW);
        assertEquals(y[y.length - 1], product(lastRow, 1)[0]);
    }

    @Test
    void textsAreUtf8() throws IOException {
        long entry = model.entryFind("naïve 🦙");
        assertEquals("🦙 \ufffd", model.entryText(entry, 0));
        assertArrayEquals(new byte[] {-16, -97, -90, -103, ' ', -1}, model.entryData(entry, 0).toByteArray());
        assertEquals(Format.Q4_K, Tilewright.formatFind("q4_k"));
        try (var pom = Tilewright.class.getResourceAsStream("/META-INF/maven/tilewright/tilewright/pom.xml")) {
            assertTrue(new String(pom.readAllBytes(), "UTF-8").contains("<version>" + Tilewright.version() + "<"));
        }
    }

    @Test
    void planningObjects() {
        PartitionerOptions options = PartitionerOptions.create();
        options.set(PartitionerOption.POLICY, Policy.DATA_PARALLEL.value());
        long[] table = new long[12];
        Partitioner.create(8, 16, 32, 8, 8, 8, 4, options).export(table);
        assertArrayEquals(new long[] {0, 0, 0, 0, 4, -1, 1, 0, 1, 0, 4, -1}, table);

        short[] packed = new short[6];
        Packing packing = Packing.create(PackingLayout.COLUMN_MAJOR, 2, 3, 1, Short.BYTES);
        packing.pack(3, Memory.of(new short[] {1, 2, 3, 4, 5, 6}), Memory.of(packed));
        assertArrayEquals(new short[] {1, 4, 2, 5, 3, 6}, packed);

        TensorCore core = TensorCore.select("sm80", Set.of(TensorCoreFlag.ALLOW_TF32), Element.F32, Element.F32);
        assertEquals(Element.TF32, Element.of(core.get(TensorCoreKey.INPUT_TYPE)));
        assertEquals(-1.5, Tilewright.halfToFloat(Tilewright.floatToHalf(-1.5f)));
    }
}
