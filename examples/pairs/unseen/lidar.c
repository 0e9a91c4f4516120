/* Unpacks a lidar's scans on the host, finds each point's nearest of 12 beacons on the device, and tallies them.
   Slow: each scan is unpacked, written, worked on and read in turn. Fixed: two scans are in flight, on two queues. */
#include "../../common.h"

enum { POINTS = 1 << 17, BEACONS = 12, IN_BYTES = POINTS * sizeof(cl_int4), OUT_BYTES = POINTS * sizeof(cl_int) };
static const char *SOURCE =
    "kernel void nearest_beacon(global const int4 *points, global int *nearest) {"
    "  int4 p = points[get_global_id(0)];"
    "  int best = 0, least = INT_MAX;"
    "  for (int b = 0; b < 12; b++) {"
    "    int dx = p.x - b % 4 * 1000, dy = p.y - b / 4 * 1000, squared = dx * dx + dy * dy + p.z * p.z;"
    "    if (squared < least) least = squared, best = b;"
    "  }"
    "  nearest[get_global_id(0)] = best;"
    "}";
static cl_kernel kernel;
static struct scan {
  cl_command_queue queue;
  cl_mem in, out;
  cl_int4 points[POINTS];
  cl_int nearest[POINTS], sent[BEACONS];
} scans[2];

static void submit(struct scan *s, int number, cl_bool blocking) {
  cl_uint bits = number + 1;
  memset(s->sent, 0, sizeof s->sent);
  for (int i = 0; i < POINTS; i++) {
    bits ^= bits << 13, bits ^= bits >> 17, bits ^= bits << 5;
    int b = (bits >> 24) % BEACONS;
    s->points[i] = (cl_int4){{b % 4 * 1000 + (bits & 255), b / 4 * 1000 + (bits >> 8 & 255), bits >> 16 & 255, i}};
    s->sent[b]++;
  }
  CHECK(clEnqueueWriteBuffer(s->queue, s->in, blocking, 0, IN_BYTES, s->points, 0, NULL, NULL));
  set_memory(kernel, 0, s->in);
  set_memory(kernel, 1, s->out);
  CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, (size_t[]){POINTS}, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(s->queue, s->out, blocking, 0, OUT_BYTES, s->nearest, 0, NULL, NULL));
}

static void tally(const struct scan *s) {
  cl_int found[16] = {0};
  for (int i = 0; i < POINTS; i++) found[s->nearest[i] & 15]++;
  expect(!memcmp(found, s->sent, sizeof s->sent));
}

static void in_turn(int number) { submit(scans, number, CL_TRUE), tally(scans); }

static void in_flight(int number) {
  struct scan *s = scans + number % 2, *last = scans + 1 - number % 2;
  submit(s, number, CL_FALSE);
  CHECK(clFlush(s->queue));
  if (number) CHECK(clFinish(last->queue)), tally(last);
}

/* Two scans are timed together, since those in flight may finish in pairs. */
static void slow(int pair) { in_turn(2 * pair), in_turn(2 * pair + 1); }
static void fixed(int pair) { in_flight(2 * pair), in_flight(2 * pair + 1); }

int main(int argc, char **argv) {
  int count = argc > 1 && !strcmp(argv[1], "fixed") ? 2 : 1;
  open_device(0);
  kernel = build_kernel(SOURCE, "nearest_beacon");
  for (struct scan *s = scans; s < scans + count; s++) {
    s->queue = s == scans ? queue : clCreateCommandQueue(context, device, 0, &status);
    CHECK(status);
    s->in = new_buffer(CL_MEM_READ_ONLY, IN_BYTES), s->out = new_buffer(CL_MEM_WRITE_ONLY, OUT_BYTES);
  }
  run_frames(argc, argv, slow, fixed);
  if (count == 2) CHECK(clFinish(scans[1].queue)), tally(scans + 1);
}
