package tilewright

import "tilewright/internal/native"

// Executor is one weight matrix on one device, ready to compute Y[m,n] = X[m,k] * transpose(W[n,k]). Immutable.
type Executor struct{ executor *resource }

// Matrix is weights as a GGUF file stores them: N rows of K, one row after another.
type Matrix struct {
	Format Format
	N, K   int64
	Data   Memory
}

// Matrix is the tensor with a name, in the mapped file. If it has several matrices, their rows follow each other.
func (gguf *Gguf) Matrix(name string) (Matrix, error) {
	tensor, err := gguf.TensorFind(name)
	get := func(key GgufTensorKey) (number int64) {
		if err == nil {
			number, err = gguf.TensorGet(tensor, key)
		}
		return number
	}
	format, k := Format(get(GgufTensorKeyFormat)), get(GgufTensorKeyK)
	n := get(GgufTensorKeyN) * get(GgufTensorKeyMatrices)
	if err != nil {
		return Matrix{}, err
	}
	data, err := gguf.TensorData(tensor)
	return Matrix{format, n, k, data}, err
}

// NewExecutor makes an executor. With no flags it packs a private copy of about the same size, which is the fastest;
// the weights are then on the host or on the context's device.
//
// With [ExecutorFlagBorrow] it runs on the weights in place, so they must be on the context's device. It keeps their
// file or buffer alive, even past Close. C may not keep a slice, so a slice cannot be borrowed.
func NewExecutor(context *Context, weights Matrix, flags ExecutorFlag) (*Executor, error) {
	return load(context, weights.Data, flags, func(context uintptr, data string, bytes int64, out *uintptr) string {
		return native.Tw_executor_create(
			context, int32(weights.Format), weights.N, weights.K, data, bytes, uint32(flags), out)
	})
}

// NewShard is [NewExecutor] for some of a matrix's rows, and a range of its depth in whole blocks. No other byte is
// read or copied.
func NewShard(
	context *Context, weights Matrix, flags ExecutorFlag, firstRow, rows, firstColumn, columns int64,
) (*Executor, error) {
	return load(context, weights.Data, flags, func(context uintptr, data string, bytes int64, out *uintptr) string {
		return native.Tw_executor_create_shard(context, int32(weights.Format), weights.N, weights.K, data, bytes,
			uint32(flags), firstRow, rows, firstColumn, columns, out)
	})
}

// NewExperts is [NewExecutor] for a matrix's rows as a stack of experts, of N / experts rows each.
func NewExperts(context *Context, weights Matrix, flags ExecutorFlag, experts int64) (*Executor, error) {
	if experts < 1 || weights.N%experts != 0 {
		return nil, invalid("%d rows do not divide among %d experts", weights.N, experts)
	}
	return load(context, weights.Data, flags, func(context uintptr, data string, bytes int64, out *uintptr) string {
		return native.Tw_executor_create_experts(
			context, int32(weights.Format), weights.N/experts, weights.K, data, bytes, uint32(flags), experts, out)
	})
}

// A creator is the C call that makes an executor from weights.
type creator func(context uintptr, data string, bytes int64, out *uintptr) (report string)

// load checks where the weights are, and keeps them alive if they are borrowed.
func load(context *Context, data Memory, flags ExecutorFlag, create creator) (*Executor, error) {
	device, err := context.Text(ContextTextKeyDevice)
	if err != nil {
		return nil, err
	}
	borrows := flags&ExecutorFlagBorrow != 0
	if borrows && data.device == "" {
		return nil, invalid("a slice cannot be borrowed; put the weights in a Buffer")
	}
	source := device
	if !borrows && data.Device() == host {
		source = host
	}
	var c nativeCall
	defer c.end()
	contextC := c.use(context.resource(), "context")
	if c.read(data, source, "weights"); c.err != nil {
		return nil, c.err
	}
	var out uintptr
	if err := failure(create(contextC, data.header(), data.bytes, &out)); err != nil {
		return nil, err
	}
	executor, err := ownExecutor(out, context)
	if borrows && data.owner != nil {
		executor.executor.borrow(data.owner)
	}
	return executor, err
}

// ownExecutor wraps a new handle. The call that made it still holds the context open.
func ownExecutor(handle uintptr, context *Context) (*Executor, error) {
	owner, err := newResourceOn(context, handle, native.Tw_executor_destroy)
	return &Executor{owner}, err
}

// deriveExecutor wraps a new handle that shares the weights of others. The call that made it still holds them open.
func deriveExecutor(handle uintptr, sources ...*Executor) *Executor {
	derived := newResource(handle, native.Tw_executor_destroy)
	derived.device = sources[0].executor.device
	for _, source := range sources {
		derived.borrow(source.executor.lenders...)
	}
	return &Executor{derived}
}
