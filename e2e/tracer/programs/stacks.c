/* Calls from many kinds of stack, on null-driver.c. Each makes a kernel whose name lists the functions that its stack
   must start with, and ends in a full stop if the stack must end there. Usage: stacks PLUGIN OTHER_PLUGIN */
#define _GNU_SOURCE
#include "common.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define FRAME __attribute__((noipa))
/* This keeps a call from becoming a jump. */
#define THEN_RETURN __asm__ volatile("" ::: "memory")
typedef void visitor(const char *path);

FRAME void leaf(const char *path) { clCreateKernel(NULL, path, NULL); THEN_RETURN; }
FRAME void middle(const char *path) { leaf(path); THEN_RETURN; }
/* These two have frames of one size, so their calls differ only far up the stack. */
FRAME void left(const char *path) { middle(path); THEN_RETURN; }
FRAME void right(const char *path) { middle(path); THEN_RETURN; }

/* With -fexceptions its tables are like those of C++. It also saves a floating-point register. */
FRAME void tidy(volatile double *value) { THEN_RETURN; }
FRAME double guarded(const char *path, double value, visitor *next) {
  __attribute__((cleanup(tidy))) volatile double kept = value;
  next(path);
  return value * kept;
}

FRAME void growing(const char *path, size_t bytes) {
  char room[bytes];
  __asm__ volatile("" : : "r"(room) : "memory");
  leaf(path);
  THEN_RETURN;
}

/* The two ways to `growing` are equally deep, and the unused room keeps the other's return addresses. */
FRAME void padded(const char *path, size_t bytes) {
  char room[256];
  __asm__ volatile("" : : "r"(room) : "memory");
  growing(path, bytes);
  THEN_RETURN;
}

FRAME void aligned(const char *path, size_t bytes) {
  _Alignas(64) char fixed[64];
  char room[bytes];
  __asm__ volatile("" : : "r"(room), "r"(fixed) : "memory");
  growing(path, bytes);
  THEN_RETURN;
}

FRAME void deep(const char *path, int depth) {
  if (depth) deep(path, depth - 1);
  else leaf(path);
  THEN_RETURN;
}

FRAME void *thread_main(void *unused) { left("leaf middle left thread_main"); return NULL; }
FRAME void on_signal(int number) { leaf("leaf on_signal"); THEN_RETURN; }
FRAME void coroutine(void) { for (int i = 0; i < 3; i++) padded("leaf growing padded coroutine", 5000); THEN_RETURN; }

/* Its tables say that its return address is so far up. */
#ifdef __x86_64__
#define LIAR(name, offset) __asm__(".text\n.type " #name ",@function\n" #name ": .cfi_startproc\n push %rax\n" \
  ".cfi_def_cfa_offset " #offset "\n call leaf\n pop %rax\n ret\n .cfi_endproc\n.size " #name ",.-" #name)
#elif defined(__aarch64__)
#define LIAR(name, offset) __asm__(".text\n.type " #name ",%function\n" #name ": .cfi_startproc\n str x30,[sp,-16]!\n" \
  ".cfi_def_cfa_offset " #offset "\n.cfi_offset 30,-8\n bl leaf\n ldr x30,[sp],16\n ret\n .cfi_endproc\n" \
  ".size " #name ",.-" #name)
#else
#define LIAR(name, offset) __asm__(".text\n.align 2\n.type " #name ",%function\n" #name ": .fnstart\n.save {r4,lr}\n" \
  ".pad #" #offset "\n push {r4,lr}\n bl leaf\n pop {r4,pc}\n .fnend\n.size " #name ",.-" #name)
#endif
LIAR(near_liar, 8192);
LIAR(far_liar, 0x7000000);
visitor near_liar, far_liar;
FRAME void lying_coroutine(void) { near_liar("leaf near_liar ."); THEN_RETURN; }

static void run_on(char *stack, size_t bytes, void (*function)(void)) {
  static ucontext_t outside, inside;
  getcontext(&inside);
  inside.uc_stack = (stack_t){.ss_sp = stack, .ss_size = bytes};
  inside.uc_link = &outside;
  makecontext(&inside, function, 0);
  swapcontext(&outside, &inside);
}

/* The stack lies above a page that faults, and below memory that is there at first and then is not. */
static void *visit_coroutines(void *unused) {
  enum { PAGE = 4096, BYTES = 4 * PAGE };
  char *stack = (char *)mmap(NULL, PAGE + 2 * BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
  mprotect(stack - PAGE, PAGE, PROT_NONE);
  run_on(stack, BYTES, coroutine);
  for (int i = 0; i < 3; i++) run_on(stack, BYTES, lying_coroutine);
  munmap(stack + BYTES, BYTES);
  for (int i = 0; i < 3; i++) run_on(stack, BYTES, lying_coroutine);
  return NULL;
}

/* A copy of a function's code belongs to no module, like a JIT compiler's. */
FRAME __attribute__((aligned(64))) void relay(const char *path, visitor *next) { next(path); THEN_RETURN; }

static void visit_copied_code(void) {
  char *code = mmap(NULL, 64, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  size_t thumb = (size_t)relay & 1;
  memcpy(code, (char *)relay - thumb, 64);
  __builtin___clear_cache(code, code + 64);
  ((__typeof__(relay) *)(code + thumb))("leaf middle .", middle);
}

FRAME void visit_plugin(const char *file, const char *name, const char *path) {
  void *plugin = dlopen(file, RTLD_NOW);
  for (int i = 0; i < 3; i++) ((__typeof__(relay) *)dlsym(plugin, name))(path, leaf);
  dlclose(plugin);
}

int main(int argc, char **argv) {
  for (int i = 0; i < 12; i++) {
    i % 3 ? left("leaf middle left main") : right("leaf middle right main");
    (i % 4 ? left : right)(i % 4 ? "leaf middle left main" : "leaf middle right main");
    aligned("leaf growing aligned main", 16 + 48 * i);
  }
  for (size_t bytes = 240; bytes < 336; bytes += 8)
    for (int i = 0; i < 6; i++) i < 3 ? padded("leaf growing padded main", 16) : growing("leaf growing main", bytes);
  guarded("leaf middle guarded main", argc, middle);
  deep("leaf deep deep deep main", 2);
  deep("leaf deep deep deep deep", 500);
  far_liar("leaf far_liar .");
  visit_copied_code();
  for (int i = 0; i < 4; i++) {
    if (i % 2) visit_plugin(argv[1], "first", "leaf first visit_plugin main");
    else visit_plugin(argv[2], "other", "leaf other visit_plugin main");
  }

  static char signal_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
  for (int flags = 0; flags <= SA_ONSTACK; flags += SA_ONSTACK) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = flags}, NULL);
    raise(SIGUSR1);
  }
  visit_coroutines(NULL);
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, i < 2 ? thread_main : visit_coroutines, NULL);
    pthread_join(thread, NULL);
  }
  pid_t child = fork();
  left("leaf middle left main");
  if (child) waitpid(child, &status, 0);
  return status;
}
