/* Runs a filter of TAPS taps over blocks of 768K samples and keeps every fourth, which the host then packs PACKS times.
   Slow: one block at a time. Fixed: the host packs one block while the next is on a second queue. */
#include "../setting.h"

enum { SAMPLES = 768 * 1024, KEPT = SAMPLES / 4, MAX_TAPS = 1024 };
static const char *SOURCE =
    "kernel void filter(global const float *in, global float *out, int taps) {"
    "  float sum = 0;"
    "  for (int tap = 0; tap < taps; tap++) sum += in[4 * get_global_id(0) + tap];"
    "  out[get_global_id(0)] = sum;"
    "}";
static struct lane {
  cl_command_queue queue;
  cl_mem in, out;
  float received[SAMPLES + MAX_TAPS], filtered[KEPT];
} lanes[2];
static cl_kernel kernel;
static int taps, packs, blocks;
static volatile unsigned packed;

static void send(struct lane *lane, cl_bool blocking) {
  size_t items = KEPT;
  for (int i = 0; i < SAMPLES + MAX_TAPS; i++) lane->received[i] = 1;
  CHECK(clEnqueueWriteBuffer(lane->queue, lane->in, blocking, 0, sizeof lane->received, lane->received, 0, NULL, NULL));
  set_memory(kernel, 0, lane->in);
  set_memory(kernel, 1, lane->out);
  CHECK(clEnqueueNDRangeKernel(lane->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(lane->queue, lane->out, blocking, 0, sizeof lane->filtered, lane->filtered, 0, NULL, NULL));
}

static void pack(const struct lane *lane) {
  unsigned hash = 0;
  for (int pass = 0; pass < packs; pass++)
    for (int i = 0; i < KEPT; i++) hash = (hash ^ (unsigned)lane->filtered[i]) * 16777619u;
  packed = hash;
  expect(lane->filtered[KEPT - 1] == taps);
}

/* Both time two blocks together, since those in flight may finish in pairs. */
static void slow(int frame) {
  for (int i = 0; i < 2; i++) send(lanes, CL_TRUE), pack(lanes);
}

static void fixed(int frame) {
  for (int i = 0; i < 2; i++) {
    send(lanes + i, CL_FALSE);
    CHECK(clFlush(lanes[i].queue));
    if (!blocks++) continue;
    CHECK(clFinish(lanes[1 - i].queue));
    pack(lanes + 1 - i);
  }
}

int main(int argc, char **argv) {
  taps = setting("TAPS", 16), packs = setting("PACKS", 2);
  expect(taps <= MAX_TAPS);
  open_device(0);
  kernel = build_kernel(SOURCE, "filter");
  CHECK(clSetKernelArg(kernel, 2, sizeof taps, &taps));
  for (int i = 0; i < 2; i++) {
    lanes[i].queue = i ? clCreateCommandQueue(context, device, 0, &status) : queue;
    lanes[i].in = new_buffer(CL_MEM_READ_ONLY, sizeof lanes->received);
    lanes[i].out = new_buffer(CL_MEM_WRITE_ONLY, sizeof lanes->filtered);
  }
  run_frames(argc, argv, slow, fixed);
  for (int i = 0; i < 2; i++) CHECK(clFinish(lanes[i].queue));
}
