#include <mpi.h>

#include "block.h"
#include "device.h"

/* A context of 0 threads uses the cores that mpirun has bound the rank to. */
Device open_device(int rank, int ranks) {
    (void)rank;
    (void)ranks;
    Device device = {0};
    check(tw_context_create("cpu", 0, &device.context));
    return device;
}

void close_device(Device* device) {
    tw_context_destroy(device->context);
}

void all_reduce(const Device* device, float* values, int count) {
    (void)device;
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

/* On the CPU every call has finished when it returns. */
void wait_for(const Device* device) {
    (void)device;
}
