// The names and sizes that code samples and libraries' remedies take from a trace.
import type { Trace } from '~/core/session/trace';
import type { Traced } from './rule';

/** What happens in at least half of the frames is part of the usual one. */
const USUAL = 0.5;

/** Gives the names of the usual frame's kernels. */
export function loopKernels({ kernels }: Trace): string[] {
  const usual = kernels.filter(({ launchesPerFrame }) => launchesPerFrame >= USUAL);
  return [...new Set(usual.sort((a, b) => a.object - b.object).map(({ name }) => name))];
}

/** Gives the largest plain write and read among some cited copies. A size is 0 where there is none. */
export function copiedSizes(
  copies: readonly { api: string; bytes: number }[],
): Required<Pick<Traced, 'sentBytes' | 'fetchedBytes'>> {
  const largest = (name: string): number => Math.max(0, ...copies.map(({ api, bytes }) => (api === name ? bytes : 0)));
  return { sentBytes: largest('clEnqueueWriteBuffer'), fetchedBytes: largest('clEnqueueReadBuffer') };
}

type Buffer = Trace['buffers'][number];

export function holdsHostData({ flagNames }: Buffer): boolean {
  return flagNames.some((name) => /^(?:USE|COPY)_HOST_PTR$/.test(name));
}

/** Gives the memory that the usual frame makes, the largest first. What keeps changing its size is left out. */
export function freshBuffers({ buffers }: Trace): Buffer[] {
  const fresh = buffers.filter(({ createdPerFrame, view }) => createdPerFrame >= USUAL && !view);
  return fresh.sort((a, b) => b.bytes - a.bytes);
}
