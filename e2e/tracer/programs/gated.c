/* In each of four threads, a kernel's callback completes the user event that gates the next kernel. */
#include "common.h"

#include <pthread.h>

enum { THREADS = 4, LINKS = 50 };

static void CL_CALLBACK open_gate(cl_event done, cl_int state, void *gate) { clSetUserEventStatus(gate, CL_COMPLETE); }

static void *chain(void *kernel) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
  cl_event gates[LINKS + 1], done;
  for (int i = 0; i <= LINKS; i++) gates[i] = clCreateUserEvent(context, NULL);
  for (int i = 0; i < LINKS; i++) {
    CHECK(clEnqueueNDRangeKernel(own, kernel, 1, NULL, &(size_t){1}, NULL, 1, &gates[i], &done));
    CHECK(clSetEventCallback(done, CL_COMPLETE, open_gate, gates[i + 1]));
  }
  CHECK(clSetUserEventStatus(gates[0], CL_COMPLETE));
  CHECK(clWaitForEvents(1, &gates[LINKS]));
  CHECK(clFinish(own));
  return NULL;
}

static void CL_CALLBACK on_built(cl_program program, void *unused) { clRetainProgram(program); }

int main(void) {
  open_device(0);
  /* PoCL calls back from within the build. */
  cl_program program = clCreateProgramWithSource(context, 1, &(const char *){"kernel void idle(void) {}"}, NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, NULL, on_built, NULL));
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, chain, clCreateKernel(program, "idle", NULL));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}
