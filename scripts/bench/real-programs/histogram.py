"""PyOpenCL counts on the device, and Python fetches the 256 counts one by one. Fixed: in one read."""
import numpy as np, pyopencl as cl, pyopencl.array as array
from loop import FIXED, run

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
count = cl.Program(context, "kernel void count(global const uchar *p, global int *n) { atomic_inc(n + p[get_global_id(0)]); }").build().count
pixels = np.random.default_rng(6).integers(0, 256, (4, 1 << 15), dtype=np.uint8)
source, counts = array.empty(queue, 1 << 15, np.uint8), array.empty(queue, 256, np.int32)


def frame(number):
    source.set(pixels[number % 4])
    counts.fill(0)
    count(queue, source.shape, None, source.data, counts.data)
    total = counts.get().sum() if FIXED else sum(counts[level].get() for level in range(256))
    assert total == 1 << 15


run(frame)
