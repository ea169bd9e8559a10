/* Drives a plain f32 GEMM of your own from a tw_partitioner.
 *
 * The kernel, multiply_segment(), knows nothing of Stream-K: the partitioner says which piece to compute and where to
 * put it. Workers never share a tile of C or a slot, so the loop over them could be threads or GPU blocks. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tilewright/partitioner.h"

/* Nine tiles on four units, and no size is a multiple of the tile's. */
enum { M = 90, N = 70, K = 1000, TILE_M = 32, TILE_N = 32, TILE_K = 16, UNITS = 4 };

typedef float tile_sums[TILE_M][TILE_N];

static float a[M][K], b[K][N], c[M][N];

static void check(tw_status status) {
    if (status == TW_OK) return;
    fprintf(stderr, "%s\n", tw_last_error());
    exit(EXIT_FAILURE);
}

static void* allocate(int64_t bytes) {
    void* memory = malloc((size_t)bytes + 1); /* malloc(0) may give NULL. */
    if (memory != NULL) return memory;
    perror("malloc");
    exit(EXIT_FAILURE);
}

static int64_t get(const tw_partitioner* partitioner, int32_t key) {
    int64_t value = 0;
    check(tw_partitioner_get(partitioner, key, &value));
    return value;
}

static int64_t tile_get(const tw_partitioner* partitioner, int64_t tile, int32_t key) {
    int64_t value = 0;
    check(tw_partitioner_tile_get(partitioner, tile, key, &value));
    return value;
}

static void multiply_segment(const int64_t* segment, tile_sums sums) {
    const int64_t first = segment[TW_SEGMENT_FIRST_STEP] * TILE_K;
    const int64_t end = first + segment[TW_SEGMENT_STEPS] * TILE_K;
    for (int i = 0; i < TILE_M; ++i) {
        for (int j = 0; j < TILE_N; ++j) {
            const int64_t row = segment[TW_SEGMENT_TILE_ROW] * TILE_M + i;
            const int64_t column = segment[TW_SEGMENT_TILE_COLUMN] * TILE_N + j;
            sums[i][j] = 0;
            if (row >= M || column >= N) continue;
            for (int64_t k = first; k < end && k < K; ++k) sums[i][j] += a[row][k] * b[k][column];
        }
    }
}

/* Stores the sum of `count` parts, added in k order so that the bits repeat. */
static void store_tile(int64_t tile_row, int64_t tile_column, tile_sums* parts, int64_t count) {
    for (int i = 0; i < TILE_M && tile_row * TILE_M + i < M; ++i) {
        for (int j = 0; j < TILE_N && tile_column * TILE_N + j < N; ++j) {
            float sum = 0;
            for (int64_t part = 0; part < count; ++part) sum += parts[part][i][j];
            c[tile_row * TILE_M + i][tile_column * TILE_N + j] = sum;
        }
    }
}

static void run_worker(const tw_partitioner* partitioner, int64_t worker, const int64_t* table, tile_sums* slots) {
    int64_t first = 0;
    int64_t count = 0;
    check(tw_partitioner_worker_get(partitioner, worker, TW_WORKER_FIRST_ROW, &first));
    check(tw_partitioner_worker_get(partitioner, worker, TW_WORKER_SEGMENTS, &count));
    for (int64_t row = first; row < first + count; ++row) {
        const int64_t* segment = table + row * TW_SEGMENT_COLUMNS;
        if (segment[TW_SEGMENT_SLOT] >= 0) {
            multiply_segment(segment, slots[segment[TW_SEGMENT_SLOT]]);
        } else {
            tile_sums sums;
            multiply_segment(segment, sums);
            store_tile(segment[TW_SEGMENT_TILE_ROW], segment[TW_SEGMENT_TILE_COLUMN], &sums, 1);
        }
    }
}

static void fix_up(const tw_partitioner* partitioner, tile_sums* slots) {
    for (int64_t tile = 0; tile < get(partitioner, TW_PARTITIONER_STREAM_K_TILES); ++tile) {
        const int64_t count = tile_get(partitioner, tile, TW_OUTPUT_TILE_SLOTS);
        if (count == 0) continue;
        store_tile(tile_get(partitioner, tile, TW_OUTPUT_TILE_ROW), tile_get(partitioner, tile, TW_OUTPUT_TILE_COLUMN),
                   slots + tile_get(partitioner, tile, TW_OUTPUT_TILE_FIRST_SLOT), count);
    }
}

static void gemm(const tw_partitioner* partitioner) {
    const int64_t table_count = get(partitioner, TW_PARTITIONER_SEGMENTS) * TW_SEGMENT_COLUMNS;
    int64_t* table = allocate(table_count * (int64_t)sizeof *table);
    check(tw_partitioner_export(partitioner, table, (size_t)table_count));

    int64_t workspace_bytes = 0;
    check(tw_partitioner_workspace(partitioner, sizeof(float), TW_WORKSPACE_BYTES, &workspace_bytes));
    tile_sums* slots = allocate(workspace_bytes);

    for (int64_t worker = 0; worker < get(partitioner, TW_PARTITIONER_WORKERS); ++worker) {
        run_worker(partitioner, worker, table, slots);
    }
    fix_up(partitioner, slots);
    free(slots);
    free(table);
}

/* Random operands, and NaN in C so that a tile left unwritten shows. */
static void fill_matrices(void) {
    for (int i = 0; i < M * K; ++i) a[i / K][i % K] = (float)rand() / (float)RAND_MAX - 0.5F;
    for (int i = 0; i < K * N; ++i) b[i / N][i % N] = (float)rand() / (float)RAND_MAX - 0.5F;
    for (int i = 0; i < M * N; ++i) c[i / N][i % N] = NAN;
}

static double relative_error(void) {
    double error = 0;
    double size = 0;
    for (int i = 0; i < M; ++i) {
        for (int j = 0; j < N; ++j) {
            double exact = 0;
            for (int k = 0; k < K; ++k) exact += (double)a[i][k] * b[k][j];
            error += (c[i][j] - exact) * (c[i][j] - exact);
            size += exact * exact;
        }
    }
    return sqrt(error / size);
}

int main(void) {
    static const char* const names[] = {"balanced", "ck", "data-parallel", "split-k"};
    const double tolerance = 1e-5;
    int wrong = 0;
    tw_partitioner_options* options = NULL;
    check(tw_partitioner_options_create(&options));
    for (int32_t policy = TW_POLICY_BALANCED; policy <= TW_POLICY_SPLIT_K; ++policy) {
        tw_partitioner* partitioner = NULL;
        check(tw_partitioner_options_set(options, TW_PARTITIONER_OPTION_POLICY, policy));
        check(tw_partitioner_create(M, N, K, TILE_M, TILE_N, TILE_K, UNITS, options, &partitioner));

        fill_matrices();
        gemm(partitioner);

        double waves = 0;
        check(tw_partitioner_estimate(partitioner, TW_ESTIMATE_WAVES, &waves));
        const double error = relative_error();
        printf("%-14s %2d workers, %.2f waves, relative error %.1e\n", names[policy],
               (int)get(partitioner, TW_PARTITIONER_WORKERS), waves, error);
        wrong += !(error < tolerance);
        tw_partitioner_destroy(partitioner);
    }
    tw_partitioner_options_destroy(options);
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
