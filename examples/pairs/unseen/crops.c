/* Works out a vegetation index, near infrared over near infrared plus red, from two 8-bit bands of a satellite's tile.
   Slow: CL_R images, one pixel to a work-item. Fixed: CL_RGBA images a quarter as wide, four pixels to a work-item. */
#include "../../common.h"

enum { WIDTH = 768, HEIGHT = 768, PIXELS = WIDTH * HEIGHT };
static const char *SOURCE =
    "constant sampler_t EXACT = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;"
    "kernel void index_one(read_only image2d_t red, read_only image2d_t infrared, write_only image2d_t out) {"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "  float r = read_imagef(red, EXACT, at).x, n = read_imagef(infrared, EXACT, at).x;"
    "  write_imagef(out, at, (float4)(n / (n + r + 0.001f), 0, 0, 1));"
    "}"
    "kernel void index_four(read_only image2d_t red, read_only image2d_t infrared, write_only image2d_t out) {"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "  float4 r = read_imagef(red, EXACT, at), n = read_imagef(infrared, EXACT, at);"
    "  write_imagef(out, at, n / (n + r + 0.001f));"
    "}";
static const size_t ORIGIN[3];
static size_t region[3] = {WIDTH, HEIGHT, 1};
static cl_kernel kernel;
static cl_mem images[3];
static cl_uchar bands[2][PIXELS], greenness[PIXELS];

static void tile(int frame) {
  int row = frame % HEIGHT * WIDTH;
  memset(bands[1] + row, 40 + frame % 200, WIDTH);
  for (int b = 0; b < 2; b++)
    CHECK(clEnqueueWriteImage(queue, images[b], CL_TRUE, ORIGIN, region, 0, 0, bands[b], 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, region, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadImage(queue, images[2], CL_TRUE, ORIGIN, region, 0, 0, greenness, 0, NULL, NULL));
  for (int sample = 0; sample < 600; sample++) {
    int i = (row + sample * 983) % PIXELS, red = bands[0][i], infrared = bands[1][i];
    expect(abs(greenness[i] - (int)(255 * infrared / (infrared + red + 0.255) + 0.5)) <= 1);
  }
}

int main(int argc, char **argv) {
  int packed = argc > 1 && !strcmp(argv[1], "fixed");
  if (packed) region[0] /= 4;
  for (int i = 0; i < PIXELS; i++) bands[0][i] = 20 + i * 7 % 151, bands[1][i] = 40 + i * 3 % 211;
  open_device(0);
  kernel = build_kernel(SOURCE, packed ? "index_four" : "index_one");
  cl_image_format format = {packed ? CL_RGBA : CL_R, CL_UNORM_INT8};
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = region[0], .image_height = HEIGHT};
  for (int i = 0; i < 3; i++) {
    images[i] = clCreateImage(context, i < 2 ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, &format, &shape, NULL, &status);
    CHECK(status);
    set_memory(kernel, i, images[i]);
  }
  run_frames(argc, argv, tile, tile);
}
