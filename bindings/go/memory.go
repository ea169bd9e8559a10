package tilewright

import (
	"io"
	"unsafe"
)

// host is the device of every slice.
const host = "cpu"

// Number is a type that the library may read and write as bytes. Halves travel as uint16.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// Memory is a run of bytes and the device that they are on: a slice, a [Buffer], or a part of a GGUF file. A call
// refuses memory that is on the wrong device, or whose buffer or file is closed. The zero value is empty.
type Memory struct {
	address  unsafe.Pointer
	bytes    int64
	device   string    // "" for a slice, which C may not keep.
	owner    *resource // The buffer or the file, if it is part of one.
	readOnly bool
}

// Host is the memory of a slice, not a copy.
func Host[T Number](values []T) Memory {
	if len(values) == 0 {
		return Memory{}
	}
	return Memory{address: unsafe.Pointer(&values[0]), bytes: int64(len(values)) * int64(unsafe.Sizeof(values[0]))}
}

// UnsafeMemory is memory from outside Go, such as a GPU runtime's or a mapped file's, on "cpu", "cuda:0", ... Nothing
// can check it: keep it valid for as long as a call, queued work or an executor uses it.
func UnsafeMemory(address unsafe.Pointer, bytes int64, device string) Memory {
	return Memory{address: address, bytes: bytes, device: device}
}

// view is read-only host memory that lives as long as the resource.
func (r *resource) view(address *byte, bytes int64) Memory {
	return Memory{unsafe.Pointer(address), bytes, host, r, true}
}

// Size is its size in bytes.
func (memory Memory) Size() int64 { return memory.bytes }

// Device is where it is: "cpu", "cuda:0", ...
func (memory Memory) Device() string {
	if memory.device == "" {
		return host
	}
	return memory.device
}

// Slice is a part of it. Both numbers count bytes.
func (memory Memory) Slice(offset, bytes int64) (Memory, error) {
	if offset < 0 || bytes < 0 || bytes > memory.bytes-offset {
		return Memory{}, invalid("%d bytes from offset %d pass the end at %d", bytes, offset, memory.bytes)
	}
	// A pointer to the very end of an allocation would mislead the collector.
	if bytes > 0 {
		memory.address = unsafe.Add(memory.address, offset)
	}
	memory.bytes = bytes
	return memory, nil
}

// ReadAt copies host memory out, as an [io.ReaderAt].
func (memory Memory) ReadAt(to []byte, offset int64) (int, error) {
	var c nativeCall
	defer c.end()
	if c.read(memory, host, "memory"); c.err != nil {
		return 0, c.err
	}
	if offset < 0 {
		return 0, invalid("offset %d is negative", offset)
	}
	copied := 0
	if offset < memory.bytes {
		copied = copy(to, unsafe.Slice((*byte)(memory.address), memory.bytes)[offset:])
	}
	if copied < len(to) {
		return copied, io.EOF
	}
	return copied, nil
}

// header is how the low layer takes an address; typemaps.i says why. Go never reads it as a string.
func (memory Memory) header() string {
	header := struct {
		address unsafe.Pointer
		bytes   int
	}{memory.address, int(memory.bytes)}
	return *(*string)(unsafe.Pointer(&header))
}

func count[T Number](memory Memory) int64 {
	var element T
	return memory.bytes / int64(unsafe.Sizeof(element))
}

// Stream is a GPU's queue of work. The zero value is the default stream, which [Buffer.Read] waits for.
type Stream struct{ native uintptr }

// UnsafeStream is a cudaStream_t or a hipStream_t. Nothing can check it: it must be alive and belong to the call's
// device, and the call's buffers must be left alone until it has run.
func UnsafeStream(native uintptr) Stream { return Stream{native} }
