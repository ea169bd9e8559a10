package tilewright;

/**
 * Memory on a context's device, for {@link Plan#execute}: device memory on a GPU, and host memory on the CPU. Threads
 * may use different bytes of one at the same time.
 */
public final class Buffer extends BufferMethods {
    private final Memory memory;

    Buffer(long address, Context context) {
        super(address);
        memory = Memory.owned(this, get(BufferKey.ADDRESS), get(BufferKey.BYTES), context.text(ContextTextKey.DEVICE));
    }

    /** All of the buffer. */
    public Memory memory() {
        return memory;
    }

    @Override
    String device() {
        return memory.device();
    }
}
