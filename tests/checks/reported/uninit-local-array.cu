// Finds the commonest die face in each player's forty throws, with a private tally per thread.
// Finding: error uninitialised tally is read on line 17
// Repair: Give it a value
// Optimised: error uninitialised a local variable is read
#include <stdio.h>

#define PLAYERS 32
#define THROWS 40

__global__ void commonest(const unsigned char *throws, int *face)
{
#ifdef FIXED
    int tally[6] = {0};
#else
    int tally[6]; // FAULT
#endif
    for (int t = 0; t < THROWS; t++) tally[throws[threadIdx.x * THROWS + t]]++;
    int best = 0;
    for (int f = 1; f < 6; f++)
        if (tally[f] > tally[best]) best = f;
    face[threadIdx.x] = best + 1;
}

int main()
{
    unsigned char throws[PLAYERS * THROWS], *d_throws;
    int face[PLAYERS], *d_face;
    for (int i = 0; i < PLAYERS * THROWS; i++) throws[i] = (i * i / 7) % 6;
    cudaMalloc(&d_throws, sizeof throws);
    cudaMalloc(&d_face, sizeof face);
    cudaMemcpy(d_throws, throws, sizeof throws, cudaMemcpyHostToDevice);
    commonest<<<1, PLAYERS>>>(d_throws, d_face);
    cudaMemcpy(face, d_face, sizeof face, cudaMemcpyDeviceToHost);
    printf("faces %d %d %d\n", face[0], face[1], face[PLAYERS - 1]);
    cudaFree(d_throws);
    cudaFree(d_face);
    return 0;
}
