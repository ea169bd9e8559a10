package tilewright;

import java.util.List;

/** One weight matrix on one device, ready to compute Y[m,n] = X[m,k] * transpose(W[n,k]). Immutable. */
public final class Executor extends ExecutorMethods {
    /** The C call that makes an executor from weights. It is given the array to pin, or null. */
    private interface Creator {
        void create(long context, Object array, int flags, long[] out);
    }

    private final String device;

    Executor(long address, Context context) {
        super(address);
        device = context.text(ContextTextKey.DEVICE);
    }

    /** For a handle that shares the weights of others. The call that made it still holds them open. */
    Executor(long address, ExecutorMethods... sources) {
        super(address);
        device = sources[0].device();
        for (ExecutorMethods source : sources) {
            borrowLike(source);
        }
    }

    /**
     * Makes an executor. With no flags it packs a private copy of about the same size, which is the fastest; the
     * weights are then on the host or on the context's device.
     *
     * <p>With {@link ExecutorFlag#BORROW} it runs on the weights in place, so they must be on the context's device. It
     * keeps their file or buffer alive, even past {@code close}. An array may move, so it cannot be borrowed.
     */
    public static Executor create(Context context, Matrix weights, ExecutorFlag... flags) {
        Memory data = weights.data();
        return load(context, data, List.of(flags), (on, array, bits, out) -> {
            Native.tw_executor_create(on, weights.format().value(), weights.n(), weights.k(), array, data.offset(),
                    data.bytes(), bits, out);
        });
    }

    /**
     * Like {@link #create}, for some of a matrix's rows and a range of its depth in whole blocks. No other byte is read
     * or copied.
     */
    public static Executor createShard(Context context, Matrix weights, long firstRow, long rows, long firstColumn,
            long columns, ExecutorFlag... flags) {
        Memory data = weights.data();
        return load(context, data, List.of(flags), (on, array, bits, out) -> {
            Native.tw_executor_create_shard(on, weights.format().value(), weights.n(), weights.k(), array,
                    data.offset(), data.bytes(), bits, firstRow, rows, firstColumn, columns, out);
        });
    }

    /** Like {@link #create}, for a matrix's rows as a stack of experts, of n / experts rows each. */
    public static Executor createExperts(Context context, Matrix weights, long experts, ExecutorFlag... flags) {
        if (experts < 1 || weights.n() % experts != 0) {
            throw TilewrightException.invalid(weights.n() + " rows do not divide among " + experts + " experts");
        }
        Memory data = weights.data();
        return load(context, data, List.of(flags), (on, array, bits, out) -> {
            Native.tw_executor_create_experts(on, weights.format().value(), weights.n() / experts, weights.k(), array,
                    data.offset(), data.bytes(), bits, experts, out);
        });
    }

    /** Checks where the weights are, and keeps them alive if they are borrowed. */
    private static Executor load(Context context, Memory data, List<ExecutorFlag> flags, Creator creator) {
        boolean borrows = flags.contains(ExecutorFlag.BORROW);
        if (borrows && data.array() != null) {
            throw TilewrightException.invalid("an array cannot be borrowed; put the weights in a direct buffer");
        }
        try (Call call = new Call()) {
            long contextAddress = call.use(context, "context");
            String device = context.text(ContextTextKey.DEVICE);
            String source = !borrows && data.device().equals(Memory.HOST) ? Memory.HOST : device;
            long[] out = new long[1];
            creator.create(contextAddress, call.read(data, source, "weights"), Numbers.union(flags), out);
            Executor executor = new Executor(out[0], context);
            if (borrows) {
                executor.borrow(data);
            }
            return executor;
        }
    }

    @Override
    String device() {
        return device;
    }
}
