/* A frame launches a kernel and reads its result. Its host then spends 20 ms in the way that HOW names: work, sleep,
   join (a second thread works), or camera (a blocking read from a pipe that a second thread writes on time). */
#include "kit.h"
#include <pthread.h>

enum { N = 1 << 10, HOST_NS = 20000000 };

static cl_kernel kernel;
static cl_mem data;
static int out[16], camera[2];
static const char *how;

static double cpu_ns(void) {
  struct timespec t;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static void *work(void *unused) {
  for (double until = cpu_ns() + HOST_NS; cpu_ns() < until;) continue;
  return unused;
}

static void *film(void *unused) {
  for (double next = now_ns() + HOST_NS;; next += HOST_NS) {
    struct timespec t = {next / 1e9, (long long)next % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &t, NULL);
    expect(write(camera[1], "", 1) == 1);
  }
  return unused;
}

static void frame(int number) {
  pthread_t thread;
  launch(kernel, N, 0, NULL);
  get(data, 0, sizeof out, out);
  if (!strcmp(how, "work")) work(NULL);
  if (!strcmp(how, "sleep")) usleep(HOST_NS / 1000);
  if (!strcmp(how, "join")) expect(!pthread_create(&thread, NULL, work, NULL) && !pthread_join(thread, NULL));
  if (strcmp(how, "camera")) return;
  if (!number) expect(!pipe(camera) && !pthread_create(&thread, NULL, film, NULL));
  expect(read(camera[0], out, 1) == 1);
}

int main(int argc, char **argv) {
  how = getenv("HOW");
  open_device(0);
  kernel = build_kernel(CHURN, "churn");
  set_memory(kernel, 0, data = new_buffer(CL_MEM_READ_WRITE, N * 4));
  set_int(kernel, 1, 20);
  run_frames(argc, argv, frame, frame);
}
