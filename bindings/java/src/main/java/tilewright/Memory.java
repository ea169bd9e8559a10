package tilewright;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.ShortBuffer;

/**
 * A run of bytes and the device that they are on: an array, a NIO buffer, a {@link Buffer}, or a part of a GGUF file.
 * It is never a copy, and may pass 2 GB. A call refuses memory that is on the wrong device, or whose buffer or file is
 * closed.
 *
 * <p>An array is pinned during a call, and the collector waits meanwhile. Give long calls direct buffers.
 */
public final class Memory {
    /** The device of every array. */
    static final String HOST = "cpu";

    private final Object array;
    /** Into the array; without one, an address. */
    private final long offset;
    private final long bytes;
    private final String device;
    /** The handle or the direct buffer that frees the bytes, or null. */
    private final Object owner;
    private final boolean readOnly;

    private Memory(Object array, long offset, long bytes, String device, Object owner, boolean readOnly) {
        this.array = array;
        this.offset = offset;
        this.bytes = bytes;
        this.device = device;
        this.owner = owner;
        this.readOnly = readOnly;
    }

    /** The memory of an array. */
    public static Memory of(byte[] values) {
        return ofArray(values, values.length, Byte.BYTES);
    }

    /** The memory of an array, such as one of halves. */
    public static Memory of(short[] values) {
        return ofArray(values, values.length, Short.BYTES);
    }

    /** The memory of an array. */
    public static Memory of(int[] values) {
        return ofArray(values, values.length, Integer.BYTES);
    }

    /** The memory of an array. */
    public static Memory of(long[] values) {
        return ofArray(values, values.length, Long.BYTES);
    }

    /** The memory of an array. */
    public static Memory of(float[] values) {
        return ofArray(values, values.length, Float.BYTES);
    }

    /** The memory of an array. */
    public static Memory of(double[] values) {
        return ofArray(values, values.length, Double.BYTES);
    }

    /** The bytes from a buffer's position to its limit. The library reads numbers in them in native byte order. */
    public static Memory of(ByteBuffer buffer) {
        return ofBuffer(buffer, Byte.BYTES, ByteOrder.nativeOrder());
    }

    /** The halves from a buffer's position to its limit, in native byte order. */
    public static Memory of(ShortBuffer buffer) {
        return ofBuffer(buffer, Short.BYTES, buffer.order());
    }

    /** The ids from a buffer's position to its limit, in native byte order. */
    public static Memory of(IntBuffer buffer) {
        return ofBuffer(buffer, Integer.BYTES, buffer.order());
    }

    /** The floats from a buffer's position to its limit, in native byte order. */
    public static Memory of(FloatBuffer buffer) {
        return ofBuffer(buffer, Float.BYTES, buffer.order());
    }

    /**
     * Memory from another allocator, such as a GPU runtime's, on "cpu", "cuda:0", ... Nothing can check it: keep it
     * valid for as long as a call, queued work or an executor uses it.
     */
    public static Memory unsafe(long address, long bytes, String device) {
        return new Memory(null, address, bytes, device, null, false);
    }

    static Memory owned(Handle owner, long address, long bytes, String device) {
        return new Memory(null, address, bytes, device, owner, false);
    }

    static Memory view(Handle owner, long address, long bytes) {
        return new Memory(null, address, bytes, HOST, owner, true);
    }

    private static Memory ofArray(Object array, long length, int elementBytes) {
        return new Memory(array, 0, length * elementBytes, HOST, null, false);
    }

    private static Memory ofBuffer(java.nio.Buffer buffer, long elementBytes, ByteOrder order) {
        if (order != ByteOrder.nativeOrder()) {
            throw TilewrightException.invalid("the buffer is " + order + "; give it ByteOrder.nativeOrder()");
        }
        long capacity = buffer.capacity() * elementBytes;
        Memory whole;
        if (buffer.isDirect()) {
            whole = new Memory(null, Native.direct_address(buffer), capacity, HOST, buffer, buffer.isReadOnly());
        } else if (buffer.hasArray()) {
            whole = new Memory(buffer.array(), buffer.arrayOffset() * elementBytes, capacity, HOST, null, false);
        } else {
            throw TilewrightException.invalid("the buffer is not direct, and hides its array");
        }
        return whole.slice(buffer.position() * elementBytes, buffer.remaining() * elementBytes);
    }

    /** Its size. */
    public long bytes() {
        return bytes;
    }

    /** Where it is: "cpu", "cuda:0", ... */
    public String device() {
        return device;
    }

    /** Whether calls refuse to write to it. */
    public boolean isReadOnly() {
        return readOnly;
    }

    /** A part of it. Both numbers count bytes. */
    public Memory slice(long from, long length) {
        if (from < 0 || length < 0 || length > bytes - from) {
            throw TilewrightException.invalid(length + " bytes from offset " + from + " pass the end at " + bytes);
        }
        return new Memory(array, offset + from, length, device, owner, readOnly);
    }

    /** A copy of host memory of less than 2 GB. */
    public byte[] toByteArray() {
        try (Call call = new Call()) {
            Object source = call.read(this, HOST, "memory");
            byte[] copy = new byte[Math.toIntExact(bytes)];
            Native.copy_bytes(source, offset, copy, 0, bytes);
            return copy;
        }
    }

    Object array() {
        return array;
    }

    long offset() {
        return offset;
    }

    Object owner() {
        return owner;
    }

    /** Its length in elements. An array's first element is aligned for every type. */
    long count(int elementBytes, String name) {
        if (offset % elementBytes != 0) {
            throw new TilewrightException(Status.ALIGNMENT, name + " is not aligned to " + elementBytes + " bytes");
        }
        return bytes / elementBytes;
    }
}
