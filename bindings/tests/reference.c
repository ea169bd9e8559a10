// Usage: reference FOLDER
// Writes what the bindings' tests and benchmarks read: a model, activations, the results that C gets from them, and
// those that float64 arithmetic gives for the whole-model operations, with no help from the library.

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "require.h"

enum { ALIGNMENT = 32, TENSORS = 5, TOKENS = 9, X_COUNT = 128 * 4096 };
// The shape of "gate" and "up". Each is also a stack of experts.
enum { ROWS = 96, DEPTH = 512, EXPERTS = 4, EXPERT_ROWS = ROWS / EXPERTS, CHOICES = 2 };

// Only the last `stored` rows of a tensor are written. The others are a hole in the file, and read as zeros.
static const struct Tensor {
    const char* name;
    int32_t format;
    int64_t n, k, stored, matrices;
} tensors[TENSORS] = {{"small", TW_FORMAT_Q4_K, 67, 512, 67, 1},
                      {"square", TW_FORMAT_Q4_K, 4096, 4096, 4096, 1},
                      {"huge", TW_FORMAT_Q6_K, 262144, 10752, 1, 1},
                      {"gate", TW_FORMAT_Q8_0, ROWS, DEPTH, ROWS, EXPERTS},
                      {"up", TW_FORMAT_F32, ROWS, DEPTH, ROWS, EXPERTS}};

static float x[X_COUNT];
static float gate[ROWS * DEPTH];
static float up[ROWS * DEPTH];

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

static void fill(float* values, size_t count) {
    for (size_t i = 0; i < count; ++i) values[i] = (float)rand() / (float)RAND_MAX - 0.5F;
}

// A block of Q8_0 is a half and 32 signed bytes that it scales.
static void put_gate(FILE* file) {
    enum { BLOCK = 32, SCALE_BITS = 0x1C00, STEPS = 256 };
    const uint16_t scale = SCALE_BITS;  // 1 / STEPS
    for (int i = 0; i < ROWS * DEPTH; ++i) {
        if (i % BLOCK == 0) put(file, &scale, sizeof scale);
        const int8_t quant = (int8_t)(rand() % STEPS - STEPS / 2);
        put(file, &quant, 1);
        gate[i] = (float)quant / STEPS;
    }
}

static void put_rows(FILE* file, const struct Tensor* tensor) {
    // With this bit clear in every byte, every half is finite.
    const int exponent_bit = 0x40;
    if (tensor->format == TW_FORMAT_Q8_0) {
        put_gate(file);
    } else if (tensor->format == TW_FORMAT_F32) {
        fill(up, sizeof up / sizeof *up);
        put(file, up, sizeof up);
    } else {
        for (int64_t left = bytes_of(tensor, tensor->stored); left > 0; --left) putc(rand() & ~exponent_bit, file);
    }
}

static void write_model(void) {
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
        put32(file, tensor->matrices > 1 ? 3 : 2);
        put64(file, tensor->k);
        put64(file, tensor->n / tensor->matrices);
        if (tensor->matrices > 1) put64(file, tensor->matrices);
        put32(file, tensor->format);
        put64(file, offset);
        offset += padded(bytes_of(tensor, tensor->n));
    }
    for (const struct Tensor* tensor = tensors; tensor < tensors + TENSORS; ++tensor) {
        const int64_t start = padded(ftell(file)) + bytes_of(tensor, tensor->n - tensor->stored);
        require(fseek(file, start, SEEK_SET) == 0, "cannot seek in the model");
        put_rows(file, tensor);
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

static double dot(const float* a, const float* b, int64_t count) {
    double sum = 0;
    for (int64_t i = 0; i < count; ++i) sum += (double)a[i] * b[i];
    return sum;
}

// The gate's bias is the start of x.
static void save_fused(void) {
    static float joined[TOKENS][2][ROWS];
    static float gated[TOKENS][ROWS];
    for (int64_t token = 0; token < TOKENS; ++token) {
        for (int64_t row = 0; row < ROWS; ++row) {
            const double g = dot(x + token * DEPTH, gate + row * DEPTH, DEPTH) + x[row];
            const double u = dot(x + token * DEPTH, up + row * DEPTH, DEPTH);
            joined[token][0][row] = (float)g;
            joined[token][1][row] = (float)u;
            gated[token][row] = (float)(g / (1 + exp(-g)) * u);
        }
    }
    save("joined.f32", **joined, sizeof joined / sizeof(float));
    save("gated.f32", *gated, sizeof gated / sizeof(float));
}

// The same ids choose the gate's experts, and look up its rows.
static void save_chosen(void) {
    static const int32_t ids[TOKENS * CHOICES] = {3, 0, 2, 2, -1, 1, 0, 3, 1, -1, 3, 3, 0, 1, 2, 0, -1, -1};
    static float products[TOKENS * CHOICES][EXPERT_ROWS];
    static float rows[TOKENS * CHOICES][DEPTH];
    for (int64_t choice = 0; choice < (int64_t)TOKENS * CHOICES; ++choice) {
        const int64_t id = ids[choice];
        if (id < 0) continue;
        memcpy(rows[choice], gate + id * DEPTH, sizeof *rows);
        for (int64_t row = 0; row < EXPERT_ROWS; ++row) {
            const float* weights = gate + (id * EXPERT_ROWS + row) * DEPTH;
            products[choice][row] = (float)dot(x + choice / CHOICES * DEPTH, weights, DEPTH);
        }
    }
    save("experts.f32", *products, sizeof products / sizeof(float));
    save("lookup.f32", *rows, sizeof rows / sizeof(float));
}

// Of the gate's second expert.
static void save_shard(void) {
    enum { FIRST_ROW = EXPERT_ROWS + 5, SHARD_ROWS = 17, FIRST_COLUMN = 64, COLUMNS = 96 };
    static float y[TOKENS][SHARD_ROWS];
    for (int64_t token = 0; token < TOKENS; ++token) {
        for (int64_t row = 0; row < SHARD_ROWS; ++row) {
            y[token][row] = (float)dot(x + token * COLUMNS, gate + (FIRST_ROW + row) * DEPTH + FIRST_COLUMN, COLUMNS);
        }
    }
    save("shard.f32", *y, sizeof y / sizeof(float));
}

int main(int argc, char** argv) {
    require(argc == 2 && chdir(argv[1]) == 0, "give a folder to write into");
    write_model();
    fill(x, X_COUNT);
    save("x.f32", x, X_COUNT);
    save_fused();
    save_chosen();
    save_shard();

    tw_gguf* model = NULL;
    check(tw_gguf_open("model.gguf", &model));
    save_product("small-packed.f32", model, 0, 0, TOKENS);
    save_product("small-borrowed.f32", model, 0, TW_EXECUTOR_BORROW, TOKENS);
    save_product("square-packed.f32", model, 1, 0, 1);
    save_product("square-batch.f32", model, 1, 0, TOKENS);
    save_product("huge-last-row.f32", model, 2, TW_EXECUTOR_BORROW, 1);
    tw_gguf_destroy(model);
    return 0;
}
