// Package tilewright multiplies activations by GGUF-quantised weights, on CPUs and GPUs.
//
// Open a model with [OpenGguf] and a device with [NewContext], give [Gguf.Matrix] to [NewExecutor], and call
// [Executor.Matmul]. No buffer is copied.
//
// Any number of goroutines may share a handle. Handles may be closed in any order; the collector closes those that
// are left, but it does not know their size.
package tilewright
