import type { KernelOptions } from '~/core/session/kernel-options';

export const SAMPLE: KernelOptions = {
  source: `// Replace this with your own kernel, then press Sweep.
kernel void blur(global const uchar *in, global uchar *out) {
  int x = get_global_id(0), width = get_global_size(0);
  int row = get_global_id(1) * width;
  int sum = 0;
  for (int dx = -2; dx <= 2; dx++)
    sum += in[row + clamp(x + dx, 0, width - 1)];
  out[row + x] = sum / 5;
}
`,
  global: '1920x1080',
};
