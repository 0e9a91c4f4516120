/* Scrambles blocks of WORDS words: KERNELS launches of ROUNDS rounds each, after DECODE steps of parsing on the host.
   Slow: each block is written, worked on and read in turn. Fixed: two blocks are in flight, on two queues. */
#include "../setting.h"

static const char *SOURCE =
    "kernel void scramble(global const uint *in, global uint *out, uint rounds) {"
    "  uint x = in[get_global_id(0)];"
    "  for (uint i = 0; i < rounds; i++) x = rotate(x, 5u) * 2654435761u + i;"
    "  out[get_global_id(0)] = x;"
    "}";

static struct slot {
  cl_command_queue queue;
  cl_mem in, out;
  cl_uint *block, *result;
  cl_event ran, done;
  int frame;
} slots[2];

static cl_kernel kernel;
static size_t words, bytes;
static cl_uint rounds;
static long kernels, decode_steps;
static volatile cl_uint parsed;

static void decode(struct slot *s, int frame) {
  cl_uint state = frame;
  for (long step = 0; step < decode_steps; step++) state = (state ^ state >> 7) * 48271u + 1;
  parsed = state;
  memset(s->block, s->frame = frame % 251, bytes);
}

static void verify(const struct slot *s) {
  cl_uint x = s->frame * 0x01010101u;
  for (long k = 0; k < kernels; k++)
    for (cl_uint i = 0; i < rounds; i++) x = (x << 5 | x >> 27) * 2654435761u + i;
  expect(s->result[0] == x && !memcmp(s->result, s->result + 64, bytes - 64 * sizeof x));
}

static void launch(struct slot *s, const cl_event *after, cl_event *ran) {
  set_memory(kernel, 1, s->out);
  for (long k = 0; k < kernels; k++) {
    int waits = k == 0 && after;
    set_memory(kernel, 0, k ? s->out : s->in);
    CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &words, NULL, waits, waits ? after : NULL, k == kernels - 1 ? ran : NULL));
  }
}

static void in_turn(int frame) {
  struct slot *s = slots;
  decode(s, frame);
  CHECK(clEnqueueWriteBuffer(s->queue, s->in, CL_TRUE, 0, bytes, s->block, 0, NULL, NULL));
  launch(s, NULL, NULL);
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_TRUE, 0, bytes, s->result, 0, NULL, NULL));
  verify(s);
}

static void in_flight(int frame) {
  struct slot *s = slots + frame % 2, *last = slots + 1 - frame % 2;
  decode(s, frame);
  CHECK(clEnqueueWriteBuffer(s->queue, s->in, CL_FALSE, 0, bytes, s->block, 0, NULL, NULL));
  launch(s, frame ? &last->ran : NULL, &s->ran);
  CHECK(clEnqueueReadBuffer(s->queue, s->out, CL_FALSE, 0, bytes, s->result, 0, NULL, &s->done));
  CHECK(clFlush(s->queue));
  if (!frame) return;
  CHECK(clWaitForEvents(1, &last->done));
  CHECK(clReleaseEvent(last->done));
  CHECK(clReleaseEvent(last->ran));
  verify(last);
}

/* Two blocks are timed together: those in flight may finish in pairs, and a median of short and long gaps is neither.
   The counter is volatile so that both are sent from one place, and each stays a frame of its own. */
static void two_of(void (*block)(int), int pair) {
  for (volatile int at = 0; at < 2; at++) block(2 * pair + at);
}

static void slow(int pair) { two_of(in_turn, pair); }
static void fixed(int pair) { two_of(in_flight, pair); }

int main(int argc, char **argv) {
  words = setting("WORDS", 1 << 20) / 1024 * 1024;
  bytes = words * sizeof(cl_uint);
  rounds = setting("ROUNDS", 8);
  kernels = setting("KERNELS", 1);
  decode_steps = setting("DECODE", 0);
  expect(words > 0 && kernels > 0);
  open_device(0);
  kernel = build_kernel(SOURCE, "scramble");
  CHECK(clSetKernelArg(kernel, 2, sizeof rounds, &rounds));
  for (struct slot *s = slots; s < slots + 2; s++) {
    s->queue = s == slots ? queue : clCreateCommandQueue(context, device, 0, &status);
    s->in = new_buffer(CL_MEM_READ_ONLY, bytes);
    s->out = new_buffer(CL_MEM_READ_WRITE, bytes);
    s->block = malloc(bytes);
    s->result = malloc(bytes);
  }
  run_frames(argc, argv, slow, fixed);
  for (int i = 0; i < 2; i++) CHECK(clFinish(slots[i].queue));
}
