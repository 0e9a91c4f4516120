/* Scales SAMPLES ints in the program's own memory, under USE_HOST_PTR. Slow: that memory starts OFFSET bytes past a
   page, as after a header. Fixed: at the page. With WRAP=1 each frame gets a new buffer over the same memory.
   HASH=1 gives the kernel much arithmetic. WAIT=1 waits for the input before the launch. */
#include "../setting.h"

static const char *SOURCE =
    "kernel void gain(global const int *in, global int *out) { out[get_global_id(0)] = 3 * in[get_global_id(0)]; }";
static const char *HASHING =
    "kernel void gain(global const int *in, global int *out) {"
    "  int sample = in[get_global_id(0)];"
    "  uint hash = sample + get_global_id(0);\n"
    "#pragma unroll\n"
    "  for (int i = 0; i < 24; i++) hash = (hash ^ hash >> 7) * 2654435761u;"
    "  out[get_global_id(0)] = 3 * sample + (hash == 12345 && sample < 0);"
    "}";
static cl_kernel kernel;
static cl_mem input, output;
static int *recorded, *scaled, wraps, waits;
static size_t samples, bytes;

static cl_mem wrap(cl_uint index, cl_mem_flags flags, int *memory) {
  cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, bytes, memory, &status);
  CHECK(status);
  set_memory(kernel, index, buffer);
  return buffer;
}

static void frame_of(int frame) {
  if (wraps) {
    memset(recorded, frame % 40, bytes);
    input = wrap(0, CL_MEM_READ_ONLY, recorded);
  } else {
    int *view = clEnqueueMapBuffer(queue, input, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);
    CHECK(status);
    memset(view, frame % 40, bytes);
    CHECK(clEnqueueUnmapMemObject(queue, input, view, 0, NULL, NULL));
  }
  if (waits) CHECK(clFinish(queue));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &samples, NULL, 0, NULL, NULL));
  int *view = clEnqueueMapBuffer(queue, output, CL_TRUE, CL_MAP_READ, 0, bytes, 0, NULL, NULL, &status);
  CHECK(status);
  expect(view[0] == frame % 40 * 0x03030303 && !memcmp(view, view + 64, bytes - 64 * sizeof *view));
  CHECK(clEnqueueUnmapMemObject(queue, output, view, 0, NULL, NULL));
  if (wraps) CHECK(clReleaseMemObject(input));
}

int main(int argc, char **argv) {
  size_t offset = argc > 1 && !strcmp(argv[1], "fixed") ? 0 : setting("OFFSET", 32);
  samples = setting("SAMPLES", 2 << 20) / 1024 * 1024;
  bytes = samples * sizeof(int);
  wraps = setting("WRAP", 0);
  waits = setting("WAIT", 0);
  expect(samples > 0 && offset < 4096 && offset % sizeof(int) == 0);
  recorded = (int *)((char *)aligned_alloc(4096, bytes + 4096) + offset);
  scaled = (int *)((char *)aligned_alloc(4096, bytes + 4096) + offset);
  open_device(0);
  kernel = build_kernel(setting("HASH", 0) ? HASHING : SOURCE, "gain");
  if (!wraps) input = wrap(0, CL_MEM_READ_ONLY, recorded);
  output = wrap(1, CL_MEM_WRITE_ONLY, scaled);
  run_frames(argc, argv, frame_of, frame_of);
  CHECK(clFinish(queue));
}
