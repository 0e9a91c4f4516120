/* STEPS sweeps of a relaxation over ITEMS cells, and then the result. Slow: waits after each sweep. Fixed: does not.
   EVENTS=1 waits on an event. HOST_TERMS is arithmetic that the host does between sweeps. READ_EACH=1 makes the host
   read every sweep's result, so that there is nothing to fix. THREADS=2 runs a second solver beside the first. */
#include "../setting.h"

#include <pthread.h>

static const char *SOURCE =
    "kernel void sweep(global const float *in, global float *out, int cells) {"
    "  int i = get_global_id(0);"
    "  out[i] = 0.25f * in[max(i - 1, 0)] + 0.5f * in[i] + 0.25f * in[min(i + 1, cells - 1)] + 1.0f;"
    "}";
static int steps, cells, events, host_terms, read_each, waits;
static _Atomic int stopping;

static struct solver {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem grids[2];
} solvers[2];

static void open_solver(struct solver *solver) {
  solver->queue = clCreateCommandQueue(context, device, 0, &status);
  CHECK(status);
  solver->kernel = build_kernel(SOURCE, "sweep");
  for (int i = 0; i < 2; i++) solver->grids[i] = new_buffer(CL_MEM_READ_WRITE, cells * sizeof(float));
  CHECK(clSetKernelArg(solver->kernel, 2, sizeof cells, &cells));
}

static void plan_next_sweep(void) {
  volatile double sum = 0;
  for (int term = 1; term <= host_terms; term++) sum += 1.0 / term;
}

static void solve(struct solver *solver) {
  size_t items = cells;
  float first = 0;
  CHECK(clEnqueueFillBuffer(solver->queue, solver->grids[0], &first, sizeof first, 0, items * sizeof first, 0, NULL,
                            NULL));
  for (int step = 0; step < steps; step++) {
    cl_mem to = solver->grids[(step + 1) % 2];
    cl_event done;
    set_memory(solver->kernel, 0, solver->grids[step % 2]);
    set_memory(solver->kernel, 1, to);
    CHECK(clEnqueueNDRangeKernel(solver->queue, solver->kernel, 1, NULL, &items, NULL, 0, NULL,
                                 waits && events ? &done : NULL));
    if (waits && events) {
      CHECK(clWaitForEvents(1, &done));
      CHECK(clReleaseEvent(done));
    } else if (waits) {
      CHECK(clFinish(solver->queue));
    }
    if (read_each || step == steps - 1) {
      CHECK(clEnqueueReadBuffer(solver->queue, to, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
      expect(first == step + 1);
    }
    plan_next_sweep();
  }
}

static void *solve_beside(void *solver) {
  while (!stopping) solve(solver);
  return NULL;
}

static void frame(int number) { solve(&solvers[0]); }

int main(int argc, char **argv) {
  int threads = setting("THREADS", 1) > 1 ? 2 : 1;
  pthread_t second;
  steps = setting("STEPS", 50);
  cells = setting("ITEMS", 4096);
  events = setting("EVENTS", 0);
  host_terms = setting("HOST_TERMS", 0);
  read_each = setting("READ_EACH", 0);
  waits = argc < 2 || strcmp(argv[1], "fixed");
  open_device(0);
  for (int i = 0; i < threads; i++) open_solver(&solvers[i]);
  if (threads > 1) pthread_create(&second, NULL, solve_beside, &solvers[1]);
  run_frames(argc, argv, frame, frame);
  stopping = 1;
  if (threads > 1) pthread_join(second, NULL);
}
