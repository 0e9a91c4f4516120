/* Finds motion in grey frames of WIDTH x HEIGHT, against a background that stays on the device. The mask has one byte
   for every SHRINK pixels. Slow: write and read. Fixed: map. With STILL_COPY=1 it copies through the mappings. */
#include "../setting.h"

static const char *SOURCE =
    "kernel void differ(global const uchar16 *frame, global uchar16 *background, global uchar16 *change) {"
    "  size_t i = get_global_id(0);"
    "  change[i] = abs_diff(frame[i], background[i]);"
    "  background[i] = frame[i];"
    "}"
    "kernel void mask(global const uchar16 *change, global uchar16 *out, uint step) {"
    "  out[get_global_id(0)] = min(change[get_global_id(0) * step], (uchar16)1);"
    "}";
static cl_kernel differ, mask;
static cl_mem picture, moved;
static unsigned char *captured, *found;
static size_t width, height, mask_bytes;
static int still_copy;

static void capture(unsigned char *pixels, int frame) {
  for (size_t row = 0; row < height; row++) memset(pixels + row * width, frame + row, width);
}

static void inspect(const unsigned char *flags, int frame) { expect(!frame || !memchr(flags, 0, mask_bytes)); }

static void detect(void) {
  size_t all = width * height / 16, few = mask_bytes / 16;
  CHECK(clEnqueueNDRangeKernel(queue, differ, 1, NULL, &all, NULL, 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, mask, 1, NULL, &few, NULL, 0, NULL, NULL));
}

static void slow(int frame) {
  capture(captured, frame);
  CHECK(clEnqueueWriteBuffer(queue, picture, CL_TRUE, 0, width * height, captured, 0, NULL, NULL));
  detect();
  CHECK(clEnqueueReadBuffer(queue, moved, CL_TRUE, 0, mask_bytes, found, 0, NULL, NULL));
  inspect(found, frame);
}

static void *mapping(cl_mem buffer, cl_map_flags flags, size_t bytes) {
  void *view = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, bytes, 0, NULL, NULL, &status);
  CHECK(status);
  return view;
}

static void fixed(int frame) {
  if (still_copy) capture(captured, frame);
  void *pixels = mapping(picture, CL_MAP_WRITE_INVALIDATE_REGION, width * height);
  if (still_copy) memcpy(pixels, captured, width * height);
  else capture(pixels, frame);
  CHECK(clEnqueueUnmapMemObject(queue, picture, pixels, 0, NULL, NULL));
  detect();
  void *flags = mapping(moved, CL_MAP_READ, mask_bytes);
  inspect(still_copy ? memcpy(found, flags, mask_bytes) : flags, frame);
  CHECK(clEnqueueUnmapMemObject(queue, moved, flags, 0, NULL, NULL));
}

int main(int argc, char **argv) {
  cl_uint shrink = setting("SHRINK", 1);
  cl_mem_flags mappable = argc > 1 && !strcmp(argv[1], "fixed") ? CL_MEM_ALLOC_HOST_PTR : 0;
  width = setting("WIDTH", 2560), height = setting("HEIGHT", 1440), still_copy = setting("STILL_COPY", 0);
  mask_bytes = width * height / shrink;
  captured = malloc(width * height), found = malloc(mask_bytes);
  open_device(0);
  differ = build_kernel(SOURCE, "differ"), mask = build_kernel(SOURCE, "mask");
  cl_mem change = new_buffer(CL_MEM_READ_WRITE, width * height);
  set_memory(differ, 0, picture = new_buffer(CL_MEM_READ_ONLY | mappable, width * height));
  set_memory(differ, 1, new_buffer(CL_MEM_READ_WRITE, width * height));
  set_memory(differ, 2, change);
  set_memory(mask, 0, change);
  set_memory(mask, 1, moved = new_buffer(CL_MEM_WRITE_ONLY | mappable, mask_bytes));
  CHECK(clSetKernelArg(mask, 2, sizeof shrink, &shrink));
  run_frames(argc, argv, slow, fixed);
  CHECK(clFinish(queue));
}
