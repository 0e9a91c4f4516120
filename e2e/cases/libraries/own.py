"""Usage: own.py FRAMES. A PyOpenCL script makes its own buffers, copies and launches."""
import sys
import numpy as np, pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
program = cl.Program(context, "kernel void halve(global float *a) { a[get_global_id(0)] *= 0.5f; }").build()
halve, data = program.halve, np.ones(1 << 20, np.float32)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, data.nbytes)
for frame in range(int(sys.argv[1])):
    data[:] = frame
    cl.enqueue_copy(queue, buffer, data)
    halve(queue, data.shape, (1,), buffer)
    cl.enqueue_copy(queue, data, buffer)
