/* One thread sleeps between its calls, while another counts on getting the lowest free descriptor. */
#include "common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int is_over;
static int surprises;

static void *duplicate(void *unused) {
  int lowest = dup(STDOUT_FILENO);
  for (int file = lowest; !is_over; file = dup(STDOUT_FILENO)) surprises += close(file) || file != lowest;
  return unused;
}

int main(void) {
  open_device(0);
  pthread_t thread;
  expect(!pthread_create(&thread, NULL, duplicate, NULL));
  for (int time = 0; time < 300; time++) {
    usleep(2000);
    CHECK(clFlush(queue));
  }
  is_over = 1;
  expect(!pthread_join(thread, NULL));
  printf("%d surprises\n", surprises);
}
