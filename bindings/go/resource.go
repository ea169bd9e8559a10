package tilewright

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
)

// Values of resource.calls besides a count.
const (
	closed   = -1
	changing = -2
)

// A resource owns a C handle. Copies of a public type share one, so copying cannot free the handle twice.
type resource struct {
	address uintptr
	destroy func(uintptr)
	device  string       // Where an executor or a buffer lives.
	lenders []*resource  // They hold the bytes that an executor borrows.
	calls   atomic.Int64 // The calls that are using it.
	owners  atomic.Int64 // One until it is closed, and one for each executor that borrows from it.
}

func newResource(address uintptr, destroy func(uintptr)) *resource {
	r := &resource{address: address, destroy: destroy}
	r.owners.Store(1)
	runtime.SetFinalizer(r, func(r *resource) { _ = r.close("") })
	return r
}

func newResourceOn(context *Context, address uintptr, destroy func(uintptr)) (r *resource, err error) {
	r = newResource(address, destroy)
	r.device, err = context.Text(ContextTextKeyDevice)
	return r, err
}

// enter moves from a count of calls to the next, or from no calls to closed or changing.
func (r *resource) enter(step int64, name string) error {
	if r == nil {
		return invalid("%s is nil, or was not made by this package", name)
	}
	for {
		switch calls := r.calls.Load(); {
		case calls == closed:
			return fmt.Errorf("%s %w", name, ErrClosed)
		case calls == changing || (calls > 0 && step < 0):
			return fmt.Errorf("%s %w", name, ErrInUse)
		case r.calls.CompareAndSwap(calls, calls+step):
			return nil
		}
	}
}

func (r *resource) leave() {
	if r.calls.Load() == changing {
		r.calls.Store(0)
	} else {
		r.calls.Add(-1)
	}
}

func (r *resource) close(name string) error {
	if err := r.enter(closed, name); err != nil {
		return err
	}
	r.release()
	return nil
}

// borrow keeps the lenders' bytes for as long as this resource. The caller is using them, so they are there now.
func (r *resource) borrow(lenders ...*resource) {
	for _, lender := range lenders {
		lender.owners.Add(1)
	}
	r.lenders = append(r.lenders, lenders...)
}

func (r *resource) release() {
	if r.owners.Add(-1) == 0 {
		r.destroy(r.address)
		for _, lender := range r.lenders {
			lender.release()
		}
	}
}

func (r *resource) location() string {
	if r == nil {
		return ""
	}
	return r.device
}

// A nativeCall checks the arguments of one C call, keeps the first failure, and holds their resources open until its end.
type nativeCall struct {
	err  error
	held [8]*resource // No function has more handles and buffers.
	n    int
}

func (c *nativeCall) hold(r *resource, step int64, name string) uintptr {
	if c.err != nil {
		return 0
	}
	if c.err = r.enter(step, name); c.err != nil {
		return 0
	}
	c.held[c.n] = r
	c.n++
	return r.address
}

func (c *nativeCall) use(r *resource, name string) uintptr { return c.hold(r, 1, name) }

func (c *nativeCall) change(r *resource, name string) uintptr { return c.hold(r, changing, name) }

func (c *nativeCall) useIf(given bool, r *resource, name string) uintptr {
	if !given {
		return 0
	}
	return c.use(r, name)
}

func (c *nativeCall) read(memory Memory, device, name string) {
	if c.err == nil && memory.bytes > 0 && memory.Device() != device {
		c.err = invalid("%s is on %s, but the call needs it on %s", name, memory.Device(), device)
	}
	c.useIf(memory.owner != nil, memory.owner, name)
}

func (c *nativeCall) write(memory Memory, device, name string) {
	if c.err == nil && memory.readOnly {
		c.err = invalid("%s is read-only", name)
	}
	c.read(memory, device, name)
}

func (c *nativeCall) text(text, name string) string {
	if c.err == nil && strings.Contains(text, "\x00") {
		c.err = invalid("%s holds a zero byte", name)
	}
	return text + "\x00"
}

func (c *nativeCall) end() {
	for _, r := range c.held[:c.n] {
		r.leave()
	}
}
