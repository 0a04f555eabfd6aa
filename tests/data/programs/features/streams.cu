// Two halves in two streams, joined by an event.
#include <cstdio>

__global__ void add(int* cells, int amount) {
    cells[threadIdx.x] += amount;
}

int main() {
    int *host, *device;
    cudaMallocHost(&host, 16 * sizeof(int));
    cudaMalloc(&device, 16 * sizeof(int));
    for (int i = 0; i < 16; ++i)
        host[i] = i * i;
    cudaStream_t streams[2];
    for (int half = 0; half < 2; ++half) {
        cudaStreamCreateWithFlags(&streams[half], cudaStreamNonBlocking);
        cudaMemcpyAsync(device + 8 * half, host + 8 * half, 8 * sizeof(int), cudaMemcpyHostToDevice, streams[half]);
        add<<<1, 8, 0, streams[half]>>>(device + 8 * half, 1000 * (half + 1));
    }
    cudaEvent_t firstDone;
    cudaEventCreate(&firstDone);
    cudaEventRecord(firstDone, streams[0]);
    cudaStreamWaitEvent(streams[1], firstDone, 0);
    add<<<1, 16, 0, streams[1]>>>(device, 5);
    cudaMemcpyAsync(host, device, 16 * sizeof(int), cudaMemcpyDeviceToHost, streams[1]);
    cudaStreamSynchronize(streams[1]);

    // A kernel may use pinned memory itself, and a blocking stream waits for the default one.
    cudaStream_t blocking;
    cudaStreamCreate(&blocking);
    add<<<1, 16>>>(host, 1);
    add<<<1, 16, 0, blocking>>>(host, 1);
    cudaEventRecord(firstDone);
    cudaEventSynchronize(firstDone);
    for (int i = 0; i < 16; ++i)
        printf("%d ", host[i]);
    printf("\n");
    cudaFreeHost(host);
    cudaFree(device);
}
