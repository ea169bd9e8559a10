package tilewright

import (
	"unsafe"

	"tilewright/internal/native"
)

// Buffer is memory on a context's device, for [Plan.Execute]: device memory on a GPU, and host memory on the CPU.
// Goroutines may use different bytes of one at the same time.
type Buffer struct {
	buffer *resource
	memory Memory
}

// ownBuffer wraps a new handle. The call that made it still holds the context open.
func ownBuffer(handle uintptr, context *Context) (*Buffer, error) {
	owner, err := newResourceOn(context, handle, native.Tw_buffer_destroy)
	if err != nil {
		return nil, err
	}
	buffer := &Buffer{buffer: owner}
	address, err := buffer.Get(BufferKeyAddress)
	if err != nil {
		return nil, err
	}
	bytes, err := buffer.Get(BufferKeyBytes)
	// The address is outside Go's heap, so it is a pointer like any that C returns.
	buffer.memory = Memory{*(*unsafe.Pointer)(unsafe.Pointer(&address)), bytes, owner.device, owner, false}
	return buffer, err
}

// Memory is all of the buffer.
func (buffer *Buffer) Memory() Memory {
	if buffer == nil {
		return Memory{}
	}
	return buffer.memory
}
