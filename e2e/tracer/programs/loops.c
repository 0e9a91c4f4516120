/* Loops of several shapes, for the tracer to choose its stretch in. Usage: loops SHAPE FRAMES [KIB].
   Each frame writes its number, from 1, into the first word of its upload. With 0 frames it runs until stdin ends. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem memory;
static cl_uint *data;
static size_t bytes;
static const char *shape;

/* A line of its own keeps each call's stack apart. */
#define CHECK(call) ((call) ? (fprintf(stderr, "Line %d failed.\n", __LINE__), exit(1)) : (void)0)
#define LAUNCH() CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){64}, &(size_t){16}, 0, NULL, NULL))
#define IS(name) !strcmp(shape, name)

static void CL_CALLBACK read_result(cl_event event, cl_int status, void *done) {
  CHECK(status || clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, 256, data + 64, 0, NULL, NULL));
  CHECK(clReleaseEvent(event));
  __atomic_store_n((int *)done, 1, __ATOMIC_RELEASE);
}

static void play(cl_uint frame) {
  if (IS("no-waits")) data = calloc(bytes, 1);
  data[0] = frame;
  CHECK(clEnqueueWriteBuffer(queue, memory, !IS("no-waits"), 0, bytes, data, 0, NULL, NULL));
  for (int turn = 0; IS("nested") && turn < 6; turn++) {
    LAUNCH();
    CHECK(clFinish(queue));
  }
  LAUNCH();
  if (IS("refused")) {
    cl_int status = clEnqueueReadBuffer(queue, memory, CL_TRUE, 8, bytes, data, 0, NULL, NULL);
    printf("%d %d\n", status, clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, SIZE_MAX / 2, data, 0, NULL, NULL));
  }
  if (IS("callback")) {
    int done = 0;
    cl_event marker;
    CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker) || clSetEventCallback(marker, CL_COMPLETE, read_result, &done));
    CHECK(clFlush(queue));
    while (!__atomic_load_n(&done, __ATOMIC_ACQUIRE)) usleep(100);
  }
  if (!IS("no-waits")) CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, 256, data + 128, 0, NULL, NULL));
  if (!IS("no-waits")) printf("%u\n", data[128]);
}

int main(int count, char **words) {
  const char *source = "kernel void add(global uint *data) { data[get_global_id(0)] += 1000; }";
  cl_platform_id platform;
  cl_device_id device;
  shape = words[1];
  bytes = (count > 3 ? atoi(words[3]) : 4) * 1024;
  data = calloc(bytes, 1);
  CHECK(clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  kernel = clCreateKernel(program, "add", NULL);
  memory = clCreateBuffer(context, 0, bytes, NULL, NULL);
  CHECK(clSetKernelArg(kernel, 0, sizeof memory, &memory));
  for (int turn = 0; IS("warm-up") && turn < 10; turn++) {
    LAUNCH();
    CHECK(clFinish(queue));
  }
  cl_uint frames = atoi(words[2]);
  for (cl_uint frame = 1; frames ? frame <= frames : !fflush(stdout) && getchar() != EOF; frame++) play(frame);
  CHECK(clFinish(queue));
  return 0;
}
