/* Usage: styles STYLE FRAMES. A loop that hands frames to the device in one of the ways that reach across frames or threads. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 4096, BYTES = N * 4 };

#define CHECK(call) ((call) ? (fprintf(stderr, "line %d failed\n", __LINE__), exit(1)) : (void)0)

static const char *SOURCE = "kernel void mix_in(global const uint *in, global uint *sums, global uint *none) {\n"
                            "  uint i = get_global_id(0), x = in[i];\n"
                            "  for (int k = 0; k < 2000; k++) x = x * x + k;\n"
                            "  sums[i] = sums[i] * 3 + in[i] + x + (none != 0);\n"
                            "}\n";

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem input, shared, sums;
static cl_uint given[2][N], got[2][N];
static _Alignas(4096) cl_uint own[N];

static cl_uint *draw(cl_uint *pixels, int frame) {
  for (int i = 0; i < N; i++) pixels[i] = i * 31 + frame;
  return pixels;
}

static void launch(cl_mem from) {
  CHECK(clSetKernelArg(kernel, 0, sizeof from, &from));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){N}, &(size_t){16}, 0, NULL, NULL));
}

static cl_event enqueue(int frame) {
  cl_event done;
  CHECK(clEnqueueWriteBuffer(queue, input, CL_FALSE, 0, BYTES, draw(given[frame % 2], frame), 0, NULL, NULL));
  launch(input);
  CHECK(clEnqueueReadBuffer(queue, sums, CL_FALSE, 0, BYTES, got[frame % 2], 0, NULL, &done) || clFlush(queue));
  return done;
}

/* It waits for the frame before. */
static void pipeline(int frame) {
  static cl_event before;
  cl_event done = enqueue(frame);
  if (before) CHECK(clWaitForEvents(1, &before) || clReleaseEvent(before));
  before = done;
}

static void polls(int frame) {
  cl_event done = enqueue(frame);
  for (cl_int state = CL_QUEUED; state > CL_COMPLETE;)
    CHECK(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
  CHECK(clReleaseEvent(done));
}

static void CL_CALLBACK post(cl_event event, cl_int state, void *semaphore) { sem_post(semaphore); }

static void callback(int frame) {
  static sem_t semaphore;
  cl_event done = enqueue(frame);
  CHECK((frame == 0 && sem_init(&semaphore, 0, 0)) || clSetEventCallback(done, CL_COMPLETE, post, &semaphore));
  CHECK(sem_wait(&semaphore) || clReleaseEvent(done));
}

/* Its input is mapped from one frame to the next. */
static void open_map(int frame) {
  static cl_uint *pixels;
  if (pixels) CHECK(clEnqueueUnmapMemObject(queue, input, draw(pixels, frame), 0, NULL, NULL));
  launch(input);
  pixels = clEnqueueMapBuffer(queue, input, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 0, BYTES, 0, NULL, NULL, NULL);
  CHECK(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, BYTES, got[0], 0, NULL, NULL));
}

/* It writes the host's memory behind a buffer with no map, which drivers that share memory let it do. */
static void no_map(int frame) {
  draw(own, frame);
  launch(shared);
  CHECK(clEnqueueReadBuffer(queue, sums, CL_TRUE, 0, BYTES, got[0], 0, NULL, NULL));
}

int main(int count, char **words) {
  static const struct {
    const char *name;
    void (*run)(int frame);
  } STYLES[] = {{"pipeline", pipeline}, {"polls", polls}, {"callback", callback}, {"open_map", open_map}, {"no_map", no_map}};
  cl_platform_id platform;
  cl_device_id device;
  CHECK(count != 3 || clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &SOURCE, NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  kernel = clCreateKernel(program, "mix_in", NULL);
  input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, own, NULL);
  sums = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, own, NULL);
  shared = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, own, NULL);
  CHECK(clSetKernelArg(kernel, 1, sizeof sums, &sums) || clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
  for (size_t style = 0; style < sizeof STYLES / sizeof *STYLES; style++)
    for (int frame = 0; !strcmp(words[1], STYLES[style].name) && frame < atoi(words[2]); frame++) STYLES[style].run(frame);
  CHECK(clFinish(queue));
  printf("%u\n", got[0][N - 1]);
}
