/* Turns a strand of DNA, 16 bases to a word, into its reverse complement, in buffers over the host's own memory.
   Slow: each strand starts 12 bytes past a page, behind its record's header. Fixed: each starts on a page. */
#include "../../common.h"
#include <unistd.h>

enum { WORDS = 3 << 18, BYTES = WORDS * sizeof(cl_uint), HEADER = 12 };
static const char *SOURCE =
    "kernel void reverse_complement(global const uint *strand, global uint *opposite) {"
    "  uint x = ~strand[get_global_size(0) - 1 - get_global_id(0)];"
    "  x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);"
    "  x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);"
    "  x = (x & 0x00ff00ffu) << 8 | (x >> 8 & 0x00ff00ffu);"
    "  opposite[get_global_id(0)] = rotate(x, 16u);"
    "}";
static cl_kernel kernel;
static cl_mem forward, backward;

static cl_mem over_host_memory(cl_mem_flags flags, size_t offset) {
  void *record;
  expect(!posix_memalign(&record, sysconf(_SC_PAGESIZE), offset + BYTES));
  memset(record, 0, offset + BYTES);
  cl_mem buffer = clCreateBuffer(context, flags | CL_MEM_USE_HOST_PTR, BYTES, (char *)record + offset, &status);
  CHECK(status);
  return buffer;
}

static cl_uint *map(cl_mem buffer, cl_map_flags flags) {
  cl_uint *words = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, &status);
  CHECK(status);
  return words;
}

static cl_uint reverse_complement(cl_uint word) {
  cl_uint opposite = 0;
  for (int base = 0; base < 16; base++, word >>= 2) opposite = opposite << 2 | (~word & 3);
  return opposite;
}

static void sequence(int frame) {
  cl_uint *strand = map(forward, CL_MAP_WRITE_INVALIDATE_REGION), sent = 0, received = 0;
  for (cl_uint i = 0; i < WORDS; i++) sent ^= strand[i] = (i + frame) * 2654435761u;
  cl_uint first = strand[0];
  CHECK(clEnqueueUnmapMemObject(queue, forward, strand, 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){WORDS}, NULL, 0, NULL, NULL));
  cl_uint *opposite = map(backward, CL_MAP_READ);
  for (int i = 0; i < WORDS; i++) received ^= opposite[i];
  /* The complements of an even number of words cancel in the parity. */
  expect(received == ~reverse_complement(sent) && opposite[WORDS - 1] == reverse_complement(first));
  CHECK(clEnqueueUnmapMemObject(queue, backward, opposite, 0, NULL, NULL));
}

int main(int argc, char **argv) {
  size_t offset = argc > 1 && !strcmp(argv[1], "fixed") ? 0 : HEADER;
  open_device(0);
  kernel = build_kernel(SOURCE, "reverse_complement");
  set_memory(kernel, 0, forward = over_host_memory(CL_MEM_READ_ONLY, offset));
  set_memory(kernel, 1, backward = over_host_memory(CL_MEM_WRITE_ONLY, offset));
  run_frames(argc, argv, sequence, sequence);
  CHECK(clFinish(queue));
}
