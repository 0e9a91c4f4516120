// What the comparison set keeps of a session. Its tables, which can run to gigabytes, are let go.
import { basename } from 'node:path';
import { digestOf, type Digest } from './analysis/digest';
import type { Recording } from '~/core/session/events';
import { SESSION_EXTENSION } from '~/core/session/file-name';
import { masked } from '~/core/session/masked';
import { kindOf } from '~/core/session/subject';
import { readSession } from '~/engine/session-file/read';
import { revised } from '~/features/trace/analysis/revise';

export interface Entry {
  name: string;
  digest: Digest;
  /** This is the same for a session and for its file, whatever their titles. */
  identity: string;
}

function entryOf(given: Recording, fileName: string | null): Entry {
  const recording = masked(given);
  const { title, startedAt, durationNs, trace } = recording.session;
  const results = recording.session.trace ? [] : recording.session.results;
  const stem = fileName && basename(fileName, `.${SESSION_EXTENSION}`);
  return {
    name: title.trim() || stem || kindOf(recording.session),
    digest: digestOf(recording),
    identity: JSON.stringify([startedAt, durationNs, trace?.frames.medianNs, results.map(({ medianNs }) => medianNs)]),
  };
}

export const jobs = {
  digestFile: async (path: string) => entryOf(revised(await readSession(path)), basename(path)),
  digestRecording: ({ recording, fileName }: { recording: Recording; fileName: string | null }) =>
    entryOf(recording, fileName),
};
