// ffmpeg's remedies, which are all options. They follow libavfilter's *_opencl.c and hwcontext_opencl.c of version 5.1.
import { all, AS_IT_IS, none, part, setting, type Case, type Library, type Remedies, type Remedy } from './library';

/** Each row has a filter's kernels, its name, and what makes it cheaper. */
const FILTERS: [kernel: RegExp, filter: string, option?: string][] = [
  [
    /^(?:horiz_sum|vert_sum|weight_accum|average)$/,
    'nlmeans_opencl',
    'lower its r (15 by default), whose square sets the work',
  ],
  [/^avgblur_/, 'avgblur_opencl or boxblur_opencl', 'lower its radius'],
  [/^unsharp_(?:global|local)$/, 'unsharp_opencl', 'lower its lx and ly'],
  [/^convolution_global$/, 'convolution_opencl', 'use a smaller matrix'],
  [/^(?:sobel|prewitt|roberts)_global$/, 'the edge filter', 'give it fewer planes'],
  [/^(?:erosion|dilation)_global$/, 'erosion_opencl or dilation_opencl'],
  [/^colorkey(?:_blend)?$/, 'colorkey_opencl'],
  [/^overlay_(?:no|internal|external)_alpha$/, 'overlay_opencl'],
  [/^remap_(?:near|linear)$/, 'remap_opencl'],
  [/^pad$/, 'pad_opencl'],
  [/^tonemap$/, 'tonemap_opencl'],
  [/^transpose$/, 'transpose_opencl'],
  [/^(?:fade|(?:wipe|slide)(?:left|right|up|down))$/, 'xfade_opencl'],
  [
    /^(?:grayscale|harris_response|refine_features|(?:brief|match)_descriptors|transform|crop_upscale|draw_debug_info)$/,
    'deshake_opencl',
  ],
];

/** Any other kernel is the user's own, which program_opencl runs. */
function ofFilter(
  remedy: (filter: string, option?: string, kernel?: string) => Remedy,
): (found: Case) => Remedy | typeof AS_IT_IS {
  return ({ kernel }) => {
    const row = FILTERS.find(([pattern]) => pattern.test(kernel));
    return row ? setting(remedy(row[1], row[2], kernel)) : AS_IT_IS;
  };
}

const REMEDIES: Remedies = {
  'hot-kernel': ofFilter((filter, option, kernel) =>
    part(
      `${kernel} is part of ${filter}, so ${option ? `${option}, or ` : ''}put any scale, crop or fps that shrinks the video before it`,
    ),
  ),
  'slow-kernel': ofFilter((filter) => none(`the kernel is part of ${filter}`)),
  'needless-round-trip': () =>
    setting(
      all(
        'drop the hwdownload and hwupload between OpenCL filters, and move any software filter to an end of the chain',
      ),
    ),
  // There is no remedy by mapping: in version 5.1, hwmap in place of hwdownload gives other pixels.
  'import-instead-of-copy': () =>
    setting(
      part('if a hardware decoder makes them, take its frames with hwmap=derive_device=opencl in place of hwupload'),
    ),
  'upload-once': () =>
    setting(
      part(
        'if that input is a still picture, give it as one frame, without -loop, since overlay_opencl repeats its last',
      ),
    ),
  'fuse-kernels': ({ kernel, variant }) =>
    variant === 'tiny' || FILTERS[0]![0].test(kernel)
      ? none('ffmpeg decides this')
      : setting(part('if they are separate filters, do their work in one kernel of your own with program_opencl')),
  'batch-launches': () => setting(none('every OpenCL filter of ffmpeg waits for its own kernels')),
  'reuse-buffers': () => setting(none('ffmpeg already pools its frames, and has no option for other memory')),
  'slow-start': () =>
    setting(part('ffmpeg has no kernel cache, so keep the driver’s between runs, or give one run more to do')),
  'failed-build': ofFilter((filter) => part(`try a newer driver, or the software filter in place of ${filter}`)),
  'host-work': () =>
    setting(
      part(
        'that is decoding, encoding or a software filter, so find which with -benchmark_all, and try a hardware codec or a faster preset',
      ),
    ),
  'no-kernel-ran': (found) => {
    const { variant } = found;
    if (variant === 'build') return REMEDIES['failed-build']!(found);
    if (variant === 'device') return setting(all('name a platform and a device, as in -init_hw_device opencl=cl:0.0'));
    return variant === 'only-asked' || variant === 'unused' || variant === 'only-moved'
      ? setting(
          all(
            'pass the device with -filter_hw_device, and put filters that end in _opencl between hwupload and hwdownload',
          ),
        )
      : undefined;
  },
};

export const ffmpeg: Library = { name: 'ffmpeg', remedies: REMEDIES };
