#include <cstdio>

#include "greeting.h"

int main() {
    puts(GREETING);
}
