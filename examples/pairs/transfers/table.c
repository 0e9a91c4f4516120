/* Looks values up in a table of WORDS ints. Slow: the table goes up in every frame, in the way that WAY names: write,
   map or create. Fixed: once. With TWEAK=1 one word in its middle changes in every frame, so only "slow" is right. */
#include "../setting.h"

enum { ITEMS = 1024 };
static const char *SOURCE =
    "kernel void look_up(global int *table, global int *out, int first) {"
    "  out[get_global_id(0)] = table[first + get_global_id(0)];"
    "}";
static cl_kernel kernel;
static cl_mem table, output;
static int *values, tweaks;
static size_t words, bytes;
static const char *way;

static void upload(void) {
  if (!strcmp(way, "create")) {
    CHECK(clReleaseMemObject(table));
    table = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, &status);
    CHECK(status);
  } else if (!strcmp(way, "map")) {
    void *view = clEnqueueMapBuffer(queue, table, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0, NULL, NULL, &status);
    CHECK(status);
    memcpy(view, values, bytes);
    CHECK(clEnqueueUnmapMemObject(queue, table, view, 0, NULL, NULL));
  } else {
    CHECK(clEnqueueWriteBuffer(queue, table, CL_TRUE, 0, bytes, values, 0, NULL, NULL));
  }
  set_memory(kernel, 0, table);
}

static void fixed(int frame) {
  size_t items = ITEMS;
  int first = frame % ITEMS, found[ITEMS];
  CHECK(clSetKernelArg(kernel, 2, sizeof first, &first));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL));
  expect(found[1] == first + 1);
}

static void slow(int frame) {
  if (tweaks) values[words / 2 + 77] = frame;
  upload();
  fixed(frame);
}

int main(int argc, char **argv) {
  way = getenv("WAY") ? getenv("WAY") : "write";
  tweaks = setting("TWEAK", 0);
  words = setting("WORDS", 2 << 20);
  bytes = words * sizeof(int);
  expect(words >= 8 * ITEMS);
  values = malloc(bytes);
  for (size_t i = 0; i < words; i++) values[i] = i;
  open_device(0);
  kernel = build_kernel(SOURCE, "look_up");
  table = new_buffer(CL_MEM_READ_WRITE, bytes);
  set_memory(kernel, 1, output = new_buffer(CL_MEM_WRITE_ONLY, ITEMS * sizeof(int)));
  upload();
  run_frames(argc, argv, slow, fixed);
}
