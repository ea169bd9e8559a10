/* A GPU for each rank. The two products and the all-reduce go on one stream, with no wait between them. */
#include <cuda_runtime_api.h>
#include <mpi.h>
#include <nccl.h>
#include <stdio.h>

#include "block.h"
#include "device.h"

static void check_cuda(cudaError_t status) {
    if (status != cudaSuccess) fail("CUDA", cudaGetErrorString(status));
}

static void check_nccl(ncclResult_t status) {
    if (status != ncclSuccess) fail("NCCL", ncclGetErrorString(status));
}

static int rank_on_this_machine(void) {
    MPI_Comm machine;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &rank);
    MPI_Comm_free(&machine);
    return rank;
}

Device open_device(int rank, int ranks) {
    const int gpu = rank_on_this_machine();
    char name[32];
    snprintf(name, sizeof name, "cuda:%d", gpu);
    tw_context* context = NULL;
    check(tw_context_create(name, 0, &context));

    cudaStream_t stream;
    check_cuda(cudaSetDevice(gpu));
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));

    ncclUniqueId id;
    ncclComm_t communicator;
    if (rank == 0) check_nccl(ncclGetUniqueId(&id));
    MPI_Bcast(&id, sizeof id, MPI_BYTE, 0, MPI_COMM_WORLD);
    check_nccl(ncclCommInitRank(&communicator, ranks, id, rank));
    return (Device){context, stream, communicator};
}

void close_device(Device* device) {
    check_nccl(ncclCommDestroy(device->communicator));
    check_cuda(cudaStreamDestroy(device->stream));
    tw_context_destroy(device->context);
}

void all_reduce(const Device* device, float* values, int count) {
    check_nccl(ncclAllReduce(values, values, (size_t)count, ncclFloat, ncclSum, device->communicator, device->stream));
}

void wait_for(const Device* device) {
    check_cuda(cudaStreamSynchronize(device->stream));
}
