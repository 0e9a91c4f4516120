/* Blends LAYERS float pictures of PIXELS each, then sharpens the result PASSES times. Slow: writes and reads plain
   buffers, blocking unless ASYNC=1. Fixed: draws in, and measures from, mapped ones. STREAMS threads each do all that. */
#include "../setting.h"

#include <pthread.h>

enum { MAX_LAYERS = 8, MAX_STREAMS = 4 };
static const char *SOURCE =
    "kernel void first(global const float4 *layer, global float4 *out) { out[get_global_id(0)] = layer[get_global_id(0)]; }"
    "kernel void over(global const float4 *layer, global float4 *out) { out[get_global_id(0)] += layer[get_global_id(0)]; }"
    "kernel void sharpen(global float4 *out) { size_t i = get_global_id(0); out[i] = fmax(out[i] * 2 - out[i], 0); }";

static struct stream {
  cl_command_queue queue;
  cl_kernel first, over, sharpen;
  cl_mem layers[MAX_LAYERS], out;
  float *drawn[MAX_LAYERS], *result;
} streams[MAX_STREAMS];

static size_t pixels, bytes;
static int layers, passes, blocking, mapped;
static volatile int over;

/* The first row is drawn, and the others repeat it. */
static void draw(float *picture, int frame) {
  for (int x = 0; x < 1024; x++) picture[x] = (x + frame) % 256;
  for (size_t at = 1024; at < pixels; at += 1024) memcpy(picture + at, picture, 1024 * sizeof *picture);
}

static void measure(const float *picture, int frame) {
  expect(picture[5] == layers * ((5 + frame) % 256));
  for (size_t at = 1024; at < pixels; at += 1024) expect(!memcmp(picture + at, picture, 1024 * sizeof *picture));
}

static void launch(struct stream *s, cl_kernel kernel) {
  size_t items = pixels / 4;
  CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static void *map(struct stream *s, cl_mem buffer, cl_map_flags flags) {
  cl_int code;
  void *view = clEnqueueMapBuffer(s->queue, buffer, CL_TRUE, flags, 0, bytes, 0, NULL, NULL, &code);
  CHECK(code);
  return view;
}

static void compose(struct stream *s, int frame) {
  for (int i = 0; i < layers; i++) {
    float *picture = mapped ? map(s, s->layers[i], CL_MAP_WRITE_INVALIDATE_REGION) : s->drawn[i];
    draw(picture, frame);
    if (mapped) CHECK(clEnqueueUnmapMemObject(s->queue, s->layers[i], picture, 0, NULL, NULL));
    else CHECK(clEnqueueWriteBuffer(s->queue, s->layers[i], blocking, 0, bytes, picture, 0, NULL, NULL));
  }
  for (int i = 0; i < layers; i++) {
    set_memory(i ? s->over : s->first, 0, s->layers[i]);
    launch(s, i ? s->over : s->first);
  }
  for (int i = 0; i < passes; i++) launch(s, s->sharpen);
  if (mapped) {
    float *picture = map(s, s->out, CL_MAP_READ);
    measure(picture, frame);
    CHECK(clEnqueueUnmapMemObject(s->queue, s->out, picture, 0, NULL, NULL));
    return;
  }
  CHECK(clEnqueueReadBuffer(s->queue, s->out, blocking, 0, bytes, s->result, 0, NULL, NULL));
  if (!blocking) CHECK(clFinish(s->queue));
  measure(s->result, frame);
}

static void open_stream(struct stream *s, cl_program program) {
  cl_mem_flags pinned = mapped ? CL_MEM_ALLOC_HOST_PTR : 0;
  s->queue = clCreateCommandQueue(context, device, 0, &status);
  s->first = clCreateKernel(program, "first", &status);
  s->over = clCreateKernel(program, "over", &status);
  s->sharpen = clCreateKernel(program, "sharpen", &status);
  for (int i = 0; i < layers; i++) s->layers[i] = new_buffer(CL_MEM_READ_ONLY | pinned, bytes), s->drawn[i] = malloc(bytes);
  s->out = new_buffer(CL_MEM_READ_WRITE | pinned, bytes);
  s->result = malloc(bytes);
  set_memory(s->first, 1, s->out);
  set_memory(s->over, 1, s->out);
  set_memory(s->sharpen, 0, s->out);
  /* Some drivers compile at the first launch, which two threads had better not do at once. */
  compose(s, 0);
}

static void *run_stream(void *stream) {
  for (int frame = 0; !over; frame++) compose(stream, frame);
  return NULL;
}

static void frame_of_first(int frame) { compose(streams, frame); }

int main(int argc, char **argv) {
  int count = setting("STREAMS", 1);
  pixels = setting("PIXELS", 1 << 20) / 1024 * 1024;
  bytes = pixels * sizeof(float);
  layers = setting("LAYERS", 1);
  passes = setting("PASSES", 0);
  blocking = !setting("ASYNC", 0);
  mapped = argc > 1 && !strcmp(argv[1], "fixed");
  expect(pixels > 0 && layers > 0 && layers <= MAX_LAYERS && count > 0 && count <= MAX_STREAMS);
  open_device(0);
  cl_program program;
  CHECK(clGetKernelInfo(build_kernel(SOURCE, "first"), CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
  pthread_t threads[MAX_STREAMS];
  for (int i = 0; i < count; i++) open_stream(streams + i, program);
  for (int i = 1; i < count; i++) expect(!pthread_create(threads + i, NULL, run_stream, streams + i));
  run_frames(argc, argv, frame_of_first, frame_of_first);
  over = 1;
  for (int i = 1; i < count; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < count; i++) CHECK(clFinish(streams[i].queue));
}
