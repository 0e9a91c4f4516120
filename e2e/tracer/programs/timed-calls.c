/* Calls on null-driver.c at uneven intervals, each of which is given the time just before it. */
#include "common.h"

#include <stdint.h>

int main(void) {
  for (int i = 0; i < 20000; i++) {
    for (volatile int spins = i * 7919 % 4000; spins > 0; spins--) continue;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    uint64_t ns = now.tv_sec * 1000000000ull + now.tv_nsec;
    clSetKernelArg(NULL, 0, sizeof ns, &ns);
  }
}
