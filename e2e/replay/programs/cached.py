"""Usage: cached.py FOLDER. Ten frames of a PyOpenCL kernel that includes FOLDER/step.h, and whose binary PyOpenCL caches."""
import sys
import numpy as np, pyopencl as cl, pyopencl.array as array, pyopencl.characterize

# PyOpenCL leaves caching to PoCL, but keeps the binaries itself on drivers such as Mali's.
pyopencl.characterize.has_src_build_cache = lambda device: False
context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
source = '#include "step.h"\nkernel void advance(global uint *x, uint n) { x[get_global_id(0)] = STEP(x[get_global_id(0)], n); }'
advance = cl.Program(context, source).build(["-I", sys.argv[1]]).advance
x = array.to_device(queue, np.arange(4096, dtype=np.uint32))
for frame in range(10):
    advance(queue, x.shape, None, x.data, np.uint32(frame))
    print(x.get().sum())
