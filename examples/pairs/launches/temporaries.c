/* A chain of filters over an array. Slow: makes its buffers in every frame. Fixed: keeps them.
   ITEMS floats, STAGES kernels, each into a buffer of its own. COPY=1 makes the input with CL_MEM_COPY_HOST_PTR.
   Otherwise it is written, and BLOCKING=0 does not wait for that. */
#include "setting.h"

enum { MOST_STAGES = 16 };
static const char *SOURCE =
    "kernel void filter(global const float *in, global float *out) {"
    "  size_t i = get_global_id(0);"
    "  out[i] = in[i] * 0.5f + in[i ^ 1] * 0.5f + 1.0f;"
    "}";
static cl_kernel kernel;
static cl_mem buffers[MOST_STAGES + 1];
static size_t items, bytes;
static int stages, copy, blocking;
static float *input, *output;

static void upload(void) { CHECK(clEnqueueWriteBuffer(queue, buffers[0], blocking, 0, bytes, input, 0, NULL, NULL)); }

static void filter(int frame) {
  for (int stage = 0; stage < stages; stage++) {
    set_memory(kernel, 0, buffers[stage]);
    set_memory(kernel, 1, buffers[stage + 1]);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  }
  CHECK(clEnqueueReadBuffer(queue, buffers[stages], CL_TRUE, 0, bytes, output, 0, NULL, NULL));
  expect(output[0] == frame + stages);
}

static void slow(int frame) {
  input[0] = input[1] = frame;
  buffers[0] = clCreateBuffer(context, CL_MEM_READ_ONLY | (copy ? CL_MEM_COPY_HOST_PTR : 0), bytes, copy ? input : NULL,
                              &status);
  CHECK(status);
  for (int i = 1; i <= stages; i++) buffers[i] = new_buffer(CL_MEM_READ_WRITE, bytes);
  if (!copy) upload();
  filter(frame);
  for (int i = 0; i <= stages; i++) CHECK(clReleaseMemObject(buffers[i]));
}

static void fixed(int frame) {
  input[0] = input[1] = frame;
  for (int i = 0; i <= stages && frame == 0; i++)
    buffers[i] = new_buffer(i ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, bytes);
  upload();
  filter(frame);
}

int main(int argc, char **argv) {
  items = setting("ITEMS", 1920 * 1080) & ~1;
  bytes = items * sizeof(float);
  stages = setting("STAGES", 3);
  copy = setting("COPY", 0);
  blocking = setting("BLOCKING", 1);
  expect(stages >= 1 && stages <= MOST_STAGES);
  input = malloc(bytes);
  output = malloc(bytes);
  for (size_t i = 0; i < items; i++) input[i] = i % 251;
  open_device(0);
  kernel = build_kernel(SOURCE, "filter");
  run_frames(argc, argv, slow, fixed);
}
