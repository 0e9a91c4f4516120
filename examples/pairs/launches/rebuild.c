/* A function that brightens an array, and sets up all that it needs. Slow: sets up at every call. Fixed: at the first.
   ITEMS floats and PASSES launches. QUEUE=1 makes the queue anew too. VARY=1 puts the frame's number in the build's
   options, so that there is nothing to fix. */
#include "../setting.h"

static const char *SOURCE = "kernel void brighten(global float *pixels) { pixels[get_global_id(0)] += GAIN; }";
static cl_program program;
static cl_kernel kernel;
static cl_mem buffer;
static size_t items;
static int passes, own_queue, vary;
static float *pixels;

static void set_up(int gain) {
  char options[32];
  snprintf(options, sizeof options, "-DGAIN=%d", gain);
  if (own_queue) queue = clCreateCommandQueue(context, device, 0, &status);
  program = clCreateProgramWithSource(context, 1, &SOURCE, NULL, &status);
  CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
  kernel = clCreateKernel(program, "brighten", &status);
  CHECK(status);
  set_memory(kernel, 0, buffer);
}

static void brighten(int gain) {
  memset(pixels, 0, items * sizeof *pixels);
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, items * sizeof *pixels, pixels, 0, NULL, NULL));
  for (int i = 0; i < passes; i++) CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, items * sizeof *pixels, pixels, 0, NULL, NULL));
  expect(pixels[items - 1] == passes * gain);
}

static void slow(int frame) {
  set_up(vary ? frame + 1 : 1);
  brighten(vary ? frame + 1 : 1);
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseProgram(program));
  if (own_queue) CHECK(clReleaseCommandQueue(queue));
}

static void fixed(int frame) {
  if (frame == 0) set_up(1);
  brighten(1);
}

int main(int argc, char **argv) {
  items = setting("ITEMS", 65536);
  passes = setting("PASSES", 1);
  own_queue = setting("QUEUE", 0);
  vary = setting("VARY", 0);
  pixels = malloc(items * sizeof *pixels);
  open_device(0);
  buffer = new_buffer(CL_MEM_READ_WRITE, items * sizeof *pixels);
  run_frames(argc, argv, slow, vary ? slow : fixed);
}
