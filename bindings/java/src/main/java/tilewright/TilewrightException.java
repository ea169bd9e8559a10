package tilewright;

/** The failure of a call, which left its outputs and handles as they were. The message names the cause. */
public final class TilewrightException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The number of a {@link Status}. */
    private final int status;

    /** The JNI library calls this. */
    TilewrightException(int status, byte[] message) {
        super(Call.decode(message));
        this.status = status;
    }

    TilewrightException(Status status, String message) {
        super(message);
        this.status = status.value();
    }

    static TilewrightException invalid(String message) {
        return new TilewrightException(Status.INVALID_ARGUMENT, message);
    }

    /** The kind of failure. */
    public Status status() {
        return Status.of(status);
    }
}
