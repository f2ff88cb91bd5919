#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

// Both processes leave their ids where the test looks for them.
static void hang() {
    fork();
    FILE *ids = fopen(getenv("HANGING_IDS"), "a");
    fprintf(ids, "%d\n", getpid());
    fclose(ids);
    for (;;)
        pause();
}

int main(int, char **argv) {
    if (strcmp(argv[1], "hang") == 0)
        hang();
    while (strcmp(argv[1], "flood") == 0)
        puts("and again");
    const char noise[] = "\033[2J\033[?1049l\033]0;title\a nul\0 bad\xFF wide漢 end\n";
    fwrite(noise, 1, sizeof noise - 1, stdout);
}
