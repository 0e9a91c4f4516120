// What the compiler's options say, and those that trade exactness for speed.
import type { MathsTrial } from '~/core/session/workbench';

/** Each is tried by itself. The last implies the one before it. */
export const MATHS_OPTIONS = ['-cl-single-precision-constant', '-cl-mad-enable', '-cl-fast-relaxed-math'] as const;

/** Options have a shell's quotes but none of its operators: OpenCV defines a filter as DIG(1)DIG(2). */
function wordsOf(buildOptions: string): string[] {
  const words = buildOptions.match(/(?:\\.|"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/\\(.)|"([^"]*)"|'([^']*)'/g, '$1$2$3'));
}

/** The values of a flag such as -D, whether or not a space follows it. */
export function valuesOf(flag: string, buildOptions: string): string[] {
  const words = wordsOf(buildOptions);
  return words.flatMap((word, at) =>
    word === flag ? words.slice(at + 1, at + 2) : word.startsWith(flag) ? [word.slice(2)] : [],
  );
}

/** The macros that the build options define. */
export function definesIn(buildOptions = ''): Record<string, string> {
  return Object.fromEntries(
    valuesOf('-D', buildOptions).map((each) => [each.split('=')[0] ?? '', /=(.*)/.exec(each)?.[1] ?? '1']),
  );
}

/** Those of MATHS_OPTIONS that could change a kernel with these tokens, which is built with these options already. */
export function mathsOptionsFor(tokens: readonly string[], buildOptions: string): MathsTrial['option'][] {
  const given = buildOptions.split(/\s+/);
  if (given.includes('-cl-fast-relaxed-math') || given.includes('-cl-unsafe-math-optimizations')) {
    given.push('-cl-mad-enable');
  }
  const code = tokens.join(' ');
  const hasDoubles = /(?<![\w.])(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e ?[-+]? ?\d+)?(?![\w.])|\bM_[A-Z\d_]+(?<!_F)\b/i.test(
    code,
  );
  const hasFloats = hasDoubles || /float|double|half|image[fh]\b|\d\.?f\b/i.test(code);
  return MATHS_OPTIONS.filter((option, at) => !given.includes(option) && (at === 0 ? hasDoubles : hasFloats));
}
