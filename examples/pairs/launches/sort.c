/* A bitonic sort of KEYS numbers, a power of two. Slow: clFinish after every pass. Fixed: the final read alone waits. */
#include "../setting.h"

static const char *SOURCE =
    "kernel void exchange(global uint *keys, uint run, uint gap) {"
    "  uint i = get_global_id(0), low = 2 * i - (i & (gap - 1)), a = keys[low], b = keys[low + gap];"
    "  bool rising = !(low & run);"
    "  keys[low] = rising ? min(a, b) : max(a, b);"
    "  keys[low + gap] = rising ? max(a, b) : min(a, b);"
    "}";
static cl_kernel kernel;
static cl_mem buffer;
static cl_uint *keys, count;

static void sort(int frame, int waits) {
  size_t pairs = count / 2;
  for (cl_uint i = 0; i < count; i++) keys[i] = (i + frame) * 2654435761u;
  CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *keys, keys, 0, NULL, NULL));
  for (cl_uint run = 2; run <= count; run *= 2) {
    CHECK(clSetKernelArg(kernel, 1, sizeof run, &run));
    for (cl_uint gap = run / 2; gap; gap /= 2) {
      CHECK(clSetKernelArg(kernel, 2, sizeof gap, &gap));
      CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &pairs, NULL, 0, NULL, NULL));
      if (waits) CHECK(clFinish(queue));
    }
  }
  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, count * sizeof *keys, keys, 0, NULL, NULL));
  for (cl_uint i = 1; i < count; i++) expect(keys[i - 1] <= keys[i]);
}

static void slow(int frame) { sort(frame, 1); }
static void fixed(int frame) { sort(frame, 0); }

int main(int argc, char **argv) {
  count = setting("KEYS", 1024);
  expect(count > 1 && !(count & (count - 1)));
  keys = malloc(count * sizeof *keys);
  open_device(0);
  kernel = build_kernel(SOURCE, "exchange");
  set_memory(kernel, 0, buffer = new_buffer(CL_MEM_READ_WRITE, count * sizeof *keys));
  run_frames(argc, argv, slow, fixed);
}
