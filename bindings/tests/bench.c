// Usage: bench MODEL CALL,TENSOR,M,CALLERS...
// Prints a line for each case: the nanoseconds of one call, in the best of the rounds that fit a tenth of a second.
// Each binding has a program that does the same; scripts/bench-bindings compares them.

#include <math.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "require.h"

enum { MOST_CALLERS = 64, EXPERTS = 4, CHOICES = 2, NAME_BYTES = 32 };
static const double case_nanoseconds = 1e8;
static const double least_round_nanoseconds = 2e5;

struct Caller {
    pthread_t thread;
    float* x;
    float* y;
    void* workspace;
};

static const char* path;
static tw_gguf* model;
static tw_context* cpu;

// The case that is being timed.
static void (*call)(const struct Caller*);
static int64_t tensor, format, m, n, k, calls, row_bytes, workspace_bytes;
static size_t floats;
static const void* weights;
static int32_t* ids;
static tw_executor* executor;
static tw_plan* plan;

static void get(const struct Caller* own) {
    check(tw_executor_get(executor, TW_EXECUTOR_N, (int64_t*)own->y));
}

static void matmul(const struct Caller* own) {
    check(tw_matmul(executor, m, own->x, floats, own->y, floats));
}

static void execute(const struct Caller* own) {
    const size_t bytes = floats * sizeof(float);
    check(tw_execute(plan, executor, own->x, bytes, own->y, bytes, own->workspace, workspace_bytes, NULL));
}

static void experts(const struct Caller* own) {
    check(tw_matmul_experts(executor, m, CHOICES, own->x, floats, ids, m * CHOICES, own->y, floats));
}

static void lookup(const struct Caller* own) {
    check(tw_lookup(executor, ids, m, own->y, floats));
}

static void quantize(const struct Caller* own) {
    check(tw_quantize((int32_t)format, own->x, m * k, own->y, floats * sizeof(float)));
}

static void dequantize(const struct Caller* own) {
    check(tw_dequantize((int32_t)format, weights, m * row_bytes, own->y, floats));
}

static void copy(const struct Caller* own) {
    memcpy(own->y, own->x, m * k * sizeof(float));
}

static tw_executor* load(uint32_t flags) {
    tw_executor* loaded = NULL;
    check(tw_executor_create(cpu, (int32_t)format, n, k, weights, n * row_bytes, flags, &loaded));
    return loaded;
}

static void pack(const struct Caller* own) {
    (void)own;
    tw_executor_destroy(load(0));
}

static void open_model(const struct Caller* own) {
    (void)own;
    tw_gguf* opened = NULL;
    check(tw_gguf_open(path, &opened));
    tw_gguf_destroy(opened);
}

static void make_plan(const struct Caller* own) {
    (void)own;
    tw_plan* made = NULL;
    check(tw_plan_create(executor, m, NULL, &made));
    tw_plan_destroy(made);
}

// For "pool" the bindings use their language's threads, and C the library's. Only C has "memcpy".
static void choose_call(const char* name) {
    static const struct {
        const char* name;
        void (*call)(const struct Caller*);
    } known[] = {{"get", get},         {"matmul", matmul},   {"borrowed", matmul},
                 {"exact", matmul},    {"gated", matmul},    {"execute", execute},
                 {"pool", execute},    {"experts", experts}, {"lookup", lookup},
                 {"memcpy", copy},     {"pack", pack},       {"quantize", quantize},
                 {"open", open_model}, {"plan", make_plan},  {"dequantize", dequantize}};
    call = NULL;
    for (size_t i = 0; i < sizeof known / sizeof *known; ++i) {
        if (strcmp(name, known[i].name) == 0) call = known[i].call;
    }
    require(call != NULL, "no such call");
}

static void choose_executor(const char* name) {
    if (call == experts) {
        check(tw_executor_create_experts(cpu, (int32_t)format, n / EXPERTS, k, weights, n * row_bytes, 0, EXPERTS,
                                         &executor));
    } else if (strcmp(name, "gated") == 0) {
        tw_executor* gate = load(0);
        tw_executor* up = load(0);
        check(tw_executor_gate(gate, up, TW_ACTIVATION_SILU, &executor));
        tw_executor_destroy(gate);
        tw_executor_destroy(up);
    } else {
        executor = load((strcmp(name, "borrowed") == 0 ? TW_EXECUTOR_BORROW : 0) |
                        (strcmp(name, "exact") == 0 ? TW_EXECUTOR_EXACT : 0));
    }
}

static void prepare(const char* call_name, const char* tensor_name) {
    size_t bytes = 0;
    check(tw_gguf_tensor_find(model, tensor_name, &tensor));
    check(tw_gguf_tensor_get(model, tensor, TW_GGUF_TENSOR_FORMAT, &format));
    check(tw_gguf_tensor_get(model, tensor, TW_GGUF_TENSOR_K, &k));
    check(tw_gguf_tensor_data(model, tensor, &weights, &bytes));
    check(tw_format_bytes((int32_t)format, 1, k, &row_bytes));
    n = (int64_t)bytes / row_bytes;
    // One more than is needed, so that m = 0 still passes real buffers.
    floats = m * (n > k ? n : k) + 1;
    choose_call(call_name);
    choose_executor(call_name);
    check(tw_plan_create(executor, m, NULL, &plan));
    check(tw_plan_get(plan, TW_PLAN_WORKSPACE_BYTES, &workspace_bytes));
    ids = calloc(m * CHOICES + 1, sizeof *ids);
    require(ids != NULL, "out of memory");
    for (int64_t i = 0; i < m * CHOICES; ++i) ids[i] = (int32_t)(i * 31 % (call == experts ? EXPERTS : n));
}

static void* run(void* caller) {
    for (int64_t i = 0; i < calls; ++i) call(caller);
    return NULL;
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

// Rounds grow until they are long enough for the clock, and for starting the other callers.
static double best_time(struct Caller* callers, int count) {
    double best = INFINITY;
    calls = 1;
    for (double spent = 0; spent < case_nanoseconds;) {
        const double start = nanoseconds();
        for (int i = 1; i < count; ++i) {
            require(pthread_create(&callers[i].thread, NULL, run, &callers[i]) == 0, "cannot start a thread");
        }
        run(callers);
        for (int i = 1; i < count; ++i) pthread_join(callers[i].thread, NULL);
        const double round = nanoseconds() - start;
        spent += round;
        best = fmin(best, round / (double)(calls * count));
        if (round < least_round_nanoseconds * count * count) calls *= 2;
    }
    return best;
}

static double time_case(const char* text) {
    struct Caller callers[MOST_CALLERS];
    char call_name[NAME_BYTES];
    char tensor_name[NAME_BYTES];
    int tokens = 0;
    int count = 0;
    require(sscanf(text, "%31[^,],%31[^,],%d,%d", call_name, tensor_name, &tokens, &count) == 4,
            "a case is CALL,TENSOR,M,CALLERS");
    require(tokens >= 0 && count >= 1 && count <= MOST_CALLERS, "M or CALLERS is out of range");
    m = tokens;
    prepare(call_name, tensor_name);
    for (struct Caller* own = callers; own < callers + count; ++own) {
        own->x = calloc(floats, sizeof(float));
        own->y = calloc(floats + 1, sizeof(float));
        own->workspace = malloc(workspace_bytes + 1);
        require(own->x != NULL && own->y != NULL && own->workspace != NULL, "out of memory");
        for (size_t i = 0; i < floats; ++i) own->x[i] = sinf((float)i);
    }
    const double best = best_time(callers, count);
    for (struct Caller* own = callers; own < callers + count; ++own) {
        free(own->x);
        free(own->y);
        free(own->workspace);
    }
    free(ids);
    tw_plan_destroy(plan);
    tw_executor_destroy(executor);
    return best;
}

int main(int argc, char** argv) {
    require(argc > 2, "usage: bench MODEL CALL,TENSOR,M,CALLERS...");
    path = argv[1];
    check(tw_gguf_open(path, &model));
    check(tw_context_create("cpu", 0, &cpu));
    for (int i = 2; i < argc; ++i) printf("%.1f\n", time_case(argv[i]));
    return 0;
}
