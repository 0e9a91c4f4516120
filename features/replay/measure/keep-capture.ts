// Joins a new trace and the frame that was captured in it.
import { withCapture, withoutCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import type { TraceSession } from '~/core/session/schema';
import type { TraceSettings } from '~/core/session/trace/launch';
import type { Engine } from '~/engine/host/client';
import { hashOf } from '~/engine/session-file/hash';
import { parseFrame } from '~/features/trace/analysis/sites/frames';
import type { Captured } from '../analysis/build';
import { withSources, type FoundSources, type WantedSources } from '../analysis/build/sources';
import { findSources } from './sources';

/** `engine` is the traced machine's, while it can be asked. The paths in a board's trace are never opened here. */
export async function keepCapture(
  recording: Recording<TraceSession>,
  captured: Captured,
  { folder, environment }: TraceSettings,
  engine?: Engine,
): Promise<Recording<TraceSession>> {
  if ('cause' in captured) return withoutCapture(recording, captured.cause, captured.fault);
  const { session, trace } = recording;
  const find = async (codes: WantedSources['codes']): Promise<FoundSources | null> => {
    const paths = [...new Set(trace?.stacks.text)].map((row) => parseFrame(trace?.texts[row]).module ?? '');
    const modules = [...new Set(paths)].filter((path) => path.startsWith('/'));
    const wanted = { settings: { folder, environment }, modules, codes };
    if (engine?.address) return engine.call('findSources', wanted);
    return session.host.remote ? null : findSources(wanted);
  };
  return withCapture(recording, await withSources(captured.capture, hashOf, (codes) => find(codes).catch(() => null)));
}
