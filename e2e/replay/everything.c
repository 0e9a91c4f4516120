/* A loop that uses every corner of OpenCL that can be captured, and prints a hash of what each part got in each frame.
   Usage: everything FRAMES [PART...]. With no part it uses all that the first device has. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 32, N = SIDE * SIDE, BYTES = N * 4, ROW = SIDE * 4, PADDED = ROW + 64 };

static const char *SOURCE =
    "typedef struct { uint terms[40]; } Terms;\n"
    "kernel void mix_in(global uint *data, uint salt) { data[get_global_id(0)] = data[get_global_id(0)] * 3 + salt; }\n"
    "kernel void add_terms(global uint *data, Terms given, local uint *shared) {\n"
    "  size_t i = get_global_id(0), own = get_local_id(0);\n"
    "  shared[own] = data[i] + given.terms[i % 40];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  data[i] = shared[get_local_size(0) - 1 - own];\n"
    "}\n"
    "kernel void shift(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  write_imageui(out, at, read_imageui(in, sampler, at + (int2)(3, 1)));\n"
    "}\n";
static const char *HEADER = "uint twist(uint x);\n#define STEP 11\n";
static const char *LIBRARY = "uint twist(uint x) { return x ^ x >> 3; }\n";
static const char *CALLER = "#include \"twist.h\"\n"
                            "kernel void twisted(global uint *data, uint salt) {\n"
                            "  data[get_global_id(0)] = twist(data[get_global_id(0)]) + STEP + salt;\n"
                            "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue, second;
static cl_program program;
static cl_kernel mix_in;
static cl_uint frame, input[N], output[N];
static cl_int error;
static const size_t ORIGIN[3], WHOLE[3] = {SIDE, SIDE, 1}, GLOBAL = N, LOCAL = 16;

#define CHECK(call) check(call, __LINE__)
#define MADE(call) ({ __auto_type made = call; CHECK(error); made; })

static void check(cl_int status, int line) {
  if (status) fprintf(stderr, "Error %d at line %d\n", status, line), exit(1);
}

static cl_uint hash(const void *data, size_t bytes) {
  cl_uint sum = 0;
  for (size_t i = 0; i < bytes; i++) sum = sum * 31 + ((const unsigned char *)data)[i];
  return sum;
}

static cl_mem buffer(cl_mem_flags flags) {
  return MADE(clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, input, &error));
}

static void launch(cl_command_queue on, cl_kernel kernel, cl_mem data, size_t size, cl_event *after, cl_event *event) {
  CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
  CHECK(clSetKernelArg(kernel, 1, sizeof frame, &frame));
  CHECK(clEnqueueNDRangeKernel(on, kernel, 1, NULL, &size, &LOCAL, after != NULL, after, event));
}

static cl_uint fetch(cl_mem data) {
  CHECK(clEnqueueReadBuffer(queue, data, CL_TRUE, 0, BYTES, output, 0, NULL, NULL));
  return hash(output, BYTES);
}

/* The second write takes what the read before it has yet to bring. */
static cl_uint buffers(void) {
  static cl_mem state, next;
  static cl_uint passed[N];
  if (!state) state = buffer(0), next = buffer(0);
  CHECK(clEnqueueWriteBuffer(queue, state, CL_FALSE, 64, 256, input, 0, NULL, NULL));
  launch(queue, mix_in, state, N, NULL, NULL);
  CHECK(clEnqueueReadBuffer(queue, state, CL_FALSE, 0, BYTES, passed, 0, NULL, NULL));
  CHECK(clEnqueueWriteBuffer(queue, next, CL_FALSE, 0, BYTES, passed, 0, NULL, NULL));
  CHECK(clEnqueueFillBuffer(queue, next, &frame, sizeof frame, 128, 64, 0, NULL, NULL));
  cl_mem fresh = buffer(0);
  launch(queue, mix_in, fresh, N, NULL, NULL);
  CHECK(clEnqueueCopyBuffer(queue, fresh, next, 0, 512, 256, 0, NULL, NULL));
  CHECK(clReleaseMemObject(fresh));
  return fetch(next);
}

static cl_uint hidden(void) {
  static cl_mem secret, half, shown;
  if (!secret) {
    secret = buffer(CL_MEM_HOST_NO_ACCESS), shown = buffer(0);
    cl_buffer_region region = {BYTES / 2, BYTES / 2};
    half = MADE(clCreateSubBuffer(secret, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error));
  }
  launch(queue, mix_in, half, N / 2, NULL, NULL);
  CHECK(clFinish(queue));
  CHECK(clEnqueueCopyBuffer(queue, secret, shown, 0, 0, BYTES, 0, NULL, NULL));
  return fetch(shown);
}

static cl_uint rectangles(void) {
  static cl_mem first, other;
  if (!first) first = buffer(0), other = buffer(0);
  size_t at[3] = {8, 2, 0}, host_at[3] = {4, 1, 0}, region[3] = {40, 6, 2};
  CHECK(clEnqueueWriteBufferRect(queue, first, CL_TRUE, at, host_at, region, ROW, 8 * ROW, 64, 640, input, 0, NULL, NULL));
  CHECK(clEnqueueCopyBufferRect(queue, first, other, at, host_at, region, ROW, 8 * ROW, 96, 960, 0, NULL, NULL));
  launch(queue, mix_in, other, N, NULL, NULL);
  memset(output, 0, BYTES);
  CHECK(clEnqueueReadBufferRect(queue, other, CL_TRUE, host_at, at, region, 96, 960, 80, 0, output, 0, NULL, NULL));
  return hash(output, BYTES);
}

static cl_uint images(void) {
  static cl_mem in, out, flat;
  static cl_kernel shift;
  static char padded[SIDE * PADDED];
  if (!in) {
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = SIDE, .image_height = SIDE};
    in = MADE(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, input, &error));
    out = MADE(clCreateImage(context, 0, &format, &shape, NULL, &error));
    flat = buffer(0);
    cl_sampler sampler = MADE(clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &error));
    shift = MADE(clCreateKernel(program, "shift", &error));
    CHECK(clSetKernelArg(shift, 0, sizeof in, &in) || clSetKernelArg(shift, 1, sizeof sampler, &sampler));
    CHECK(clSetKernelArg(shift, 2, sizeof out, &out));
  }
  size_t at[3] = {2, 3, 0}, part[3] = {10, 5, 1}, pitch;
  CHECK(clEnqueueWriteImage(queue, in, CL_FALSE, at, part, 56, 0, input, 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, shift, 2, NULL, WHOLE, (size_t[]){4, 4}, 0, NULL, NULL));
  CHECK(clEnqueueFillImage(queue, out, (cl_uint[]){frame, 1, 2, 3}, (size_t[]){20, 20, 0}, part, 0, NULL, NULL));
  CHECK(clEnqueueCopyImage(queue, out, in, at, (size_t[]){16, 8, 0}, part, 0, NULL, NULL));
  CHECK(clEnqueueCopyImageToBuffer(queue, out, flat, at, part, 64, 0, NULL, NULL));
  CHECK(clEnqueueCopyBufferToImage(queue, flat, out, 0, ORIGIN, part, 0, NULL, NULL));
  char *mapped = MADE(clEnqueueMapImage(queue, out, CL_TRUE, CL_MAP_WRITE, at, part, &pitch, NULL, 0, NULL, NULL, &error));
  mapped[2 * pitch + 5] += frame;
  CHECK(clEnqueueUnmapMemObject(queue, out, mapped, 0, NULL, NULL));
  CHECK(clEnqueueReadImage(queue, out, CL_TRUE, ORIGIN, WHOLE, PADDED, 0, padded, 0, NULL, NULL));
  return hash(padded, sizeof padded);
}

/* The memory stays mapped from one frame to the next. */
static cl_uint maps(void) {
  static cl_mem shared;
  static cl_uint *mapped;
  static _Alignas(4096) cl_uint own[N];
  if (!shared) shared = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, own, &error));
  if (mapped) {
    mapped[frame % N] = input[3];
    CHECK(clEnqueueUnmapMemObject(queue, shared, mapped, 0, NULL, NULL));
  }
  launch(queue, mix_in, shared, N, NULL, NULL);
  mapped = MADE(clEnqueueMapBuffer(queue, shared, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, &error));
  CHECK(clFinish(queue));
  return hash(mapped, BYTES);
}

static cl_uint svm(void) {
  static cl_uint *memory;
  cl_device_svm_capabilities has = 0;
  if (clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof has, &has, NULL) || !has) return 0;
  if (!memory) {
    memory = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * BYTES, 0);
    CHECK(clEnqueueSVMMemFill(queue, memory, &frame, sizeof frame, 2 * BYTES, 0, NULL, NULL));
  }
  CHECK(clEnqueueSVMMemcpy(queue, CL_FALSE, memory + N, input, 256, 0, NULL, NULL));
  CHECK(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, memory + N + 128, 64, 0, NULL, NULL));
  memory[N + 130] = frame;
  CHECK(clEnqueueSVMUnmap(queue, memory + N + 128, 0, NULL, NULL));
  CHECK(clSetKernelArgSVMPointer(mix_in, 0, memory + N) || clSetKernelArg(mix_in, 1, sizeof frame, &frame));
  CHECK(clEnqueueNDRangeKernel(queue, mix_in, 1, NULL, &GLOBAL, &LOCAL, 0, NULL, NULL));
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, output, memory + N, BYTES, 0, NULL, NULL));
  return hash(output, BYTES);
}

static cl_uint arguments(void) {
  static cl_mem data;
  static cl_kernel add_terms;
  if (!data) data = buffer(0), add_terms = MADE(clCreateKernel(program, "add_terms", &error));
  CHECK(clSetKernelArg(add_terms, 0, sizeof data, &data) || clSetKernelArg(add_terms, 1, 40 * 4, input));
  CHECK(clSetKernelArg(add_terms, 2, LOCAL * 4, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, add_terms, 1, NULL, &GLOBAL, &LOCAL, 0, NULL, NULL));
  return fetch(data);
}

static cl_program from_source(const char *source) {
  return MADE(clCreateProgramWithSource(context, 1, &source, NULL, &error));
}

static cl_uint linked(void) {
  static cl_mem data;
  static cl_kernel twisted;
  if (!data) {
    cl_program header = from_source(HEADER), inputs[] = {from_source(CALLER), from_source(LIBRARY)};
    CHECK(clCompileProgram(inputs[0], 1, &device, "", 1, &header, (const char *[]){"twist.h"}, NULL, NULL));
    CHECK(clCompileProgram(inputs[1], 1, &device, "", 0, NULL, NULL, NULL, NULL));
    cl_program whole = MADE(clLinkProgram(context, 1, &device, "", 2, inputs, NULL, NULL, &error));
    data = buffer(0), twisted = MADE(clCreateKernel(whole, "twisted", &error));
  }
  launch(queue, twisted, data, N, NULL, NULL);
  return fetch(data);
}

static cl_uint binary(void) {
  static cl_mem data;
  static cl_kernel loaded;
  if (!data) {
    size_t bytes;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL));
    const unsigned char *code = malloc(bytes);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof code, &code, NULL));
    cl_program copy = MADE(clCreateProgramWithBinary(context, 1, &device, &bytes, &code, NULL, &error));
    CHECK(clBuildProgram(copy, 1, &device, "", NULL, NULL));
    data = buffer(0), loaded = MADE(clCreateKernel(copy, "mix_in", &error));
  }
  launch(queue, loaded, data, N, NULL, NULL);
  return fetch(data);
}

/* The write waits for a user event, and its source is filled only after it has been enqueued. */
static cl_uint events(void) {
  static cl_mem data;
  static cl_uint late[N];
  if (!data) data = buffer(0);
  cl_event gate = MADE(clCreateUserEvent(context, &error)), written, ran, read;
  CHECK(clEnqueueWriteBuffer(second, data, CL_FALSE, 0, BYTES / 2, late, 1, &gate, &written));
  CHECK(clFlush(second));
  launch(queue, mix_in, data, N, &written, &ran);
  CHECK(clFlush(queue));
  CHECK(clEnqueueReadBuffer(second, data, CL_FALSE, 0, BYTES, output, 1, &ran, &read));
  memcpy(late, input, BYTES);
  CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
  CHECK(clWaitForEvents(1, &read));
  CHECK(clReleaseEvent(gate) || clReleaseEvent(written) || clReleaseEvent(ran) || clReleaseEvent(read));
  return hash(output, BYTES);
}

static void *help(void *data) {
  launch(second, mix_in, data, N, NULL, NULL);
  check(clFinish(second), __LINE__);
  return NULL;
}

static cl_uint threads(void) {
  static cl_mem data;
  if (!data) data = buffer(0);
  pthread_t helper;
  CHECK(pthread_create(&helper, NULL, help, data) || pthread_join(helper, NULL));
  return fetch(data);
}

/* Its result stays on the device. */
static cl_uint unread(void) {
  static cl_mem data;
  if (!data) data = buffer(0);
  launch(queue, mix_in, data, N, NULL, NULL);
  CHECK(clFinish(queue));
  return 0;
}

#define PART(name) {#name, name}
static const struct {
  const char *name;
  cl_uint (*run)(void);
} PARTS[] = {PART(maps),   PART(buffers), PART(hidden), PART(rectangles), PART(images),  PART(svm),
             PART(arguments), PART(linked), PART(binary), PART(events),   PART(threads), PART(unread)};

int main(int count, char **words) {
  cl_platform_id platform;
  CHECK(clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &error));
  queue = MADE(clCreateCommandQueue(context, device, 0, &error));
  second = MADE(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &error));
  program = from_source(SOURCE);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
  mix_in = MADE(clCreateKernel(program, "mix_in", &error));
  for (frame = 0; frame < (count > 1 ? strtoul(words[1], NULL, 10) : 20); frame++) {
    for (cl_uint i = 0; i < N; i++) input[i] = (i + 1) * 2654435761u + frame * 40503;
    for (size_t part = 0; part < sizeof PARTS / sizeof *PARTS; part++) {
      int is_wanted = count <= 2;
      for (int word = 2; word < count; word++) is_wanted |= !strcmp(words[word], PARTS[part].name);
      if (is_wanted) printf("%u %s %08x\n", frame, PARTS[part].name, PARTS[part].run());
    }
    fflush(stdout);
    usleep(200);
  }
  CHECK(clFinish(queue) || clFinish(second));
  return 0;
}
