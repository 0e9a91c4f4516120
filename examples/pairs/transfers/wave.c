/* Halves the samples of a 5 MB sound file in place, under USE_HOST_PTR.
   Slow: they follow the file's 44-byte header. Fixed: they start on a page. */
#include "../../common.h"

enum { SAMPLES = 2560 * 1024, BYTES = SAMPLES * sizeof(short), HEADER_BYTES = 44 };
static const char *SOURCE = "kernel void soften(global short *samples) { samples[get_global_id(0)] /= 2; }";
static cl_kernel kernel;
static cl_mem sound;

static void soften(int frame) {
  size_t items = SAMPLES;
  short *samples = clEnqueueMapBuffer(queue, sound, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, &status);
  CHECK(status);
  expect(!frame || (samples[0] == 0x0101 && !memcmp(samples, samples + 1, BYTES - sizeof *samples)));
  memset(samples, 2, BYTES);
  CHECK(clEnqueueUnmapMemObject(queue, sound, samples, 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clFinish(queue));
}

int main(int argc, char **argv) {
  char *file = aligned_alloc(4096, BYTES + 4096);
  char *samples = argc > 1 && !strcmp(argv[1], "fixed") ? file : file + HEADER_BYTES;
  open_device(0);
  kernel = build_kernel(SOURCE, "soften");
  sound = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, BYTES, samples, &status);
  CHECK(status);
  set_memory(kernel, 0, sound);
  run_frames(argc, argv, soften, soften);
}
