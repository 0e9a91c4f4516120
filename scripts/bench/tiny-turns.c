/* Usage: tiny-turns slow|fixed. Runs the frames of examples/tiny_launches.c in turns, as turns.mjs describes. */
#define _GNU_SOURCE
#include <sched.h>

#define main run_example
#include "../../examples/tiny_launches.c"
#undef main

enum { MOST_FRAMES = 1 << 16 };

int main(int argc, char **argv) {
  static double times[MOST_FRAMES];
  if (argc != 2) return 2;
  void (*run_frame)(int) = strcmp(argv[1], "fixed") ? slow : fixed;
  setvbuf(stdout, NULL, _IOLBF, 0);
  /* This sets up, runs frame 0, and prints the line that says so. */
  run_example(3, (char *[]){argv[0], argv[1], "1"});
  int frame = 1, core;
  for (double turn_ns; scanf("%d %lf", &core, &turn_ns) == 2;) {
    cpu_set_t cores = {0};
    CPU_SET(core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores)) return perror("sched_setaffinity"), 1;
    int count = 0;
    double first_ns = now_ns(), last_ns = first_ns;
    while (last_ns - first_ns < turn_ns && count < MOST_FRAMES) {
      double start_ns = last_ns;
      run_frame(frame++);
      last_ns = now_ns();
      times[count++] = last_ns - start_ns;
    }
    printf("%.0f %.0f\n", median(times, count), (last_ns - first_ns) / count);
  }
  return 0;
}
