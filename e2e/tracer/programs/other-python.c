/* Poses as a release or a build of CPython that the tracer must leave alone. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

const unsigned long Py_Version = VERSION;
unsigned long PyCode_Type[64] = {[0 ... 63] = -1ul};
struct {
  char cookie[8];
  cl_ulong version, free_threaded, offsets[128];
} _PyRuntime = {"xdebugpy", VERSION, FREE_THREADED, {0}};

#define TRAP(name) void name(void) { _Exit(7); }
TRAP(PyCode_Addr2Line) TRAP(Py_IsInitialized) TRAP(PyGILState_GetThisThreadState) TRAP(PyMem_GetAllocator)
TRAP(PyMem_SetAllocator) TRAP(PyObject_GetArenaAllocator) TRAP(PyObject_SetArenaAllocator) TRAP(MARK_OF_BUILD)

int main(void) { return clFlush(NULL), 0; }
