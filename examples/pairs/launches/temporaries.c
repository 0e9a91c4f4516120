/* A chain of filters over an array. Slow: makes its buffers in every frame. Fixed: keeps them.
   ITEMS floats, STAGES kernels, each into a buffer of its own. COPY=1 makes the input with CL_MEM_COPY_HOST_PTR.
   WRAP=1 makes it with CL_MEM_USE_HOST_PTR. Otherwise it is written, and BLOCKING=0 does not wait for that. */
#include "../setting.h"

enum { MOST_STAGES = 16 };
static const char *SOURCE =
    "kernel void filter(global const float *in, global float *out) {"
    "  size_t i = get_global_id(0);"
    "  out[i] = in[i] * 0.5f + in[i ^ 1] * 0.5f + 1.0f;"
    "}";
static cl_kernel kernel;
static cl_mem buffers[MOST_STAGES + 1];
static size_t items, bytes;
static int stages, copy, wrap, blocking;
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

static cl_mem new_input(cl_mem_flags from_host) {
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_ONLY | from_host, bytes, from_host ? input : NULL, &status);
  CHECK(status);
  return buffer;
}

static void slow(int frame) {
  input[0] = input[1] = frame;
  buffers[0] = new_input(copy ? CL_MEM_COPY_HOST_PTR : wrap ? CL_MEM_USE_HOST_PTR : 0);
  for (int i = 1; i <= stages; i++) buffers[i] = new_buffer(CL_MEM_READ_WRITE, bytes);
  if (!copy && !wrap) upload();
  filter(frame);
  for (int i = 0; i <= stages; i++) CHECK(clReleaseMemObject(buffers[i]));
}

static void fixed(int frame) {
  for (int i = 0; i <= stages && frame == 0; i++)
    buffers[i] = i ? new_buffer(CL_MEM_READ_WRITE, bytes) : new_input(wrap ? CL_MEM_USE_HOST_PTR : 0);
  if (wrap) {
    float *view = clEnqueueMapBuffer(queue, buffers[0], CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, NULL,
                                     NULL, &status);
    CHECK(status);
    view[0] = view[1] = frame;
    CHECK(clEnqueueUnmapMemObject(queue, buffers[0], view, 0, NULL, NULL));
  } else {
    input[0] = input[1] = frame;
    upload();
  }
  filter(frame);
}

int main(int argc, char **argv) {
  items = setting("ITEMS", 1920 * 1080) & ~1;
  bytes = items * sizeof(float);
  stages = setting("STAGES", 3);
  copy = setting("COPY", 0);
  wrap = setting("WRAP", 0);
  blocking = setting("BLOCKING", 1);
  expect(stages >= 1 && stages <= MOST_STAGES);
  input = aligned_alloc(4096, (bytes + 4095) / 4096 * 4096);
  output = malloc(bytes);
  for (size_t i = 0; i < items; i++) input[i] = i % 251;
  open_device(0);
  kernel = build_kernel(SOURCE, "filter");
  run_frames(argc, argv, slow, fixed);
}
