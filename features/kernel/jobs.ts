import type { Recording } from '~/core/session/events';
import { kernelFromTrace } from './analysis/from-trace';

export const jobs = {
  kernelFromTrace({ recording, object, call }: { recording: Recording | null; object: number; call: number }) {
    const { session, trace } = recording ?? {};
    return kernelFromTrace(session?.trace && trace ? { header: session.trace, tables: trace } : null, object, call);
  },
};
