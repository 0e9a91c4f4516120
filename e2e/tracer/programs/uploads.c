/* Uploads in every way, five times each, from sources that end at a page which cannot be read. */
#include "common.h"

#include <sys/mman.h>

#ifndef ROWS
#define ROWS 64
#endif

enum { ROW = 4096, BYTES = ROW * ROWS, TIMES = 5 };

/* With `gaps`, every other page cannot be read either. */
static char *guarded(size_t bytes, int gaps) {
  char *start = mmap(NULL, bytes + 2 * 65536, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 65536;
  for (size_t at = 0; at < bytes; at += (gaps ? 2 : 1) * ROW) expect(!mprotect(start + at, ROW, PROT_READ | PROT_WRITE));
  return start;
}

int main(int argc, char **argv) {
  open_device(0);
  const char *way = argv[1], *change = argv[2];
  int has_gaps = !strcmp(way, "rectangle") || !strcmp(way, "image");
  char *source = guarded((has_gaps ? 2 : 1) * BYTES, has_gaps);
  size_t zero[3] = {0}, region[3] = {ROW, ROWS, 1}, pixels[3] = {ROW / 4, ROWS, 1};
  cl_mem buffer = new_buffer(CL_MEM_READ_WRITE, BYTES);
  cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, pixels[0], pixels[1]};
  cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, &shape, NULL, &status);
  for (int time = 0; time < TIMES; time++) {
    if (!strcmp(change, "first")) source[0] = time;
    if (!strcmp(change, "hidden")) source[10 * ROW + 1500] = time;
    if (!strcmp(way, "write")) CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, source, 0, NULL, NULL));
    if (!strcmp(way, "refused")) expect(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 2 * BYTES, source, 0, NULL, NULL));
    if (!strcmp(way, "rectangle"))
      CHECK(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, zero, zero, region, 0, 0, 2 * ROW, 0, source, 0, NULL, NULL));
    if (!strcmp(way, "image"))
      CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, zero, pixels, 2 * ROW, 0, source, 0, NULL, NULL));
    if (!strcmp(way, "create")) CHECK(clReleaseMemObject(clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, source, &status)));
    if (!strcmp(way, "map")) {
      void *view = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, &status);
      CHECK(clEnqueueUnmapMemObject(queue, buffer, memcpy(view, source, BYTES), 0, NULL, NULL));
    }
    CHECK(clFinish(queue));
  }
}
