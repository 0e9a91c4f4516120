// A job is work that grows with a trace. Its argument and its result must be data that can cross to another thread.
import { dispatcher } from '~/core/rpc';
import { masked } from '~/core/session/masked';
import { readSession } from '~/engine/session-file/read';
import { FEATURE_JOBS, opened } from '~/features/jobs';

export const jobs = {
  readTables: (path: string) => readSession(path),
  openSession: (path: string) => readSession(path).then(opened).then(masked),
};

export const answerJob = dispatcher([jobs, ...FEATURE_JOBS]);
