package tilewright;

/** A GPU's queue of work. The CPU ignores it. */
public final class Stream {
    /** The device's default stream, which {@link Buffer#read} waits for. */
    public static final Stream DEFAULT = new Stream(0);

    private final long address;

    private Stream(long address) {
        this.address = address;
    }

    /**
     * A cudaStream_t or a hipStream_t. Nothing can check it: it must be alive and belong to the call's device, and the
     * call's buffers must be left alone until it has run.
     */
    public static Stream unsafe(long address) {
        return new Stream(address);
    }

    long address() {
        return address;
    }
}
