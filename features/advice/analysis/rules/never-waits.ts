import * as z from 'zod';
import { NONE } from '~/core/session/trace/tables';
import { formatNs } from '~/core/units/format';
import { Calls } from '~/features/trace/analysis/calls';
import { waitsIn } from '~/features/trace/analysis/loop/device-pace';
import { advice, type PatternRule } from '../rule';
import { framesAt } from '../walk';

const patternSchema = z.object({
  /** This is the last command of a frame, after which its wait belongs. */
  call: z.number(),
  /** This is how far the device was behind when the host had enqueued the last frame. */
  backlogNs: z.number(),
  /** The longest wait while the device worked through the frames, or NONE. */
  waitCall: z.number(),
  waitNs: z.number(),
});

export const neverWaits: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'never-waits',
  pattern: patternSchema,
  find(data, session) {
    if (session.trace.frames.enqueueNs === null) return null;
    const { startNs, endNs } = data.frames;
    const [frame] = framesAt(data, session, [startNs.length - 1]);
    const last = frame?.steps.filter((step) => step.queue !== NONE && !step.blocking && step.role !== 'flush').at(-1);
    if (!last) return null;
    const calls = new Calls({ header: session.trace, tables: data });
    let waitCall = NONE;
    const end = calls.firstFrom(endNs.at(-1)!);
    for (let call = calls.firstFrom(startNs[0]!); call < end; call++)
      if (waitsIn(calls, call) && calls.durationNs(call) > calls.durationNs(waitCall)) waitCall = call;
    const backlogNs = Math.max(0, endNs.at(-1)! - calls.endNs(last.call));
    return { call: last.call, backlogNs, waitCall, waitNs: calls.durationNs(waitCall) };
  },
  judge({ call, backlogNs, waitCall, waitNs }, _, { trace }) {
    const { medianNs, enqueueNs } = trace.frames;
    if (enqueueNs === null) return null;
    const fault =
      `The loop enqueues its frames without waiting for them, so a timer round a frame reads ${formatNs(enqueueNs)} ` +
      `where the device takes ${formatNs(medianNs)}`;
    return {
      verdict: `${fault}.`,
      fault,
      evidence: [
        { text: `When the last frame had been enqueued, the device was ${formatNs(backlogNs)} behind.`, call },
        waitNs > medianNs && {
          text: `This later call looks slow, at ${formatNs(waitNs)}, only because it waits for that backlog.`,
          call: waitCall,
        },
        advice(
          'To time a frame, wait for it, with clFinish or by reading its result. To keep the device busy, wait for the frame before instead. Neither makes the device faster.',
        ),
      ],
      aboutNs: medianNs,
    };
  },
};
