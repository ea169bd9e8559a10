/**
 * Multiplies activations by GGUF-quantised weights, on CPUs and GPUs.
 *
 * <p>Open a model with {@link tilewright.Gguf#open} and a device with {@link tilewright.Context#create}, give
 * {@link tilewright.Gguf#matrix} to {@link tilewright.Executor#create}, and call {@code matmul}. No buffer is copied.
 * A call that fails throws {@link tilewright.TilewrightException} and leaves its outputs as they were.
 */
package tilewright;
