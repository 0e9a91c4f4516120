// How far the figures can be trusted, and what went wrong on the way to them.
import type { ReactNode } from 'react';
import { worded } from '~/core/diagnostics/warnings';
import type { Session } from '~/core/session/schema';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { Tip } from '~/renderer/parts/tip';
import { useDiagnosticReader } from '~/renderer/shared-state';
import { isUnbannered } from '~/renderer/shell/banners';
import { groupsOf } from '../analysis/brief';
import type { Advice } from '../analysis/finding';
import { unsaidWarnings } from '../analysis/session/restated';

/** The first sentence of each of these warnings says enough, and nothing is broken. */
const CAVEATS = ['busy-machine', 'cpu-device', 'no-lines', 'unpinned', 'in-process', 'already-performance'];

interface Props {
  session: Session;
  advice: Advice | null;
}

/** Each caveat is one line, with the rest in its tooltip. What a banner says is not said again. */
export function Caveats({ session, advice }: Props): ReactNode {
  const hasBanner = session.warnings.some(({ code }) => code === 'cpu-fallback');
  const found = (advice ? groupsOf(advice).caveats : []).map(({ rule, verdict, evidence }) => ({
    code: rule,
    sentences: [verdict, ...evidence.map(({ text }) => text)],
  }));
  const warned = worded(unsaidWarnings(session, advice?.findings ?? []), useDiagnosticReader(session))
    .filter(({ code }) => CAVEATS.includes(code))
    .map(({ code, message }) => ({ code, sentences: message.split(/(?<=\.) (?=[A-Z])/) }));
  return [...found, ...warned]
    .filter(({ code }) => !(hasBanner && code === 'cpu-device'))
    .map(({ sentences: [first, ...rest] }, at) => (
      <p key={at} className="caveat" role="note">
        {first} <Tip about="this caveat">{rest.join(' ')}</Tip>
      </p>
    ));
}

/** The warnings that no banner, finding or caveat has told of. */
export function UnsaidWarnings({ session, advice }: Props): ReactNode {
  const warnings = unsaidWarnings(session, advice?.findings ?? []);
  const shows = (code: string): boolean => isUnbannered(code) && !CAVEATS.includes(code);
  return <SessionWarnings session={{ ...session, warnings }} shows={shows} />;
}
