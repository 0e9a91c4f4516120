/* A camera fills a ring of four buffers, and each is imported when its turn comes. Fixed: each is imported once.
   They are dma-bufs of the heap that HEAP names, or else the host's own arrays. KHR=1 imports them as external memory. */
#include "kit.h"

#include <CL/cl_ext.h>
#include <fcntl.h>
#include <linux/dma-heap.h>
#include <sys/ioctl.h>

enum { BYTES = 1 << 20, SLOTS = 4, ITEMS = 256, EXTERNAL_DMA_BUF = 0x2067 };

cl_mem clCreateBufferWithProperties(cl_context, const cl_ulong *, cl_mem_flags, size_t, void *, cl_int *);
typedef cl_int hand_over(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);

static cl_kernel kernel;
static cl_mem output, imported[SLOTS];
static int descriptors[SLOTS], out[ITEMS];
static void *arrays[SLOTS];

static void *extension(const char *name) {
  cl_platform_id platform;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  return clGetExtensionFunctionAddressForPlatform(platform, name);
}

static cl_mem import(int slot) {
  static __typeof__(&clImportMemoryARM) import_arm;
  cl_import_properties_arm dma_buf[] = {CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM, 0};
  if (getenv("KHR")) {
    cl_ulong handle[] = {EXTERNAL_DMA_BUF, dup(descriptors[slot]), 0};
    return clCreateBufferWithProperties(context, handle, CL_MEM_READ_WRITE, BYTES, NULL, &status);
  }
  if (!import_arm) import_arm = extension("clImportMemoryARM");
  if (arrays[slot]) return import_arm(context, CL_MEM_READ_WRITE, NULL, arrays[slot], BYTES, &status);
  return import_arm(context, CL_MEM_READ_WRITE, dma_buf, &descriptors[slot], BYTES, &status);
}

static void fixed(int frame) {
  static hand_over *acquire, *release;
  if (getenv("KHR") && !acquire) {
    acquire = extension("clEnqueueAcquireExternalMemObjectsKHR");
    release = extension("clEnqueueReleaseExternalMemObjectsKHR");
  }
  cl_mem *picture = &imported[frame % SLOTS];
  if (!*picture) *picture = import(frame % SLOTS);
  CHECK(status);
  set_memory(kernel, 0, *picture);
  if (acquire) CHECK(acquire(queue, 1, picture, 0, NULL, NULL));
  launch(kernel, ITEMS, 0, NULL);
  if (release) CHECK(release(queue, 1, picture, 0, NULL, NULL));
  get(output, 0, sizeof out, out);
}

static void slow(int frame) {
  fixed(frame);
  CHECK(clReleaseMemObject(imported[frame % SLOTS]));
  imported[frame % SLOTS] = NULL;
}

int main(int argc, char **argv) {
  int heap = getenv("HEAP") ? open(getenv("HEAP"), O_RDONLY) : -1;
  for (int slot = 0; slot < SLOTS; slot++) {
    struct dma_heap_allocation_data request = {.len = BYTES, .fd_flags = O_RDWR | O_CLOEXEC};
    if (heap < 0) arrays[slot] = memset(aligned_alloc(65536, BYTES), slot, BYTES);
    else expect(!ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &request));
    descriptors[slot] = request.fd;
  }
  open_device(0);
  kernel = build_kernel("kernel void meter(global const int *p, global int *o) { o[get_global_id(0)] = p[get_global_id(0)]; }",
                        "meter");
  set_memory(kernel, 1, output = new_buffer(CL_MEM_WRITE_ONLY, sizeof out));
  run_frames(argc, argv, slow, fixed);
}
