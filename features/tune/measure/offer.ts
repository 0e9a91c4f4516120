// A trace's kernel for the workbench, with its tie to that trace.
import type { Capture } from '~/core/session/captured';
import { BINARY_ONLY, type KernelOptions, type TracedOrigin } from '~/core/session/kernel-options';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { objectFacts } from '~/core/session/trace/facts';
import { keptSite } from '~/core/session/trace/sites';
import type { KernelRow } from '~/features/advice/analysis/kernels/load';
import { programFrameNs } from '~/features/advice/analysis/program-frame';
import { sourceOf } from '../analysis/code';
import { targetOf, tracedKernels, type Target } from '../analysis/targets';
import { capturedOverrides } from './overrides';

/** `object` is a kernel's row in `objects`. */
export function rowOfKernel({ trace }: TraceSession, data: TraceData, object: number): KernelRow | undefined {
  const own = trace.kernels.filter(({ name }) => name === objectFacts(data, object).name);
  return own.find(({ program }) => program === data.objects.parent[object]) ?? own[0];
}

export function originOf({ startedAt, trace }: TraceSession, row: KernelRow, call = row.call): TracedOrigin {
  return { trace: startedAt, call, site: keptSite(trace, call) ?? keptSite(trace, row.call) };
}

export function capturedKernel(session: TraceSession, capture: Capture, target: Target): KernelOptions {
  const source = sourceOf(capture, target.object);
  const { global, local } = target.largest;
  const args = capturedOverrides(capture.frame, target);
  return {
    source: source?.text ?? BINARY_ONLY,
    name: target.row.name,
    traced: {
      ...originOf(session, target.row),
      frameNs: programFrameNs(session.trace),
      captured: { buildOptions: source?.options ?? '', global, local, args },
    },
  };
}

/** Gives null if the captured frame does not launch the kernel. */
export function kernelFromCapture(
  session: TraceSession,
  data: TraceData,
  capture: Capture,
  { label }: KernelRow,
): KernelOptions | null {
  const kernel = tracedKernels(session.trace).find(({ row }) => row.label === label);
  const target = kernel && targetOf(kernel, capture.frame, data);
  return target ? capturedKernel(session, capture, target) : null;
}
