// Usage: reference FOLDER
// Writes what the bindings' tests and benchmarks read: a model, activations, and the results that C gets from them.

#include <string.h>
#include <unistd.h>

#include "require.h"

enum { ALIGNMENT = 32, TENSORS = 3, TOKENS = 9, X_COUNT = 128 * 4096 };

// Only the last `stored` rows of a tensor are written. The others are a hole in the file, and read as zeros.
static const struct Tensor {
    const char* name;
    int32_t format;
    int64_t n, k, stored;
} tensors[TENSORS] = {{"small", TW_FORMAT_Q4_K, 67, 512, 67},
                      {"square", TW_FORMAT_Q4_K, 4096, 4096, 4096},
                      {"huge", TW_FORMAT_Q4_K, 262144, 16384, 1}};

static float x[X_COUNT];

static FILE* create(const char* name) {
    FILE* file = fopen(name, "wb");
    require(file != NULL, "cannot create a file");
    return file;
}

static void put(FILE* file, const void* data, size_t bytes) {
    require(fwrite(data, 1, bytes, file) == bytes, "cannot write a file");
}

static void put32(FILE* file, uint32_t number) {
    put(file, &number, sizeof number);
}

static void put64(FILE* file, uint64_t number) {
    put(file, &number, sizeof number);
}

static void put_text(FILE* file, const char* text) {
    put64(file, strlen(text));
    put(file, text, strlen(text));
}

static void save(const char* name, const float* values, size_t count) {
    FILE* file = create(name);
    put(file, values, count * sizeof *values);
    require(fclose(file) == 0, "cannot write a file");
}

static int64_t bytes_of(const struct Tensor* tensor, int64_t rows) {
    int64_t bytes = 0;
    check(tw_format_bytes(tensor->format, rows, tensor->k, &bytes));
    return bytes;
}

static int64_t padded(int64_t bytes) {
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static void write_model(void) {
    // With this bit clear in every byte, every half is finite.
    const int exponent_bit = 0x40;
    FILE* file = create("model.gguf");
    put(file, "GGUF", 4);
    put32(file, 3);
    put64(file, TENSORS);
    put64(file, 1);
    put_text(file, "naïve 🦙");
    put32(file, TW_GGUF_STRING);
    put_text(file, "🦙 \xff");
    int64_t offset = 0;
    for (const struct Tensor* tensor = tensors; tensor < tensors + TENSORS; ++tensor) {
        put_text(file, tensor->name);
        put32(file, 2);
        put64(file, tensor->k);
        put64(file, tensor->n);
        put32(file, tensor->format);
        put64(file, offset);
        offset += padded(bytes_of(tensor, tensor->n));
    }
    for (const struct Tensor* tensor = tensors; tensor < tensors + TENSORS; ++tensor) {
        const int64_t start = padded(ftell(file)) + bytes_of(tensor, tensor->n - tensor->stored);
        require(fseek(file, start, SEEK_SET) == 0, "cannot seek in the model");
        for (int64_t left = bytes_of(tensor, tensor->stored); left > 0; --left) putc(rand() & ~exponent_bit, file);
    }
    require(fclose(file) == 0, "cannot write the model");
}

// Saves the product of m tokens with a tensor's stored rows.
static void save_product(const char* name, const tw_gguf* model, int64_t index, uint32_t flags, int64_t m) {
    static float y[X_COUNT];
    const struct Tensor* tensor = &tensors[index];
    const void* data = NULL;
    size_t bytes = 0;
    tw_context* context = NULL;
    tw_executor* executor = NULL;
    check(tw_gguf_tensor_data(model, index, &data, &bytes));
    check(tw_context_create("cpu", 0, &context));
    const size_t stored = bytes_of(tensor, tensor->stored);
    const char* rows = (const char*)data + bytes - stored;
    check(tw_executor_create(context, tensor->format, tensor->stored, tensor->k, rows, stored, flags, &executor));
    check(tw_matmul(executor, m, x, X_COUNT, y, X_COUNT));
    save(name, y, m * tensor->stored);
    tw_executor_destroy(executor);
    tw_context_destroy(context);
}

int main(int argc, char** argv) {
    require(argc == 2 && chdir(argv[1]) == 0, "give a folder to write into");
    write_model();
    for (int i = 0; i < X_COUNT; ++i) x[i] = (float)rand() / (float)RAND_MAX - 0.5F;
    save("x.f32", x, X_COUNT);

    tw_gguf* model = NULL;
    check(tw_gguf_open("model.gguf", &model));
    save_product("small-packed.f32", model, 0, 0, TOKENS);
    save_product("small-borrowed.f32", model, 0, TW_EXECUTOR_BORROW, TOKENS);
    save_product("square-packed.f32", model, 1, 0, 1);
    save_product("huge-last-row.f32", model, 2, TW_EXECUTOR_BORROW, 1);
    tw_gguf_destroy(model);
    return 0;
}
