/* Keys a 2560 x 1440 UNORM plane into a matte that stays on the device, but for one row.
   Slow: one CL_R pixel a work-item. Fixed: four, packed as CL_RGBA. */
#include "../../common.h"

enum { WIDTH = 2560, HEIGHT = 1440 };
static const char *SOURCE =
    "constant sampler_t NEAREST = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;"
    "kernel void key(read_only image2d_t luma, write_only image2d_t matte, float level) {"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "  write_imagef(matte, at, step(level, read_imagef(luma, NEAREST, at)));"
    "}";
static cl_kernel kernel;
static cl_mem matte;
static size_t items[2] = {WIDTH, HEIGHT};
static unsigned char plane[WIDTH * HEIGHT];

static cl_mem new_image(cl_mem_flags flags, cl_channel_order order, void *pixels) {
  cl_image_format format = {order, CL_UNORM_INT8};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = items[0], .image_height = HEIGHT};
  cl_mem image = clCreateImage(context, flags, &format, &shape, pixels, &status);
  CHECK(status);
  return image;
}

static void key(int frame) {
  float level = frame % 2 ? 0.25f : 0.75f;
  size_t origin[3] = {0, HEIGHT - 1, 0}, row[3] = {items[0], 1, 1};
  CHECK(clSetKernelArg(kernel, 2, sizeof level, &level));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadImage(queue, matte, CL_TRUE, origin, row, 0, 0, plane, 0, NULL, NULL));
  expect(plane[WIDTH - 1] == (frame % 2 ? 255 : 0));
}

int main(int argc, char **argv) {
  cl_channel_order order = argc > 1 && !strcmp(argv[1], "fixed") ? CL_RGBA : CL_R;
  if (order == CL_RGBA) items[0] /= 4;
  memset(plane, 128, sizeof plane);
  open_device(0);
  kernel = build_kernel(SOURCE, "key");
  set_memory(kernel, 0, new_image(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, order, plane));
  set_memory(kernel, 1, matte = new_image(CL_MEM_WRITE_ONLY, order, NULL));
  run_frames(argc, argv, key, key);
}
