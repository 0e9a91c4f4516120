import * as z from 'zod';
import { undisturbedFrames } from '~/features/trace/analysis/loop/disturbed';
import { dvfsVerdict } from '~/features/dvfs/analysis';
import { underMode } from '~/features/governor/analysis';
import { textReader } from '~/core/diagnostics/reader';
import { warningText } from '~/core/diagnostics/warnings';
import type { Board } from '~/core/board';
import { capsText } from '~/features/board/analysis/clock-limits';
import { counted, listed } from '~/core/text';
import { formatCelsius, formatNs, formatShare } from '~/core/units/format';
import type { Finding } from '../finding';
import type { PatternRule, SessionRule } from '../rule';
import { frameNsIn, loopSpan, readingsIn, spanSchema } from '../session/loop';

const NAME = 'throttled';
const SLOWS = 'The device slows down under sustained load, as it does when it throttles.';
const NEXT: Finding['next'] = { to: 'view', id: 'board', page: 'session' };

/** A lack of voltage is known only at the start. A later dip reads as any other throttling. */
function verdictFor({ throttled, throttledBy }: Board): string {
  const cure =
    throttled && throttledBy.includes('voltage')
      ? 'give it a stronger power supply'
      : 'check its cooling and its power supply';
  return `The board was throttling, so these times may be longer than it can do: ${cure}, and measure again.`;
}

function startOf(board: Board): string[] {
  return board.throttled ? [`It was throttling from the start. ${capsText(board.domains) ?? ''}`.trim()] : [];
}

export const throttled: SessionRule = {
  name: NAME,
  judge(session) {
    if (session.advice?.patterns[NAME] !== undefined) return null;
    const marked = session.trace ? [] : session.results.filter(({ marks }) => marks.includes('throttled'));
    const experiments = listed([...new Set(marked.map(({ experiment }) => experiment))]);
    const reported = [
      ...startOf(session.board),
      ...session.warnings.flatMap((warning) =>
        warning.code === 'throttled' ? warningText(warning, textReader()) : [],
      ),
      ...(marked.length > 0 ? [`It throttled during ${counted(marked.length, 'result')}, of ${experiments}.`] : []),
    ];
    const dvfs = session.trace ? null : dvfsVerdict(underMode(session, 'present'));
    const texts = [...reported, ...(dvfs?.verdict === 'throttling' ? [dvfs.reason] : [])];
    if (texts.length === 0) return null;
    const evidence = texts.map((text) => ({ text }));
    return reported.length > 0
      ? { verdict: verdictFor(session.board), evidence, next: NEXT }
      : { verdict: SLOWS, evidence, next: { ...NEXT, page: 'dvfs' } };
  },
};

const patternSchema = z.object({
  /** The board was throttling in this share of the readings during the frames. */
  share: z.number(),
  /** The first unbroken stretch of throttling, and the median frame before it and in it. */
  span: spanSchema,
  coolNs: z.number().nullable(),
  hotNs: z.number().nullable(),
  celsius: z.number().nullable(),
});

export const throttledInTrace: PatternRule<z.infer<typeof patternSchema>> = {
  name: NAME,
  pattern: patternSchema,
  find(data, session, clocks) {
    const frames = undisturbedFrames(session.trace.frames, data.frames);
    const loop = loopSpan(frames);
    const readings = readingsIn(clocks, loop, 'throttled');
    const hot = readings.filter(({ value }) => value > 0);
    if (!hot[0]) return null;
    const startNs = hot[0].timeNs;
    const endNs = readings.find(({ timeNs, value }) => timeNs > startNs && value === 0)?.timeNs ?? loop.endNs;
    const heat = readingsIn(clocks, loop, 'celsius');
    // On a board with no cooling device, throttling has no readings until a limit first falls.
    const looks = new Set([...readings, ...readingsIn(clocks, loop, 'hz')].map(({ timeNs }) => timeNs));
    const wasCool = [...looks].some((timeNs) => timeNs < startNs);
    return {
      share: hot.length / looks.size,
      span: { startNs, endNs },
      coolNs: wasCool ? frameNsIn(frames, { startNs: loop.startNs, endNs: startNs }) : null,
      hotNs: frameNsIn(frames, { startNs, endNs }),
      celsius: heat.length > 0 ? heat.reduce((most, { value }) => Math.max(most, value), -Infinity) : null,
    };
  },
  judge({ share, span, coolNs, hotNs, celsius }, _, { board }) {
    const heat = celsius === null ? '' : `, at up to ${formatCelsius(celsius)}`;
    const text = `It throttled in ${formatShare(share)} of the readings during the frames${heat}.`;
    const change =
      coolNs === null || hotNs === null
        ? []
        : [{ text: `A frame took ${formatNs(coolNs)} before it began, and ${formatNs(hotNs)} while it lasted.`, span }];
    const start = startOf(board).map((each) => ({ text: each }));
    return { verdict: verdictFor(board), evidence: [{ text, span }, ...change, ...start], next: NEXT };
  },
};
