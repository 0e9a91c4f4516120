"""PyOpenCL diffuses heat through a function that builds its program at every call. Fixed: it is built once."""
import functools
import numpy as np, pyopencl as cl
from loop import FIXED, run

SOURCE = """kernel void diffuse(global const float *a, global float *b) {
  int i = get_global_id(0) + 1; b[i] = (a[i - 1] + 2 * a[i] + a[i + 1]) / 4; }"""
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
heat = np.random.default_rng(7).random((1 << 16) + 2, dtype=np.float32)
a, b = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=heat) for _ in range(2))


def make():
    return cl.Program(context, SOURCE).build().diffuse


kernel = functools.cache(make) if FIXED else make


def frame(number):
    diffuse = kernel()
    for _ in range(3):
        diffuse(queue, (1 << 16,), None, a, b)
        diffuse(queue, (1 << 16,), None, b, a)
    cl.enqueue_copy(queue, heat, a)


run(frame)
