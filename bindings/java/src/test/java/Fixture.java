import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.function.Executable;
import tilewright.*;

/**
 * What the tests share. They are outside the package, so they see what a user sees. TILEWRIGHT_REFERENCE names the
 * folder that bindings/tests/reference.c filled. JUnit compares floats by their bits.
 */
abstract class Fixture {
    static final int M = 9;
    static final Path REFERENCE = Path.of(System.getenv("TILEWRIGHT_REFERENCE"));
    static final float[] X = floats("x.f32");

    final Gguf model = Optional.of(REFERENCE.resolve("model.gguf")).map(Gguf::open).orElseThrow();
    final Context cpu = Context.create("cpu", 0);
    final Matrix small = model.matrix("small");

    static float[] floats(String name) {
        try {
            byte[] bytes = Files.readAllBytes(REFERENCE.resolve(name));
            return toArray(ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer());
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    static float[] toArray(FloatBuffer buffer) {
        float[] values = new float[buffer.remaining()];
        buffer.get(values);
        return values;
    }

    static FloatBuffer direct(int count) {
        return ByteBuffer.allocateDirect(count * Float.BYTES).order(ByteOrder.nativeOrder()).asFloatBuffer();
    }

    static float[] poisoned(long count) {
        float[] values = new float[(int) count];
        Arrays.fill(values, Float.NaN);
        return values;
    }

    static float[] product(Executor executor, long m) {
        float[] y = poisoned(m * executor.get(ExecutorKey.N));
        executor.matmul(m, X, y);
        return y;
    }

    static Matrix moved(Matrix matrix, Memory data) {
        return new Matrix(matrix.format(), matrix.n(), matrix.k(), data);
    }

    static void assertFails(Status status, String words, Executable call) {
        TilewrightException failure = assertThrows(TilewrightException.class, call);
        assertEquals(status, failure.status());
        assertTrue(failure.getMessage().contains(words), failure.getMessage());
    }

    static void assertInvalid(String words, Executable call) {
        assertFails(Status.INVALID_ARGUMENT, words, call);
    }

    static void assertClosed(String name, Executable call) {
        assertEquals(name + " is closed", assertThrows(IllegalStateException.class, call).getMessage());
    }
}
