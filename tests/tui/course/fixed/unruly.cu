#include <cstdio>

int main() {
    puts("calm");
}
