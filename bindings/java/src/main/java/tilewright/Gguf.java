package tilewright;

/**
 * An open GGUF model, whole or split. Its files are mapped, so opening reads no weights. Tensors and metadata entries
 * are numbered from 0 in the order of the files.
 */
public final class Gguf extends GgufMethods {
    Gguf(long address) {
        super(address);
    }

    /** The tensor with a name, in the mapped file. If it has several matrices, their rows follow each other. */
    public Matrix matrix(String name) {
        long tensor = tensorFind(name);
        Format format = Format.of(tensorGet(tensor, GgufTensorKey.FORMAT));
        long n = tensorGet(tensor, GgufTensorKey.N) * tensorGet(tensor, GgufTensorKey.MATRICES);
        return new Matrix(format, n, tensorGet(tensor, GgufTensorKey.K), tensorData(tensor));
    }
}
