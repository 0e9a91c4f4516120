/* Uploads a picture of BYTES and reads back only the last frame in which each of 256 stripes clipped.
   Slow: a blocking write. Fixed: the picture is decoded straight into a mapping. */
#include "../../common.h"

enum { STRIPES = 256 };
static const char *SOURCE =
    "kernel void peaks(global const uchar16 *picture, global uint *peak, uint frame) {"
    "  uchar16 samples = picture[get_global_id(0)];"
    "  if (samples.s0 == 255) peak[get_global_id(0) % 256] = frame;"
    "}";
static cl_kernel kernel;
static cl_mem picture, peaks;
static unsigned char *decoded;
static size_t bytes;

static void decode(unsigned char *to, cl_uint frame) {
  for (size_t row = 0; row < bytes / 4096; row++) memset(to + row * 4096, (row + frame) % 200, 4096);
  to[16 * (frame % STRIPES)] = 255;
}

static void search(cl_uint frame) {
  size_t items = bytes / 16;
  cl_uint found[STRIPES];
  CHECK(clSetKernelArg(kernel, 2, sizeof frame, &frame));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, peaks, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL));
  expect(found[frame % STRIPES] == frame);
}

static void slow(int frame) {
  decode(decoded, frame);
  CHECK(clEnqueueWriteBuffer(queue, picture, CL_TRUE, 0, bytes, decoded, 0, NULL, NULL));
  search(frame);
}

static void fixed(int frame) {
  void *view = clEnqueueMapBuffer(queue, picture, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, NULL, NULL, &status);
  CHECK(status);
  decode(view, frame);
  CHECK(clEnqueueUnmapMemObject(queue, picture, view, 0, NULL, NULL));
  search(frame);
}

int main(int argc, char **argv) {
  bytes = (getenv("BYTES") ? atol(getenv("BYTES")) : 8 << 20) / 4096 * 4096;
  expect(bytes > 0);
  open_device(0);
  kernel = build_kernel(SOURCE, "peaks");
  set_memory(kernel, 0, picture = new_buffer(CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, bytes));
  set_memory(kernel, 1, peaks = new_buffer(CL_MEM_READ_WRITE, STRIPES * sizeof(cl_uint)));
  decoded = malloc(bytes);
  run_frames(argc, argv, slow, fixed);
}
