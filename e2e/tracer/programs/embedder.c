/* Loads Python, runs it and unloads it, while another thread calls OpenCL all the time. embedder LIBPYTHON ARGUMENTS */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

static void *call_for_ever(void *unused) {
  for (;;) clFlush(NULL), usleep(20);
  return unused;
}

int main(int argc, char **argv) {
  pthread_t thread;
  clFlush(NULL);
  pthread_create(&thread, NULL, call_for_ever, NULL);
  void *python = dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  if (!python) return 2;
  int status = ((int (*)(int, char **))dlsym(python, "Py_BytesMain"))(argc - 1, argv + 1);
  dlclose(python);
  clFlush(NULL);
  return status;
}
