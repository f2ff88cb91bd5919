// Does what its first argument says, so that one build serves many tests.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

__global__ void poke(int *values, int index) {
    values[index] = 1;
}

static void write_pid(const char *path) {
    FILE *file = fopen(path, "a");
    fprintf(file, "%d\n", getpid());
    fclose(file);
}

int main(int argc, char **argv) {
    auto asked = [&](const char *act) { return strcmp(argv[1], act) == 0; };
    int *values = nullptr;

    if (asked("echo")) {
        for (int i = 2; i < argc; i++)
            printf("[%s]", argv[i]);
        for (int c = getchar(); c != EOF; c = getchar())
            putchar(c);
    } else if (asked("exit")) {
        return atoi(argv[2]);
    } else if (asked("leak")) {
        cudaMalloc(&values, 16);
    } else if (asked("fail")) {
        cudaSetDevice(99);
    } else if (asked("overrun")) {
        cudaMalloc(&values, 16);
        poke<<<1, 1>>>(values, 4);
        cudaDeviceSynchronize();
        cudaFree(values);
    } else if (asked("garble")) {
        fputs("\033[2J\033]0;title\a \xFF\xC2\x9B end\n", stdout);
        fputs("\033[31m\n", stderr);
    } else if (asked("flood")) {
        while (true)
            puts("more");
    } else if (asked("hoard")) {
        for (int i = 0; i < 512; i++)
            memset(malloc(1 << 20), 1, 1 << 20);
        pause();
    } else if (asked("fork")) {
        for (int i = 0; i < 3; i++)
            fork();
        write_pid(argv[2]);
        pause();
    } else if (asked("wait")) {
        pause();
    }
}
