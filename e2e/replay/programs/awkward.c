/* Usage: awkward HABIT FRAMES. Loops with habits that a capture could trip over. Each prints a sum of what it got. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "../../../markers/clgauge.h"

#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 1024, BYTES = N * 4, LARGE = 96 << 20 };

#define CHECK(call) ((call) ? (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)) : (void)0)

static const char *SOURCE = "kernel void bump(global uint *v) { v[get_global_id(0)] += 7; }";

/* This is SPIR-V for: kernel void bump(global uint *v) { *v += 7; } */
#define OP(code, ...) (sizeof((cl_uint[]){0, __VA_ARGS__}) / 4 << 16 | code), __VA_ARGS__
enum { VOID = 1, UINT, POINTER, SIGNATURE, SEVEN, BUMP, V, LABEL, OLD, NEW, IDS };
static const cl_uint IL[] = {
    0x07230203, 0x10000, 0, IDS, 0,
    OP(17, 4), OP(17, 6), OP(14, 2, 2), OP(15, 6, BUMP, 0x706d7562, 0),
    OP(19, VOID), OP(21, UINT, 32, 0), OP(32, POINTER, 5, UINT), OP(33, SIGNATURE, VOID, POINTER), OP(43, UINT, SEVEN, 7),
    OP(54, VOID, BUMP, 0, SIGNATURE), OP(55, POINTER, V), OP(248, LABEL),
    OP(61, UINT, OLD, V), OP(128, UINT, NEW, OLD, SEVEN), OP(62, V, NEW), 1 << 16 | 253, 1 << 16 | 56,
};

struct lane {
  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem data;
  cl_uint sum;
};

static cl_device_id device;
static cl_context context;
static struct lane lanes[2], *const one = lanes;
static size_t items = N;

static cl_kernel kernel_of(cl_program program) {
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "bump", NULL);
  CHECK(clReleaseProgram(program));
  return kernel;
}

static cl_kernel built(void) { return kernel_of(clCreateProgramWithSource(context, 1, &SOURCE, NULL, NULL)); }

static void launch(struct lane *lane, cl_mem memory, cl_event *after, cl_event *done) {
  CHECK(clSetKernelArg(lane->kernel, 0, sizeof memory, &memory));
  CHECK(clEnqueueNDRangeKernel(lane->queue, lane->kernel, 1, NULL, &items, &(size_t){1}, !!after, after, done));
}

/* Its data begins with a text that a search can find. */
static void *round_of(void *given) {
  struct lane *lane = given;
  cl_uint words[N] = {0};
  snprintf((char *)words, BYTES, "%u %s %s", lane->sum, "a private", "picture");
  CHECK(clEnqueueWriteBuffer(lane->queue, lane->data, CL_TRUE, 0, BYTES, words, 0, NULL, NULL));
  launch(lane, lane->data, NULL, NULL);
  CHECK(clEnqueueReadBuffer(lane->queue, lane->data, CL_TRUE, 0, BYTES, words, 0, NULL, NULL));
  lane->sum = lane->sum * 3 + words[0];
  return NULL;
}

static void plain(int frame) { round_of(one); }

static void marked(int frame) {
  clgauge_frame();
  for (int i = 0; i < 3; i++) round_of(one);
}

static void builds(int frame) {
  CHECK(clReleaseKernel(one->kernel));
  one->kernel = built();
  round_of(one);
}

static void il(int frame) {
  if (frame == 0) one->kernel = kernel_of(clCreateProgramWithIL(context, IL, sizeof IL, NULL)), items = 1;
  round_of(one);
}

static void threads(int frame) {
  pthread_t other;
  CHECK(pthread_create(&other, NULL, round_of, &lanes[1]));
  round_of(one);
  CHECK(pthread_join(other, NULL));
}

/* One launch waits for a user event, which is set only once a later one has been waited for. */
static void gated(int frame) {
  if (frame == 0) one->queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_event gate = clCreateUserEvent(context, NULL), late, early;
  cl_uint word;
  launch(one, one->data, &gate, &late);
  launch(one, lanes[1].data, NULL, &early);
  CHECK(clWaitForEvents(1, &early) || clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clEnqueueReadBuffer(one->queue, one->data, CL_TRUE, 0, 4, &word, 1, &late, NULL));
  CHECK(clReleaseEvent(gate) || clReleaseEvent(late) || clReleaseEvent(early));
  one->sum += word;
}

/* A buffer lies in the host's own pages, which go as soon as the device has finished. It has made a user event. */
static void borrowed(int frame) {
  if (frame == 0) CHECK(clSetUserEventStatus(clCreateUserEvent(context, NULL), CL_COMPLETE));
  cl_uint *pages = mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  cl_mem memory = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, LARGE, pages, NULL);
  launch(one, memory, NULL, NULL);
  CHECK(clFinish(one->queue) || clReleaseMemObject(memory));
  one->sum += pages[0];
  CHECK(mprotect(pages, LARGE, PROT_NONE) || madvise(pages, LARGE, MADV_DONTNEED));
}

/* A staging buffer is released while it is mapped. There are more of them than a tracer could keep in mind. */
static void left_mapped(int frame) {
  cl_mem staging = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, NULL);
  CHECK(!clEnqueueMapBuffer(one->queue, staging, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL));
  CHECK(clReleaseMemObject(staging));
}

static void after_maps(int frame) {
  for (int i = 0; frame == 0 && i < 1100; i++) left_mapped(i);
  cl_uint *words = clEnqueueMapBuffer(one->queue, one->data, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
  one->sum += words[0];
  words[0] = frame;
  CHECK(clEnqueueUnmapMemObject(one->queue, one->data, words, 0, NULL, NULL));
  launch(one, one->data, NULL, NULL);
}

/* The driver refuses a write, and its source goes at once. */
static void refused(int frame) {
  static cl_mem hidden;
  if (frame == 0) hidden = clCreateBuffer(context, CL_MEM_HOST_NO_ACCESS, LARGE, NULL, NULL);
  void *pages = mmap(NULL, LARGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(!clEnqueueWriteBuffer(one->queue, hidden, CL_FALSE, 0, LARGE, pages, 0, NULL, NULL));
  CHECK(mprotect(pages, LARGE, PROT_NONE));
  round_of(one);
}

int main(int count, char **words) {
#define HABIT(name) {#name, name}
  static const struct {
    const char *name;
    void (*run)(int frame);
  } HABITS[] = {HABIT(plain), HABIT(marked),   HABIT(builds),     HABIT(il),     HABIT(threads),
                HABIT(gated), HABIT(borrowed), HABIT(after_maps), HABIT(refused)};
  static cl_uint zeros[N];
  cl_platform_id platform;
  CHECK(count != 3 || clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  for (int i = 0; i < 2; i++)
    lanes[i] = (struct lane){clCreateCommandQueue(context, device, 0, NULL), built(),
                             clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, zeros, NULL), i};
  for (size_t habit = 0; habit < sizeof HABITS / sizeof *HABITS; habit++)
    for (int frame = 0; !strcmp(words[1], HABITS[habit].name) && frame < atoi(words[2]); frame++) HABITS[habit].run(frame);
  CHECK(clFinish(one->queue));
  printf("%u %u\n", lanes[0].sum, lanes[1].sum);
}
