"""Usage: arrays.py plain|pool|fused FRAMES. Arithmetic on arrays of PyOpenCL, with and without its remedies."""
import sys
import numpy as np, pyopencl as cl, pyopencl.array as array, pyopencl.tools as tools
from pyopencl.elementwise import ElementwiseKernel

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
pool = tools.MemoryPool(tools.ImmediateAllocator(queue)) if sys.argv[1] == "pool" else None
x, y, z = (array.to_device(queue, np.full(1 << 21, value, np.float32), allocator=pool) for value in (1, 2, 3))
fused = ElementwiseKernel(context, "float *z, float *x, float *y", "z[i] = (x[i] * y[i] + x[i]) / y[i]")
for _ in range(int(sys.argv[2])):
    if sys.argv[1] == "fused":
        fused(z, x, y)
    else:
        (x * y + x) / y
    queue.finish()
