/* Doubles COUNT records of WORDS ints. Slow: they move one by one, in the way that WAY names. Fixed: all at once.
     adjoining  a write for each, from one array      variable  a read for each, into one variable
     maps       a map for each                        steps     a write, a launch and a read for each
     factors    a launch for each, with its factor in a new buffer, or as an argument if fixed */
#include "../setting.h"

static const char *SOURCE =
    "kernel void twice(global const int *in, global int *out) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }"
    "kernel void by_buffer(global const int *in, global int *out, global int *factor) {"
    "  out[get_global_id(0)] = factor[0] * in[get_global_id(0)]; }"
    "kernel void by_value(global const int *in, global int *out, int factor) {"
    "  out[get_global_id(0)] = factor * in[get_global_id(0)]; }";
static cl_kernel kernel;
static cl_mem input, output;
static int *records, *doubled;
static size_t count, words, bytes;
static const char *way;

static int is(const char *name) { return !strcmp(way, name); }

static void send(size_t first, size_t many) {
  if (is("maps")) {
    void *view = clEnqueueMapBuffer(queue, input, CL_TRUE, CL_MAP_WRITE, first * bytes, many * bytes, 0, NULL, NULL, &status);
    CHECK(status);
    memcpy(view, records + first * words, many * bytes);
    CHECK(clEnqueueUnmapMemObject(queue, input, view, 0, NULL, NULL));
  } else {
    CHECK(clEnqueueWriteBuffer(queue, input, CL_TRUE, first * bytes, many * bytes, records + first * words, 0, NULL, NULL));
  }
}

static void launch(size_t first, size_t many) {
  size_t offset = first * words, items = many * words;
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, &offset, &items, NULL, 0, NULL, NULL));
}

static void fetch(size_t first, size_t many, void *to) {
  CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, first * bytes, many * bytes, to, 0, NULL, NULL));
}

static void frame_of(int frame, int is_slow) {
  int factor = 2, record[words];
  for (size_t i = 0; i < count * words; i++) records[i] = frame + i;
  int sends_each = is_slow && (is("adjoining") || is("maps")), steps = is_slow && is("steps");
  for (size_t i = 0; sends_each && i < count; i++) send(i, 1);
  if (!sends_each && !steps) send(0, count);
  if (!is("steps") && !is("factors")) launch(0, count);
  for (size_t i = 0; (is("steps") || is("factors")) && i < count; i++) {
    cl_mem made = NULL;
    if (steps) send(i, 1);
    if (is("factors") && is_slow)
      set_memory(kernel, 2, made = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof factor, &factor, &status));
    else if (is("factors")) CHECK(clSetKernelArg(kernel, 2, sizeof factor, &factor));
    launch(i, 1);
    if (made) CHECK(clReleaseMemObject(made));
    if (steps) fetch(i, 1, doubled + i * words);
  }
  for (size_t i = 0; is_slow && is("variable") && i < count; i++) {
    fetch(i, 1, record);
    memcpy(doubled + i * words, record, bytes);
  }
  if (!steps && !(is_slow && is("variable"))) fetch(0, count, doubled);
  expect(doubled[count * words - 1] == 2 * records[count * words - 1]);
}

static void slow(int frame) { frame_of(frame, 1); }
static void fixed(int frame) { frame_of(frame, 0); }

int main(int argc, char **argv) {
  way = getenv("WAY") ? getenv("WAY") : "adjoining";
  count = setting("COUNT", 100);
  words = setting("WORDS", 64);
  bytes = words * sizeof(int);
  open_device(0);
  int is_fixed = argc > 1 && !strcmp(argv[1], "fixed");
  kernel = build_kernel(SOURCE, !is("factors") ? "twice" : is_fixed ? "by_value" : "by_buffer");
  set_memory(kernel, 0, input = new_buffer(CL_MEM_READ_WRITE, count * bytes));
  set_memory(kernel, 1, output = new_buffer(CL_MEM_READ_WRITE, count * bytes));
  records = malloc(count * bytes);
  doubled = malloc(count * bytes);
  run_frames(argc, argv, slow, fixed);
}
