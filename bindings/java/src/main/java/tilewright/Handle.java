package tilewright;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongConsumer;

/**
 * An object of the library. Threads may share handles, and close them in any order. The collector closes those that
 * are left, but it does not know their size. Using one that is closed throws {@link IllegalStateException}.
 */
public abstract class Handle implements AutoCloseable {
    /** Steps of {@link #enter}. The negative ones are also the states that they lead to. */
    static final int USE = 1;
    static final int CLOSE = -1;
    static final int CHANGE = -2;

    private static final Cleaner CLEANER = Cleaner.create();

    /** The C handle. It has an owner until it is closed, and one more for each executor that borrows from it. */
    private static final class Allocation {
        final long address;
        final LongConsumer destroy;
        final AtomicInteger owners = new AtomicInteger(1);
        final Queue<Memory> borrowed = new ConcurrentLinkedQueue<>();

        Allocation(long address, LongConsumer destroy) {
            this.address = address;
            this.destroy = destroy;
        }

        void release() {
            if (owners.decrementAndGet() == 0) {
                destroy.accept(address);
                for (Memory memory : borrowed) {
                    if (memory.owner() instanceof Handle lender) {
                        lender.allocation.release();
                    }
                }
                borrowed.clear();
            }
        }
    }

    private final Allocation allocation;
    private final Cleaner.Cleanable cleanable;
    private final AtomicInteger calls = new AtomicInteger();

    Handle(long address, LongConsumer destroy) {
        allocation = new Allocation(address, destroy);
        cleanable = CLEANER.register(this, allocation::release);
    }

    /**
     * Releases it.
     *
     * @throws IllegalStateException It is closed already; or another thread's call is using it, and it stays open.
     */
    @Override
    public final void close() {
        enter(CLOSE, getClass().getSimpleName());
        cleanable.clean();
    }

    /** Moves from a count of calls to the next, or from no calls to closed or changing. Gives the C handle. */
    final long enter(int step, String name) {
        while (true) {
            int now = calls.get();
            if (now == CLOSE) {
                throw new IllegalStateException(name + " is closed");
            }
            if (now == CHANGE || (now > 0 && step < 0)) {
                throw new IllegalStateException(name + " is in use by another call");
            }
            if (calls.compareAndSet(now, now + step)) {
                return allocation.address;
            }
        }
    }

    final void leave() {
        calls.addAndGet(calls.get() == CHANGE ? -CHANGE : -USE);
        Reference.reachabilityFence(this);
    }

    /** Keeps the memory valid for as long as this handle. The caller is using it, so it is valid now. */
    final void borrow(Memory memory) {
        if (memory.owner() instanceof Handle lender) {
            lender.allocation.owners.incrementAndGet();
        }
        allocation.borrowed.add(memory);
    }

    /** Keeps whatever another handle borrows. The caller is using that one. */
    final void borrowLike(Handle other) {
        other.allocation.borrowed.forEach(this::borrow);
    }
}
