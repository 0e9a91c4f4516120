"""GEGL blurs and brightens a picture, through its C interface."""
import ctypes
from loop import run

gegl, babl, objects = (ctypes.CDLL(name) for name in ("libgegl-0.4.so.0", "libbabl-0.1.so.0", "libgobject-2.0.so.0"))
gegl.gegl_node_new_from_serialized.restype = babl.babl_format.restype = ctypes.c_void_p
gegl.gegl_init(None, None)

SIDE = 512
CHAIN = b"gegl:checkerboard gegl:crop width=512 height=512 gegl:box-blur radius=4 gegl:brightness-contrast contrast=1.2"
pixels, area = (ctypes.c_float * (4 * SIDE * SIDE))(), (ctypes.c_int * 4)(0, 0, SIDE, SIDE)
floats = ctypes.c_void_p(babl.babl_format(b"RGBA float"))


def frame(number):
    graph = ctypes.c_void_p(gegl.gegl_node_new_from_serialized(CHAIN, b"/"))
    gegl.gegl_node_blit(graph, ctypes.c_double(1), area, floats, pixels, 0, 0)
    objects.g_object_unref(graph)


run(frame)
