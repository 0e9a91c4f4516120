// Stands in for a traced program's kernels: it reads all of one buffer and writes all of another, either of which may
// be empty. A host pointer may be aligned to no more than a uint, hence vload4.
kernel void touch(global const uint *in, uint in_items, global uint *out, uint out_items, uint expected,
                  global uint *wrong) {
  size_t i = get_global_id(0);
  uint4 x = i < in_items ? vload4(i, in) : (uint4)(expected);
  uint4 off = x ^ expected;
  if (i < out_items) vstore4(~x, i, out);
  else if (off.x | off.y | off.z | off.w) *wrong = 1;
}

// Makes up the rest of their time. The store keeps the work from being optimised away.
// A pass holds 16 steps because Mesa's llvmpipe cuts any loop off at 65,535 passes.
#define STEP x = (x ^ (x >> 15)) * 0x2c1b3c6du + 1u;
#define FOUR_STEPS STEP STEP STEP STEP

kernel void linger(global uint *out, uint steps) {
  uint x = (uint)get_global_id(0);
  for (uint pass = 0; pass < steps / 16; pass++) {
    FOUR_STEPS FOUR_STEPS FOUR_STEPS FOUR_STEPS
  }
  for (uint step = 0; step < steps % 16; step++) {
    STEP
  }
  if (x == 0xffffffffu) *out = x;
}

// One more pass over a buffer, which it leaves as it was if `mask` is all ones. The last store keeps the load alive.
kernel void sweep(global uint *data, uint items, uint writes, uint mask, global uint *sink) {
  size_t i = get_global_id(0);
  if (i >= items) return;
  uint4 x = vload4(i, data);
  if (writes) vstore4(x & mask, i, data);
  else if (x.x + x.y + x.z + x.w == 1) *sink = 1;
}
