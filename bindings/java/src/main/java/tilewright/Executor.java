package tilewright;

import java.util.List;

/** One weight matrix on one device, ready to compute Y[m,n] = X[m,k] * transpose(W[n,k]). Immutable. */
public final class Executor extends ExecutorMethods {
    private final String device;

    Executor(long address, Context context) {
        super(address);
        device = context.text(ContextTextKey.DEVICE);
    }

    /**
     * Makes an executor. With no flags it packs a private copy of about the same size, which is the fastest; the
     * weights are then on the host or on the context's device.
     *
     * <p>With {@link ExecutorFlag#BORROW} it runs on the weights in place, so they must be on the context's device. It
     * keeps their file or buffer alive, even past {@code close}. An array may move, so it cannot be borrowed.
     */
    public static Executor create(Context context, Matrix weights, ExecutorFlag... flags) {
        List<ExecutorFlag> given = List.of(flags);
        boolean borrows = given.contains(ExecutorFlag.BORROW);
        Memory data = weights.data();
        if (borrows && data.array() != null) {
            throw TilewrightException.invalid("an array cannot be borrowed; put the weights in a direct buffer");
        }
        try (Call call = new Call()) {
            long contextAddress = call.use(context, "context");
            String device = context.text(ContextTextKey.DEVICE);
            String source = !borrows && data.device().equals(Memory.HOST) ? Memory.HOST : device;
            long[] out = new long[1];
            Native.tw_executor_create(contextAddress, weights.format().value(), weights.n(), weights.k(),
                    call.read(data, source, "weights"), data.offset(), data.bytes(), Numbers.union(given), out);
            Executor executor = new Executor(out[0], context);
            if (borrows) {
                executor.borrow(data);
            }
            return executor;
        }
    }

    String device() {
        return device;
    }
}
