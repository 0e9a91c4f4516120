/* Some drivers compile a kernel when they are first asked about it. So the questions follow a launch, which has needed
   the same work, and a kernel that is never launched is never asked about. */
#include "kernel-info.h"

#include "handles.h"

enum { SETS = 512, WAYS = 8, INTEL = 0x8086 };

/* Kernels are known by their identities, since OpenCV makes a new object for every launch. */
static struct described {
  uint64_t identity;
  uint32_t window;
} described[SETS][WAYS];

static bool take_first_launch(word kernel) {
  static unsigned evictions;
  struct handle *handle = find_handle(kernel);
  if (!handle) return false;
  handle->described_in_window = local.window;
  struct described *set = described[mix(0, handle->identity) % SETS], *place = NULL;
  for (struct described *each = set; each < set + WAYS && !place; each++) {
    if (each->window != local.window) place = each;
    else if (each->identity == handle->identity) return false;
  }
  *(place ? place : &set[evictions++ % WAYS]) = (struct described){handle->identity, local.window};
  return true;
}

/* Intel's CPU runtime does not tell the size of these answers, and newer PoCL gives a size_t for a cl_ulong. */
static void add_answer(const struct call *call, struct fields *fields, word device, uint16_t query, size_t bytes) {
  uint64_t answer[3] = {0};
  const word frame[FRAME_WORDS] = {ARGUMENT(call, OBJECT), device, query, bytes, (word)answer};
  if (ask_with(call->binding->library, clGetKernelWorkGroupInfo, frame)) return;
  void *field = add_field(fields, INFO, query, bytes);
  if (field) memcpy(field, answer, bytes);
}

static bool is_intel_gpu(struct library *library, word device) {
  uint32_t vendor = 0;
  uint64_t type = 0;
  ask(library, clGetDeviceInfo, device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
  ask(library, clGetDeviceInfo, device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  return vendor == INTEL && (type & CL_DEVICE_TYPE_GPU);
}

void add_kernel_info(const struct call *call, struct fields *fields) {
  if (call->is_described) return;
  lock();
  bool is_first = take_first_launch(ARGUMENT(call, OBJECT));
  unlock();
  struct library *library = call->binding->library;
  word device = 0;
  if (!is_first || ask(library, clGetCommandQueueInfo, queue_of(call), CL_QUEUE_DEVICE, sizeof device, &device, NULL))
    return;
  add_answer(call, fields, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof(size_t));
  add_answer(call, fields, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3 * sizeof(size_t));
  add_answer(call, fields, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof(size_t));
  add_answer(call, fields, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(uint64_t));
  add_answer(call, fields, device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(uint64_t));
  /* Other drivers may log a question that they do not know as the program's error. */
  if (is_intel_gpu(library, device)) add_answer(call, fields, device, CL_KERNEL_SPILL_MEM_SIZE_INTEL, sizeof(uint64_t));
}
