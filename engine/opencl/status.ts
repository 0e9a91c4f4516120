/** Status codes from -1 down. */
const FAILURES = `
  DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE OUT_OF_RESOURCES
  OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH
  IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET
  EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE
  DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE
`
  .trim()
  .split(/\s+/);

/** Status codes from -30 down, each after CL_INVALID_. */
const INVALID = `
  VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT
  IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME
  KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE WORK_ITEM_SIZE
  GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL GLOBAL_WORK_SIZE PROPERTY
  IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT PIPE_SIZE DEVICE_QUEUE SPEC_ID
  MAX_SIZE_RESTRICTION_EXCEEDED
`
  .trim()
  .split(/\s+/);

/** CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES and CL_OUT_OF_HOST_MEMORY. */
const OUT_OF_MEMORY = [-4, -5, -6];

function statusName(status: number): string {
  const [failure, invalid] = [FAILURES[-status - 1], INVALID[-status - 30]];
  if (failure) return `CL_${failure} (${status})`;
  return invalid ? `CL_INVALID_${invalid} (${status})` : `status ${status}`;
}

/** An OpenCL call that failed. */
export class ClError extends Error {
  constructor(call: string, status: number, detail = '') {
    const failure = status === 0 ? `${call} returned NULL` : `${call} failed with ${statusName(status)}`;
    const cause = OUT_OF_MEMORY.includes(status) ? ': the driver ran out of memory' : '';
    super(`${failure}${cause}.${detail && ` ${detail}`}`);
  }
}

export function check(status: number, call: string): void {
  if (status !== 0) throw new ClError(call, status);
}

/** Memory of a special kind ran short while a trial was being set up. That is a limit of the board, and no failure. */
export class NoRoomError extends Error {}
