package tilewright;

/**
 * Weights as a GGUF file stores them.
 *
 * @param format How they are encoded.
 * @param n Rows.
 * @param k Weights in a row: a multiple of the format's block.
 * @param data The rows one after another, at any alignment.
 */
public record Matrix(Format format, long n, long k, Memory data) {}
