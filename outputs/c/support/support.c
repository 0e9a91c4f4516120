/* Chooses the device, loads the files, runs the frame, times it and checks its output. */
#define _XOPEN_SOURCE 700
#define _FILE_OFFSET_BITS 64
#include "support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_DEVICES = 64, PAGE_BYTES = 4096, NAME_BYTES = 1024 };

cl_context context;
cl_device_id device;
cl_command_queue support_queue;
const unsigned char *filler;

static struct host *all_outputs;
static size_t output_count;
static const unsigned char USUAL_FILLER = 0x00, OTHER_FILLER = 0xa5;

__attribute__((noreturn, format(printf, 1, 2))) static void fail(const char *format, ...) {
  va_list values;
  va_start(values, format);
  fflush(stdout);
  vfprintf(stderr, format, values);
  va_end(values);
  fputc('\n', stderr);
  /* A driver's handlers may wait for ever for commands that are still queued. */
  _exit(2);
}

static void *zeros(size_t bytes) {
  void *memory = calloc(bytes + 1, 1);
  if (!memory) fail("Cannot allocate %zu bytes.", bytes);
  return memory;
}

static const char *error_name(cl_int status) {
#define NAME(error) \
  case error:       \
    return #error
  switch (status) {
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_COMPILE_PROGRAM_FAILURE);
    NAME(CL_LINK_PROGRAM_FAILURE);
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_QUEUE_PROPERTIES);
    NAME(CL_INVALID_MEM_OBJECT);
    NAME(CL_INVALID_BINARY);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_KERNEL_NAME);
    NAME(CL_INVALID_ARG_SIZE);
    NAME(CL_INVALID_KERNEL_ARGS);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_WORK_ITEM_SIZE);
    NAME(CL_INVALID_OPERATION);
    NAME(CL_INVALID_BUFFER_SIZE);
  }
  return "see CL/cl.h";
}

void check_status(cl_int status, const char *call, const char *file, int line) {
  if (status == CL_SUCCESS) return;
  int name_length = (int)strcspn(call, "(");
  if (!call[name_length]) name_length = (int)strlen(call = "OpenCL");
  fail("%s:%d: %.*s failed with error %d (%s).", file, line, name_length, call, (int)status, error_name(status));
}

/* Files */

static int enter_folder_of(const char *file) {
  char *path = realpath(file, NULL);
  if (!path) return 0;
  char *mark = zeros(strlen(path) + sizeof "support.h");
  strrchr(path, '/')[1] = '\0';
  int is_there = access(strcat(strcpy(mark, path), "support.h"), F_OK) == 0 && chdir(path) == 0;
  free(mark);
  free(path);
  return is_there;
}

/* The files lie beside the program or its source, or else in the working folder. */
static void enter_folder(const char *given) {
  if (given && chdir(given) != 0) fail("Cannot enter %s: %s.", given, strerror(errno));
  if (!given && !enter_folder_of("/proc/self/exe")) enter_folder_of(__FILE__);
}

static unsigned char *read_file(const char *name, size_t *bytes) {
  FILE *file = fopen(name, "rb");
  if (!file || fseeko(file, 0, SEEK_END) != 0)
    fail("Cannot read %s: %s. Name the folder of frame.c with --folder.", name, strerror(errno));
  *bytes = (size_t)ftello(file);
  unsigned char *contents = zeros(*bytes);
  rewind(file);
  if (fread(contents, 1, *bytes, file) != *bytes) fail("Cannot read %s.", name);
  fclose(file);
  return contents;
}

/* Devices */

static const char *device_text(cl_device_id of, cl_device_info what) {
  static char text[NAME_BYTES];
  CHECK(clGetDeviceInfo(of, what, sizeof text, text, NULL));
  return text;
}

static void print_device(cl_device_id which) {
  printf("%s", device_text(which, CL_DEVICE_NAME));
  printf(", driver %s\n", device_text(which, CL_DRIVER_VERSION));
}

static cl_uint find_devices(cl_device_id *devices) {
  cl_platform_id platforms[MOST_DEVICES];
  cl_uint platform_count = 0, count = 0, more;
  clGetPlatformIDs(MOST_DEVICES, platforms, &platform_count);
  for (cl_uint i = 0; i < platform_count && i < MOST_DEVICES && count < MOST_DEVICES; i++)
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST_DEVICES - count, devices + count, &more) == CL_SUCCESS)
      count += more;
  if (count == 0) fail("There is no OpenCL device.");
  return count < MOST_DEVICES ? count : MOST_DEVICES;
}

static int is_captured_device(cl_device_id which) {
  const char *name = device_text(which, CL_DEVICE_NAME);
  size_t length = strlen(captured_device);
  name += strspn(name, " ");
  return strncmp(name, captured_device, length) == 0 && !name[length + strspn(name + length, " ")];
}

static cl_device_id choose_device(const char *wanted) {
  cl_device_id devices[MOST_DEVICES];
  cl_uint count = find_devices(devices);
  if (wanted) {
    int is_number = *wanted && !wanted[strspn(wanted, "0123456789")];
    if (is_number && strtoul(wanted, NULL, 10) < count) return devices[strtoul(wanted, NULL, 10)];
    /* A small number is a place in the list, though many names have that digit. */
    for (cl_uint i = 0; i < count && !(is_number && strlen(wanted) < 3); i++)
      if (strstr(device_text(devices[i], CL_DEVICE_NAME), wanted)) return devices[i];
    fail("There is no device \"%s\". --list shows them.", wanted);
  }
  for (cl_uint i = 0; i < count; i++)
    if (is_captured_device(devices[i])) return devices[i];
  for (cl_uint i = 0; i < count; i++) {
    cl_device_type type;
    CHECK(clGetDeviceInfo(devices[i], CL_DEVICE_TYPE, sizeof type, &type, NULL));
    if (type & CL_DEVICE_TYPE_GPU) return devices[i];
  }
  return devices[0];
}

static int list_devices(void) {
  cl_device_id devices[MOST_DEVICES];
  for (cl_uint i = 0, count = find_devices(devices); i < count; i++) {
    printf("%u: ", (unsigned)i);
    print_device(devices[i]);
  }
  return 0;
}

static cl_platform_id platform(void) {
  cl_platform_id id;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof id, &id, NULL));
  return id;
}

/* Programs */

cl_program from_source(const char *file) {
  size_t bytes;
  cl_int error;
  char *source = (char *)read_file(file, &bytes);
  cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){source}, &bytes, &error);
  CHECK(error);
  free(source);
  return program;
}

cl_program from_binary(const char *file, const char *source) {
  if (source && !is_captured_device(device)) return from_source(source);
  size_t bytes;
  cl_int error;
  unsigned char *binary = read_file(file, &bytes);
  cl_program program =
      clCreateProgramWithBinary(context, 1, &device, &bytes, (const unsigned char *[]){binary}, NULL, &error);
  free(binary);
  if (error == CL_SUCCESS) return program;
  if (!source) fail("This driver refuses %s, a binary for %s, with error %d.", file, captured_device, (int)error);
  return from_source(source);
}

/* OpenCL 2.1 brought this function, so older headers and libraries lack it. */
typedef cl_program CL_API_CALL create_with_il(cl_context, const void *, size_t, cl_int *);
extern create_with_il clCreateProgramWithIL __attribute__((weak));

cl_program from_il(const char *file) {
  void *extension = clGetExtensionFunctionAddressForPlatform(platform(), "clCreateProgramWithILKHR");
  create_with_il *create = NULL;
  if (extension) memcpy(&create, &extension, sizeof create);
  else if (strcmp(device_text(device, CL_DEVICE_VERSION), "OpenCL 2.1") >= 0) create = clCreateProgramWithIL;
  if (!create) fail("This driver takes no SPIR-V, which %s is.", file);
  size_t bytes;
  cl_int error;
  unsigned char *code = read_file(file, &bytes);
  cl_program program = create(context, code, bytes, &error);
  CHECK(error);
  free(code);
  return program;
}

static void check_built(cl_program program, cl_int status, const char *call) {
  size_t bytes = 0;
  if (status == CL_SUCCESS) return;
  if (program) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char *log = zeros(bytes);
  if (bytes) clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  fail("%s failed with error %d (%s). Its log:\n%s", call, (int)status, error_name(status), log);
}

void build(cl_program program, const char *options) {
  check_built(program, clBuildProgram(program, 1, &device, options, NULL, NULL), "clBuildProgram");
}

void compile(cl_program program, const char *options, cl_uint count, const char **files, const char **names) {
  cl_program *headers = zeros(count * sizeof *headers);
  for (cl_uint i = 0; i < count; i++) headers[i] = from_source(files[i]);
  cl_int status = clCompileProgram(program, 1, &device, options, count, count ? headers : NULL, names, NULL, NULL);
  check_built(program, status, "clCompileProgram");
  for (cl_uint i = 0; i < count; i++) CHECK(clReleaseProgram(headers[i]));
  free(headers);
}

cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs) {
  cl_int error;
  cl_program program = clLinkProgram(context, 1, &device, options, count, inputs, NULL, NULL, &error);
  check_built(program, error, "clLinkProgram");
  return program;
}

cl_int set_arg_or_null(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  if (clSetKernelArg(kernel, index, size, value) == CL_SUCCESS) return CL_SUCCESS;
  return clSetKernelArg(kernel, index, sizeof(cl_mem), NULL);
}

/* The host's memory */

static size_t packed_bytes(const struct host *host) { return host->size[0] * host->size[1] * host->size[2]; }
static size_t row_pitch(const struct host *host) { return host->row_pitch ? host->row_pitch : host->size[0]; }
static size_t slice_pitch(const struct host *host) {
  return host->slice_pitch ? host->slice_pitch : row_pitch(host) * host->size[1];
}

static unsigned char *row_of(const struct host *host, size_t row) {
  return (unsigned char *)host->at + row / host->size[1] * slice_pitch(host) + row % host->size[1] * row_pitch(host);
}

static void unpack(struct host *host, const unsigned char *packed) {
  for (size_t row = 0; row < host->size[1] * host->size[2]; row++)
    memcpy(row_of(host, row), packed + row * host->size[0], host->size[0]);
}

static unsigned char *pack(const struct host *host) {
  unsigned char *packed = zeros(packed_bytes(host));
  for (size_t row = 0; row < host->size[1] * host->size[2]; row++)
    memcpy(packed + row * host->size[0], row_of(host, row), host->size[0]);
  return packed;
}

static unsigned char *read_data(const struct host *host) {
  size_t bytes;
  unsigned char *data = read_file(host->file, &bytes);
  if (bytes != packed_bytes(host)) fail("%s has %zu bytes, and should have %zu.", host->file, bytes, packed_bytes(host));
  return data;
}

static void allocate(struct host *host) {
  size_t lead = host->alignment % PAGE_BYTES, bytes = slice_pitch(host) * host->size[2];
  void *pages;
  if (posix_memalign(&pages, PAGE_BYTES, lead + bytes + 1) != 0) fail("Cannot allocate %zu bytes.", bytes);
  host->at = memset((char *)pages + lead, 0, bytes);
}

void reload(struct host *input) {
  if (!input->file) return;
  unsigned char *data = read_data(input);
  unpack(input, data);
  free(data);
}

void allocate_inputs(struct host *inputs, size_t count) {
  for (size_t i = 0; i < count; i++) {
    allocate(&inputs[i]);
    reload(&inputs[i]);
  }
}

void allocate_outputs(struct host *outputs, size_t count) {
  all_outputs = outputs;
  output_count = count;
  for (size_t i = 0; i < count; i++)
    if (!outputs[i].is_mapped) allocate(&outputs[i]);
}

void free_hosts(struct host *hosts, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (!hosts[i].is_mapped) free((char *)hosts[i].at - hosts[i].alignment % PAGE_BYTES);
    free(hosts[i].got);
    free(hosts[i].is_undefined);
  }
}

void write_mapped(struct host *mapping, const struct host *input) { unpack(mapping, input->at); }

static const size_t origin[3] = {0, 0, 0};

void put(cl_mem memory, const size_t *region, const struct host *input) {
  cl_int error;
  size_t bytes = packed_bytes(input);
  cl_mem staging = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, input->at, &error);
  CHECK(error);
  if (region) CHECK(clEnqueueCopyBufferToImage(support_queue, staging, memory, 0, origin, region, 0, NULL, NULL));
  else CHECK(clEnqueueCopyBuffer(support_queue, staging, memory, 0, 0, bytes, 0, NULL, NULL));
  CHECK(clFinish(support_queue));
  CHECK(clReleaseMemObject(staging));
}

void get(cl_mem memory, const size_t *region, struct host *output) {
  if (!filler) return;
  cl_int error;
  size_t bytes = packed_bytes(output);
  cl_mem staging = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &error);
  CHECK(error);
  if (region) CHECK(clEnqueueCopyImageToBuffer(support_queue, memory, staging, origin, region, 0, 0, NULL, NULL));
  else CHECK(clEnqueueCopyBuffer(support_queue, memory, staging, 0, 0, bytes, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(support_queue, staging, CL_TRUE, 0, bytes, output->at, 0, NULL, NULL));
  CHECK(clReleaseMemObject(staging));
}

/* Checks */

static uint32_t rotated(uint32_t word, int bits) { return word >> bits | word << (32 - bits); }

/* SHA-256 takes its constants from the first 32 bits of the fractions of the square and cube roots of primes. */
static uint32_t root_fraction(int prime, int degree) {
  double root = 2;
  for (int i = 0; i < 64; i++) root = ((degree - 1) * root + prime / (degree == 2 ? root : root * root)) / degree;
  return (uint32_t)(uint64_t)(root * 4294967296.0);
}

/* This follows FIPS 180-4. */
static void sha256(const unsigned char *data, size_t bytes, char hex[65]) {
  static uint32_t first[8], round_constants[64];
  for (int prime = 2, count = 0; !round_constants[63]; prime++) {
    int divisor = 2;
    while (prime % divisor) divisor++;
    if (divisor < prime) continue;
    if (count < 8) first[count] = root_fraction(prime, 2);
    round_constants[count++] = root_fraction(prime, 3);
  }
  uint32_t hash[8], w[64] = {0};
  memcpy(hash, first, sizeof hash);
  for (size_t block = 0, end = (bytes + 72) / 64 * 64; block < end; block += 64) {
    for (size_t at = block; at < block + 64; at++) {
      uint32_t byte = at < bytes ? data[at] : at == bytes ? 0x80 : 0;
      if (at >= end - 8) byte = (unsigned char)((uint64_t)bytes * 8 >> 8 * (end - 1 - at));
      w[at % 64 / 4] = w[at % 64 / 4] << 8 | byte;
    }
    for (int i = 16; i < 64; i++)
      w[i] = w[i - 16] + (rotated(w[i - 15], 7) ^ rotated(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
             (rotated(w[i - 2], 17) ^ rotated(w[i - 2], 19) ^ w[i - 2] >> 10);
    uint32_t v[8];
    memcpy(v, hash, sizeof v);
    for (int i = 0; i < 64; i++) {
      uint32_t a = v[0], e = v[4];
      uint32_t sum = v[7] + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + ((e & v[5]) ^ (~e & v[6])) +
                     round_constants[i] + w[i];
      uint32_t mix = (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
      memmove(v + 1, v, 7 * sizeof *v);
      v[4] += sum;
      v[0] = sum + mix;
    }
    for (int i = 0; i < 8; i++) hash[i] += v[i];
  }
  for (int i = 0; i < 8; i++) snprintf(hex + 8 * i, 9, "%08x", (unsigned)hash[i]);
}

void mark_undefined(cl_mem memory, const size_t *region) {
  if (!filler) return;
  size_t bytes;
  if (region) CHECK(clGetImageInfo(memory, CL_IMAGE_ELEMENT_SIZE, sizeof bytes, &bytes, NULL));
  else CHECK(clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof bytes, &bytes, NULL));
  if (region) bytes *= region[0] * region[1] * region[2];
  struct host filled = {.size = {bytes, 1, 1}, .at = memset(zeros(bytes), *filler, bytes)};
  put(memory, region, &filled);
  free(filled.at);
}

void check(struct host *output) {
  if (!filler || !output->sha256) return;
  size_t bytes = packed_bytes(output);
  unsigned char *got = pack(output);
  if (!output->got) {
    output->got = got;
    output->is_undefined = zeros(bytes);
    return;
  }
  if (filler == &USUAL_FILLER) output->has_varied |= memcmp(got, output->got, bytes) != 0;
  else
    for (size_t at = 0; at < bytes; at++) output->is_undefined[at] = got[at] != output->got[at];
  free(got);
}

struct finding {
  size_t compared, undefined;
  /* It is empty if the output is as it was captured. */
  char fault[160];
};

static struct finding judge(const struct host *output) {
  struct finding found = {0, 0, ""};
  size_t bytes = packed_bytes(output), count = 0, first = 0;
  char hash[65];
  for (size_t at = 0; at < bytes; at++) found.undefined += output->is_undefined[at];
  sha256(output->got, bytes, hash);
  if (output->has_varied) strcpy(found.fault, "Two runs on the same data gave different bytes.");
  else if (strcmp(hash, output->sha256) == 0 && found.undefined < bytes) found.compared = bytes - found.undefined;
  else if (found.undefined == bytes) strcpy(found.fault, output->follows_kernel ? "Nothing has written it." : "");
  else if (output->file) {
    unsigned char *wanted = read_data(output);
    for (size_t at = 0; at < bytes; at++)
      if (!output->is_undefined[at] && output->got[at] != wanted[at] && count++ == 0) first = at;
    if (count > 0)
      snprintf(found.fault, sizeof found.fault, "%zu of %zu bytes differ. Byte %zu is 0x%02x, and was 0x%02x.", count,
               bytes, first, output->got[first], wanted[first]);
    found.compared = bytes - found.undefined;
    free(wanted);
  } else if (found.undefined == 0) snprintf(found.fault, sizeof found.fault, "Its SHA-256 is %s.", hash);
  return found;
}

/* Gives the exit status. */
static int print_verdict(void) {
  size_t checked = 0, wrong = 0, undefined = 0, first = 0, first_undefined = 0;
  struct finding first_fault = {0, 0, ""};
  for (size_t i = 0; i < output_count; i++) {
    if (!all_outputs[i].got) continue;
    struct finding found = judge(&all_outputs[i]);
    checked += found.compared > 0 || found.fault[0];
    if (undefined == 0) first_undefined = i;
    undefined += found.undefined;
    if (found.fault[0] && wrong++ == 0) {
      first = i;
      first_fault = found;
    }
  }
  if (wrong > 0) {
    printf("Output: %s (%zu of %zu differ)\nThe first is output[%zu]: %s.\n%s\n",
           all_outputs[first].has_varied ? "varies from run to run" : "different from the capture", wrong, checked,
           first, all_outputs[first].name, first_fault.fault);
    return 1;
  }
  if (checked == 0) puts("Output: there is none to check");
  else printf("Output: identical to the capture (%zu checked)\n", checked);
  if (undefined > 0)
    printf("Not compared: %zu bytes of memory that nothing wrote, first in output[%zu].\n", undefined, first_undefined);
  return 0;
}

/* Runs */

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static double run_ms(const unsigned char *run_filler) {
  filler = run_filler;
  /* A read that does nothing must not pass with what an earlier run left. */
  for (struct host *output = all_outputs; filler && output != all_outputs + output_count; output++)
    if (!output->is_mapped) memset(output->at, 0x5a, slice_pitch(output) * output->size[2]);
  before_frame();
  double start = now_ms();
  frame();
  double ms = now_ms() - start;
  after_frame();
  for (size_t i = 0; i < output_count; i++)
    if (!all_outputs[i].is_mapped) check(&all_outputs[i]);
  return ms;
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_runs(int runs) {
  double *ms = zeros((size_t)runs * sizeof *ms);
  for (int i = 0; i < runs; i++) ms[i] = run_ms(NULL);
  qsort(ms, (size_t)runs, sizeof *ms, by_value);
  printf("Frame: %.3f ms (median of %d, from %.3f to %.3f)\n", (ms[(runs - 1) / 2] + ms[runs / 2]) / 2, runs, ms[0],
         ms[runs - 1]);
  free(ms);
}

int main(int count, char **words) {
  const char *wanted = NULL, *folder = NULL;
  int runs = 10;
  char rest;
  for (int i = 1; i < count; i++) {
    const char *option = words[i], *value = i + 1 < count ? words[++i] : NULL;
    if (strcmp(option, "--list") == 0) return list_devices();
    if (value && strcmp(option, "--device") == 0) wanted = value;
    else if (value && strcmp(option, "--folder") == 0) folder = value;
    else if (!value || strcmp(option, "--runs") != 0 || sscanf(value, "%6d%c", &runs, &rest) != 1 || runs < 0)
      fail("Usage: %s [--list] [--device NUMBER|NAME] [--runs COUNT] [--folder FOLDER]", words[0]);
  }
  device = choose_device(wanted);
  enter_folder(folder);
  printf("Device: ");
  print_device(device);
  fflush(stdout);

  cl_int error;
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform(), 0};
  context = clCreateContext(properties, 1, &device, NULL, NULL, &error);
  CHECK(error);
  support_queue = clCreateCommandQueue(context, device, 0, &error);
  CHECK(error);
  set_up();
  run_ms(&USUAL_FILLER);
  run_ms(&OTHER_FILLER);
  if (runs > 0) time_runs(runs);
  run_ms(&USUAL_FILLER);
  int status = print_verdict();
  clean_up();
  CHECK(clReleaseCommandQueue(support_queue));
  CHECK(clReleaseContext(context));
  return status;
}
