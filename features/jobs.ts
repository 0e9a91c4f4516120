import type { AnyHandlers } from '~/core/rpc';
import type { Recording } from '~/core/session/events';
import { listed } from './list';

interface JobsPart {
  jobs: AnyHandlers;
  /** Brings a session up to date as the window opens it. */
  onOpen?: (recording: Recording) => Recording;
}

const parts = listed(import.meta.glob<JobsPart>(['./*/jobs.ts'], { eager: true }));

export const FEATURE_JOBS = parts.map(({ jobs }) => jobs);

export function opened(recording: Recording): Recording {
  return parts.reduce((each, { onOpen }) => onOpen?.(each) ?? each, recording);
}
