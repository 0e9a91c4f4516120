/* One call of each shape, with arguments that the test knows. */
#include "common.h"

static const char *SOURCES[] = {
    "typedef struct { int n[50]; } big; /* é */ IGNORED",
    "kernel void every(global int *out, local int *room, float x, int4 v, big b, sampler_t s, global int *none) {} "
    "kernel void other(global int *svm) {}",
};
#define SIZES(...) ((size_t[3]){__VA_ARGS__})
#define NO_EVENTS 0, NULL, NULL

static _Alignas(4096) char host[8192];

static void kernels(cl_mem buffer, char *svm) {
  size_t lengths[] = {strlen(SOURCES[0]) - strlen("IGNORED"), 0};
  cl_program part = clCreateProgramWithSource(context, 2, SOURCES, lengths, NULL);
  CHECK(clCompileProgram(part, 0, NULL, "-DN=4", 0, NULL, NULL, NULL, NULL));
  cl_program program = clLinkProgram(context, 0, NULL, NULL, 1, &part, NULL, NULL, NULL);
  cl_kernel both[2], all = clCreateKernel(program, "every", NULL), other = clCreateKernel(program, "other", NULL);
  CHECK(clCreateKernelsInProgram(program, 2, both, NULL));
  clCloneKernel(other, NULL);
  expect(!clCreateKernel(program, "absent", NULL));

  cl_sampler sampler = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, NULL);
  set_memory(all, 0, buffer);
  CHECK(clSetKernelArg(all, 1, 256, NULL));
  CHECK(clSetKernelArg(all, 2, 4, &(float){1.5}));
  CHECK(clSetKernelArg(all, 3, 16, (int[]){1, 2, 3, 4}));
  CHECK(clSetKernelArg(all, 4, 200, (int[50]){5, [49] = 6}));
  CHECK(clSetKernelArg(all, 5, sizeof sampler, &sampler));
  set_memory(all, 6, NULL);
  CHECK(clSetKernelArgSVMPointer(other, 0, svm + 128));
  /* The tracer must not trust these numbers before the driver has. */
  expect(clSetKernelArg(all, 2, 1 << 30, host) != CL_SUCCESS);
  expect(clEnqueueNDRangeKernel(queue, all, 1 << 30, NULL, SIZES(1), NULL, NO_EVENTS) != CL_SUCCESS);

  cl_event first, gate = clCreateUserEvent(context, NULL);
  CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &first));
  CHECK(clEnqueueNDRangeKernel(queue, all, 2, SIZES(1, 2), SIZES(8, 6), SIZES(4, 2), 2, (cl_event[]){first, gate},
                               NULL));
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void command_buffer(cl_mem buffer) {
  cl_platform_id platform;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
#define EXTENSION(name) ((__typeof__(name) *)clGetExtensionFunctionAddressForPlatform(platform, #name))
  expect(!EXTENSION(clImportMemoryARM));
  cl_command_buffer_khr commands = EXTENSION(clCreateCommandBufferKHR)(1, &queue, NULL, NULL);
  CHECK(EXTENSION(clCommandFillBufferKHR)(commands, NULL, buffer, "x", 1, 0, 64, 0, NULL, NULL, NULL));
  CHECK(EXTENSION(clFinalizeCommandBufferKHR)(commands));
  CHECK(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, commands, NO_EVENTS));
}

int main(void) {
  open_device(0);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4096, host + 32, NULL), large = new_buffer(0, 1 << 20);
  cl_mem part = clCreateSubBuffer(large, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){4096, 512}, NULL);
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 16, .image_height = 8};
  cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
  char *svm = clSVMAlloc(context, CL_MEM_READ_WRITE, 2048, 0);

  CHECK(clEnqueueFillBuffer(queue, large, "\x01\xfe", 2, 0, 1 << 20, NO_EVENTS));
  CHECK(clEnqueueWriteBuffer(queue, large, CL_TRUE, 64, 100, host + 5000, NO_EVENTS));
  CHECK(clEnqueueCopyBuffer(queue, part, buffer, 8, 16, 24, NO_EVENTS));
  CHECK(clEnqueueReadBufferRect(queue, large, CL_FALSE, SIZES(1, 2), SIZES(0), SIZES(4, 3, 2), 0, 0, 0, 0, host + 6000,
                                NO_EVENTS));
  CHECK(clEnqueueCopyImageToBuffer(queue, image, large, SIZES(2, 1), SIZES(4, 2, 1), 32, NO_EVENTS));
  void *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 128, 256, NO_EVENTS, NULL);
  CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, svm + 16, host + 7000, 48, NO_EVENTS));
  kernels(buffer, svm);
  command_buffer(large);
  CHECK(clFinish(queue));

  clSVMFree(context, svm);
  CHECK(clRetainMemObject(image));
  CHECK(clReleaseMemObject(image));
  CHECK(clReleaseMemObject(image));
  printf("%zu %zu\n", (size_t)host, (size_t)mapped);
}
