// Only launches are judged. NVIDIA's driver gives zeros for a map that has nothing to move, and is otherwise sound.
import { meaningOf } from '~/features/trace/analysis/meanings';
import * as z from 'zod';
import type { Session } from '~/core/session/schema';
import { counted, withCommas } from '~/core/text';
import type { Evidence } from '../finding';
import type { Judgement, PatternRule, SessionRule } from '../rule';
import { hostClockCode } from '../snippets/launches';

const NAME = 'bad-timestamps';
/** The rule speaks when over this share of a trace's timed launches is invalid. The trace's notes tell of fewer. */
const STRAY_SHARE = 0.01;

function worded({ timestamps, trace }: Session, seen: Evidence[], isAll: boolean): Judgement {
  const failed = timestamps?.verdict === 'invalid' || timestamps?.verdict === 'partial';
  const tested = failed ? [{ text: `${trace ? 'Tested before the trace. ' : ''}${timestamps.reason}` }] : [];
  if (tested.length + seen.length === 0) return null;
  const some = isAll || timestamps?.verdict === 'invalid' ? 'The' : 'Some of the';
  return {
    verdict: `${some} driver's event timestamps are wrong: time your work with the host's clock instead.`,
    isCaveat: true,
    evidence: [...seen, ...tested],
    ...hostClockCode(),
    ...(trace ? {} : { next: { to: 'view', id: 'launch' } }),
  };
}

export const badTimestamps: SessionRule = {
  name: NAME,
  judge: (session) => (session.advice?.patterns[NAME] === undefined ? worded(session, [], false) : null),
};

/** `call` is the first launch with invalid stamps. */
const patternSchema = z.object({ timed: z.number(), invalid: z.number(), call: z.number() });

export const badTimestampsInTrace: PatternRule<z.infer<typeof patternSchema>> = {
  name: NAME,
  pattern: patternSchema,
  find({ calls, commands }, { trace }) {
    const launches = trace.apis.map((api) => meaningOf(api).launchesKernel);
    const found = { timed: 0, invalid: 0, call: 0 };
    commands.call.forEach((call, row) => {
      if (!launches[calls.api[call]!]) return;
      found.timed++;
      if (commands.fault[row] !== 0 && found.invalid++ === 0) found.call = call;
    });
    return found.invalid > STRAY_SHARE * found.timed ? found : null;
  },
  judge({ timed, invalid, call }, _, session) {
    const launches = counted(timed, 'timed launch', 'timed launches');
    const text = `The stamps of ${withCommas(invalid)} of the program's ${launches} are invalid, and left out.`;
    return worded(session, [{ text, call }], invalid === timed);
  },
};
