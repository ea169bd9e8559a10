package tilewright;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Checks the arguments of one C call, and holds their handles open and their buffers reachable until its end. */
final class Call implements AutoCloseable {
    /** No function has more handles and buffers. */
    private static final int MOST_HELD = 8;

    private final Object[] held = new Object[MOST_HELD];
    private int count;

    long use(Handle handle, String name) {
        return hold(handle, Handle.USE, name);
    }

    long useIfGiven(Handle handle, String name) {
        return handle == null ? 0 : use(handle, name);
    }

    long change(Handle handle, String name) {
        return hold(handle, Handle.CHANGE, name);
    }

    private long hold(Handle handle, int step, String name) {
        long address = Objects.requireNonNull(handle, name).enter(step, name);
        held[count++] = handle;
        return address;
    }

    /** Gives the array to pin, or null. */
    Object read(Memory memory, String device, String name) {
        if (Objects.requireNonNull(memory, name).bytes() > 0 && !memory.device().equals(device)) {
            throw TilewrightException.invalid(
                    name + " is on " + memory.device() + ", but the call needs it on " + device);
        }
        if (memory.owner() instanceof Handle handle) {
            use(handle, name);
        } else {
            held[count++] = memory.owner();
        }
        return memory.array();
    }

    Object write(Memory memory, String device, String name) {
        if (Objects.requireNonNull(memory, name).isReadOnly()) {
            throw TilewrightException.invalid(name + " is read-only");
        }
        return read(memory, device, name);
    }

    /** For memory that several threads' calls write at once. JNI may copy an array, and then their work is lost. */
    Object share(Memory memory, String device, String name) {
        if (write(memory, device, name) != null) {
            throw TilewrightException.invalid(name + " is an array, which threads cannot share; use a direct buffer");
        }
        return null;
    }

    @Override
    public void close() {
        for (int i = 0; i < count; i++) {
            if (held[i] instanceof Handle handle) {
                handle.leave();
            }
            Reference.reachabilityFence(held[i]);
        }
    }

    static byte[] encode(String text, String name) {
        if (Objects.requireNonNull(text, name).indexOf('\0') >= 0) {
            throw TilewrightException.invalid(name + " holds a zero byte");
        }
        return (text + '\0').getBytes(StandardCharsets.UTF_8);
    }

    static String decode(byte[] text) {
        return new String(text, StandardCharsets.UTF_8);
    }
}
