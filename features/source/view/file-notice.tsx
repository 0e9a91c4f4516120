// Says why a file's text is not beside its times, or which text is.
import type { ReactNode } from 'react';
import type { Session } from '~/core/session/schema';
import { printable } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { Notice } from '~/renderer/parts/notice';
import { useShared } from '~/renderer/shared-state';
import { MOST_FILE_BYTES, type Doubt, type FileAnswer, type Refusal } from '../analysis/text';

function sentences({ name, remote }: Session['host']): Record<Doubt | Refusal | 'on-board' | 'no-file', string> {
  return {
    missing: 'The file is not where it was.',
    'on-board': `The file is on ${remote}, which is not connected.`,
    'no-file': 'This code was given to Python as text, and has no file.',
    denied: 'You may not read this file.',
    'not-a-file': 'This is not an ordinary file.',
    'not-source': 'This does not look like source code, so it is shown only if you pick it yourself.',
    'not-text': 'This file is not text.',
    'too-large': `This file is over the limit of ${formatBytes(MOST_FILE_BYTES)}.`,
    slow: 'The file’s folder does not answer.',
    changed: 'The file is newer than the trace, so these times may not fit its lines.',
    'not-rebuilt':
      'The file is newer than the program, so these times may not fit its lines. Build it and trace again.',
    shorter: 'The file is shorter than the one that was traced, so these times do not fit its lines.',
    'other-machine': `The trace is from ${name}, so this machine’s file may be another.`,
  };
}

interface Props {
  answer: FileAnswer;
  act(call: 'locateSource' | 'vouchForSource'): void;
}

export function FileNotice({ answer, act }: Props): ReactNode {
  const host = useShared(({ session }) => session?.host);
  const cause = 'refusal' in answer ? answer.refusal : answer.doubt;
  if (!cause || !host) {
    const isEarlier = 'text' in answer && answer.isEarlier;
    return isEarlier && <Notice tone="note">This is the text as it was traced. The file has changed since.</Notice>;
  }
  const actions = (
    <>
      {'text' in answer && cause !== 'shorter' && (
        <button className="small" title="Put the times beside its lines" onClick={() => act('vouchForSource')}>
          It is the same text
        </button>
      )}
      <button className="small" onClick={() => act('locateSource')}>
        Locate…
      </button>
    </>
  );
  return (
    <Notice tone={'text' in answer ? 'warning' : 'note'} action={actions}>
      {printable(sentences(host)[cause])}
    </Notice>
  );
}
