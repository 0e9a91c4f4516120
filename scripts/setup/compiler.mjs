import { outputOf } from './programs.mjs';

/** For arm64 and armhf, on an x64 host. */
export const CROSS_COMPILERS = [
  'gcc-aarch64-linux-gnu',
  'libc6-dev-arm64-cross',
  'gcc-arm-linux-gnueabihf',
  'libc6-dev-armhf-cross',
];

/** @param {string} header @param {string} macro One that it defines. */
function compilerFinds(header, macro) {
  return outputOf(process.env.CC || 'cc', ['-E', '-dM', '-include', header, '-x', 'c', '/dev/null']).includes(macro);
}

/**
 * The packages without which the tracer, or the examples to try it on, cannot be compiled. A compiler brings binutils,
 * whose addr2line gives a trace its lines.
 * @returns {string[]}
 */
export function compilerPackages() {
  return [
    ...(compilerFinds('link.h', '_LINK_H') ? [] : ['gcc', 'libc6-dev']),
    ...(compilerFinds('CL/cl.h', 'CL_SUCCESS') ? [] : ['opencl-c-headers']),
  ];
}
