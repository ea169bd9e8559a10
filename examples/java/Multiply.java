import java.nio.file.Path;
import java.util.Arrays;
import tilewright.Context;
import tilewright.Executor;
import tilewright.Gguf;
import tilewright.Matrix;

/** Multiplies a row of ones by a tensor of a GGUF file. Its arguments are FILE.gguf and TENSOR. */
final class Multiply {
    public static void main(String[] args) {
        try (Gguf model = Gguf.open(Path.of(args[0])); Context context = Context.create("cpu", 0)) {
            Matrix weights = model.matrix(args[1]);
            float[] x = new float[(int) weights.k()];
            float[] y = new float[(int) weights.n()];
            Arrays.fill(x, 1);
            try (Executor executor = Executor.create(context, weights)) {
                executor.matmul(1, x, y);
            }
            System.out.println("y[0] = " + y[0]);
        }
    }
}
