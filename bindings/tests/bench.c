// Usage: bench MODEL get|matmul|execute M CALLERS CALLS ROUNDS
// In each round, every caller makes CALLS calls on the tensor "square". Prints the best round's nanoseconds a call.
// Each binding has a program that does the same; scripts/bench-bindings compares them.

#include <math.h>
#include <pthread.h>
#include <time.h>

#include "require.h"

enum { ARGUMENTS = 7, SIDE = 4096, MOST_CALLERS = 64 };

struct Caller {
    pthread_t thread;
    float* x;
    float* y;
    void* workspace;
};

static char kind;
static int64_t m, calls, workspace_bytes;
static size_t count;
static tw_executor* executor;
static tw_plan* plan;

static tw_status call(const struct Caller* own) {
    const size_t bytes = count * sizeof(float);
    int64_t n = 0;
    if (kind == 'g') return tw_executor_get(executor, TW_EXECUTOR_N, &n);
    if (kind == 'm') return tw_matmul(executor, m, own->x, count, own->y, count);
    return tw_execute(plan, executor, own->x, bytes, own->y, bytes, own->workspace, workspace_bytes, NULL);
}

static void* run(void* caller) {
    for (int64_t i = 0; i < calls; ++i) check(call(caller));
    return NULL;
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void prepare(const char* path) {
    tw_gguf* model = NULL;
    tw_context* context = NULL;
    int64_t tensor = 0;
    check(tw_gguf_open(path, &model));
    check(tw_context_create("cpu", 0, &context));
    check(tw_gguf_tensor_find(model, "square", &tensor));
    check(tw_gguf_create_executor(model, tensor, 0, context, 0, &executor));
    check(tw_plan_create(executor, m, NULL, &plan));
    check(tw_plan_get(plan, TW_PLAN_WORKSPACE_BYTES, &workspace_bytes));
}

int main(int argc, char** argv) {
    static struct Caller callers[MOST_CALLERS];
    require(argc == ARGUMENTS, "usage: bench MODEL get|matmul|execute M CALLERS CALLS ROUNDS");
    kind = argv[2][0];
    m = strtol(argv[3], NULL, 0);
    calls = strtol(argv[5], NULL, 0);
    const int64_t threads = strtol(argv[4], NULL, 0);
    require(threads <= MOST_CALLERS, "too many callers");
    prepare(argv[1]);

    // One more than is needed, so that m = 0 still passes real buffers.
    count = m * SIDE + 1;
    for (struct Caller* own = callers; own < callers + threads; ++own) {
        own->x = calloc(count, sizeof(float));
        own->y = calloc(count, sizeof(float));
        own->workspace = malloc(workspace_bytes + 1);
        require(own->x != NULL && own->y != NULL && own->workspace != NULL, "out of memory");
        for (size_t i = 0; i < count; ++i) own->x[i] = 1;
    }
    double best = INFINITY;
    for (int64_t rounds = strtol(argv[6], NULL, 0); rounds > 0; --rounds) {
        const double start = nanoseconds();
        for (int i = 1; i < threads; ++i) {
            require(pthread_create(&callers[i].thread, NULL, run, &callers[i]) == 0, "cannot start a thread");
        }
        run(callers);
        for (int i = 1; i < threads; ++i) pthread_join(callers[i].thread, NULL);
        best = fmin(best, nanoseconds() - start);
    }
    printf("%.1f\n", best / (double)(calls * threads));
    return 0;
}
