// Changes to a kernel's body. These are OpenCL C, where the folder's others are the host's C.
import { identifier, lines, type Snippet } from './snippet';

export function packPixelsCode(plane: { width: number; height: number; normalized: boolean }): Snippet {
  const { width, height, normalized } = plane;
  const [texels, type] = [Math.ceil(width / 4), normalized ? 'f' : 'ui'];
  const body = lines(
    'int2 at = (int2)(get_global_id(0), get_global_id(1));',
    `write_image${type}(to, at, work(read_image${type}(from, sampler, at)));`,
  );
  return {
    before: lines(`/* CL_R images. Global size ${width} x ${height}. The pixel is in x. */`, body),
    after: lines(
      `/* CL_RGBA images of the same bytes. Global size ${texels} x ${height}. Four pixels, in x, y, z and w. */`,
      width % 4 !== 0 &&
        `/* Pad each row of the host's arrays from ${width} to ${4 * texels} bytes: that is the row pitch. */`,
      body,
    ),
  };
}

export function itemPerElementCode(kernel: string, items: number): Snippet {
  return {
    before: lines(
      `/* If each of the ${items} work-items of ${identifier(kernel)} walks a stretch of its own... */`,
      'for (int x = 0; x < n; x++) out[get_global_id(0) * n + x] = work(x);',
    ),
    after: lines(
      '/* ...time it against one for each element, and against other local sizes. */',
      'out[get_global_id(0)] = work(get_global_id(0) % n);',
    ),
  };
}
