/* tuned CASE [FRAMES]: kernels whose work sizes come from variables, so that advice can be put to the test.
 * LOCAL and GLOBAL are sizes such as 16x8, or NULL. GUARD is a statement that begins the kernel, and SPLIT launches what
 * is left over apart. SIDE scales the data. It prints the median frame in nanoseconds, and a sum of the output. */
#include "../../cases/programs/kit.h"

static const struct {
  const char *name, *local, *body;
  int sides, levels;
} CASES[] = {
    /* It has no bounds check, and other data follows its own. */
    {"scale", "1", "out[x] = in[x] * 3 + out[x] % 7;", 1, 1},
    {"odd", "NULL", "out[x] = in[x] * 3 + out[x] % 7;", 1, 1},
    {"levels", "1", "out[x] = in[x] * 3 + out[x] % 7;", 1, 5},
    {"smooth", "1x1",
     "int y = get_global_id(1); if (x >= n || y >= n) return;"
     " out[y * n + x] = in[y * n + x] + in[y * n + max(x - 1, 0)] + in[max(y - 1, 0) * n + x];",
     2, 1},
    {"strides", "1", "for (int i = x; i < n; i += get_global_size(0)) out[i] = in[i] * 3;", 1, 1},
    /* Its time follows its data: it turns only for values that no index could have. */
    {"turns", "64", "uint v = in[x]; for (uint i = v >> 24; i > 0; i--) v = (v ^ v >> 7) * 2654435761u; out[x] = v;", 1, 1},
    /* These two are right only in groups of four. The first would skip work in larger ones, and the second overrun. */
    {"fours", "4", "int i = get_group_id(0) * 4 + get_local_id(0) % 4; out[i] = in[i] * 3;", 1, 1},
    {"staged", "4", "local uint tile[4]; tile[get_local_id(0)] = in[x]; out[x] = tile[get_local_id(0)] * 3;", 1, 1},
    /* What it writes depends on its group, which data of one value throughout hides. FLAT makes the data so. */
    {"firsts", "4", "out[x] = in[x - get_local_id(0)];", 1, 1},
};

static const char *setting(const char *name, const char *usual) { return getenv(name) ? getenv(name) : usual; }

static size_t *sizes(const char *text, size_t *into) { return sscanf(text, "%zux%zu", into, into + 1) > 0 ? into : NULL; }

int main(int argc, char **argv) {
  size_t at = 0, side = atoi(setting("SIDE", "1024")), global[2], group[2];
  while (strcmp(CASES[at].name, argv[1])) at++;
  const int sides = CASES[at].sides, count = argc > 2 ? atoi(argv[2]) : 60, is_odd = at >= 1 && at <= 3;
  /* The squares of 256 and 1024, less 15 and 3, are prime. */
  const size_t all = side * side, n = sides == 2 ? side - 3 : all - is_odd * (side == 256 ? 15 : 3);
  const size_t *local = sizes(setting("LOCAL", CASES[at].local), group);
  char source[1024];
  snprintf(source, sizeof source,
           "kernel void %s(global const uint *in, global uint *out, int n) { %s int x = get_global_id(0); %s }",
           argv[1], setting("GUARD", ""), CASES[at].body);

  open_device(0);
  cl_kernel kernel = build_kernel(source, argv[1]);
  cl_mem in = new_buffer(CL_MEM_READ_ONLY, all * 4), out = new_buffer(CL_MEM_READ_WRITE, all * 4);
  cl_uint *data = malloc(all * 4), sum = 0;
  for (size_t i = 0; i < all; i++) data[i] = getenv("FLAT") ? 0 : 0x40000000u + i * 2654435761u % 0x1000000u;
  put(in, 0, all * 4, data);
  put(out, 0, all * 4, data);
  set_memory(kernel, 0, in);
  set_memory(kernel, 1, out);
  set_int(kernel, 2, n);

  double *times = malloc(count * sizeof *times);
  for (int frame = 0; frame < count; frame++) {
    double start = now_ns();
    for (int level = 0; level < CASES[at].levels; level++) {
      global[0] = global[1] = n >> level;
      sizes(setting("GLOBAL", ""), global);
      size_t rest = getenv("SPLIT") ? global[0] % local[0] : 0;
      global[0] -= rest;
      CHECK(clEnqueueNDRangeKernel(queue, kernel, sides, NULL, global, local, 0, NULL, NULL));
      if (rest) CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, global, &rest, NULL, 0, NULL, NULL));
    }
    get(out, 0, 64, data);
    times[frame] = now_ns() - start;
  }
  get(out, 0, all * 4, data);
  for (size_t i = 0; i < all; i++) sum = sum * 31 + data[i];
  printf("%.0f %u\n", median(times, count), sum);
}
