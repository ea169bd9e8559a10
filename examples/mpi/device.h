/* All that differs between CPUs and GPUs. A program links device_cpu.c or device_nccl.c. */
#ifndef DEVICE_H
#define DEVICE_H

#include <tilewright/tilewright.h>

typedef struct {
    tw_context* context;
    void* stream;
    void* communicator;
} Device;

/* Every rank calls it. */
Device open_device(int rank, int ranks);
void close_device(Device* device);

/* Replaces floats on the device with their sums over the ranks, after the work that is on the stream. */
void all_reduce(const Device* device, float* values, int count);

void wait_for(const Device* device);

#endif
