/* So many calls on null-driver.c, each with a stack that no other has. */
#include "common.h"

static __attribute__((noipa)) void branch(unsigned path, int depth) {
  if (!depth) clFlush(NULL);
  else if (path & 1) { branch(path >> 1, depth - 1); __asm__ volatile("nop"); }
  else { branch(path >> 1, depth - 1); __asm__ volatile("nop; nop"); }
  __asm__ volatile("");
}

int main(int argc, char **argv) {
  for (int path = 0; path < atoi(argv[1]); path++) branch(path, 20);
}
