/* PASSES tone curves over a WIDTH x HEIGHT grey picture. Slow: CL_R, a pixel for each work-item. Fixed: four, as CL_RGBA.
   BLOCKING=0 does not wait for the upload. */
#include "../setting.h"

static const char *SOURCE =
    "constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;"
    "kernel void tone_one(read_only image2d_t in, write_only image2d_t out) {"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "  float grey = read_imagef(in, nearest, at).x;"
    "  write_imagef(out, at, (float4)(grey * grey * (3.0f - 2.0f * grey), 0.0f, 0.0f, 1.0f));"
    "}"
    "kernel void tone_four(read_only image2d_t in, write_only image2d_t out) {"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "  float4 grey = read_imagef(in, nearest, at);"
    "  write_imagef(out, at, grey * grey * (3.0f - 2.0f * grey));"
    "}";
static cl_kernel kernel;
static cl_mem images[2];
static size_t origin[3], region[3], bytes;
static int passes, blocking;
static unsigned char *camera, *screen;

static void frame(int number) {
  camera[bytes - 1] = number % 2 ? 255 : 0;
  CHECK(clEnqueueWriteImage(queue, images[0], blocking, origin, region, 0, 0, camera, 0, NULL, NULL));
  for (int pass = 0; pass < passes; pass++) {
    set_memory(kernel, 0, images[pass % 2]);
    set_memory(kernel, 1, images[(pass + 1) % 2]);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, region, NULL, 0, NULL, NULL));
  }
  CHECK(clEnqueueReadImage(queue, images[passes % 2], CL_TRUE, origin, region, 0, 0, screen, 0, NULL, NULL));
  expect(screen[bytes - 1] == camera[bytes - 1]);
}

int main(int argc, char **argv) {
  int packed = argc > 1 && !strcmp(argv[1], "fixed");
  size_t width = setting("WIDTH", 1280) & ~3, height = setting("HEIGHT", 720);
  passes = setting("PASSES", 3);
  blocking = setting("BLOCKING", 1);
  bytes = width * height;
  camera = malloc(bytes);
  screen = malloc(bytes);
  for (size_t i = 0; i < bytes; i++) camera[i] = i % 251;
  region[0] = packed ? width / 4 : width, region[1] = height, region[2] = 1;
  open_device(0);
  kernel = build_kernel(SOURCE, packed ? "tone_four" : "tone_one");
  for (int i = 0; i < 2; i++) {
    cl_image_format format = {packed ? CL_RGBA : CL_R, CL_UNORM_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = region[0], .image_height = height};
    images[i] = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, NULL, &status);
    CHECK(status);
  }
  run_frames(argc, argv, frame, frame);
}
