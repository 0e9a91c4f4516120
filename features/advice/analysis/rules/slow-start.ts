import * as z from 'zod';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { counted, listed, printable } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import { advice, type PatternRule } from '../rule';
import { buildCosts, type ProgramCost } from '../start/builds';
import { sumOf } from '../steps';
import { wholeTrace } from '../walk';

const groupSchema = z.object({ count: z.number(), ns: z.number() });

const schema = z.object({
  /** This is the start-up, or the whole run if that has no loop. */
  wholeNs: z.number(),
  built: groupSchema,
  deferred: z.object({ ns: z.number(), call: z.number() }),
  /** These are the costliest programs, with their first kernels and the number of the others. */
  longest: z.array(z.object({ ns: z.number(), call: z.number(), kernels: z.array(z.string()), others: z.number() })),
  unused: groupSchema,
  fromBinary: groupSchema,
});

type SlowStart = z.infer<typeof schema>;

/** A wait breaks a user's flow from one second, and loses their attention from ten (Nielsen, Usability Engineering, 5.5). */
const [NOTICED_NS, ENDURED_NS] = [1e9, 10e9];
/** Every program must build something, and one small build takes an LLVM-based driver up to about this long on a board. */
const ORDINARY_BUILD_NS = 3e9;
/** A loop starts only once, so a few builds before it are ordinary too. */
const FEW_PROGRAMS = 4;
const LEAST_SHARE_OF_START = 0.25;
const [MOST_PROGRAMS_NAMED, MOST_KERNELS_NAMED] = [3, 2];

function leastNs(programs: number, hasLoop: boolean): number {
  if (hasLoop) return programs > FEW_PROGRAMS ? ORDINARY_BUILD_NS : ENDURED_NS;
  return programs > 1 ? NOTICED_NS : ORDINARY_BUILD_NS;
}

function find(data: TraceData, session: TraceSession): SlowStart | null {
  const { frames, startUp } = session.trace;
  const { calls, kernels } = wholeTrace(data, session);
  const hasLoop = frames.loop !== 'none';
  const wholeNs = hasLoop ? (startUp?.endNs ?? 0) : calls.lastNs;
  if (wholeNs < NOTICED_NS) return null;
  const { programs, buildNs, deferredNs, deferredCall } = buildCosts(calls, kernels, wholeNs);
  if (buildNs + deferredNs < Math.max(leastNs(programs.length, hasLoop), LEAST_SHARE_OF_START * wholeNs)) return null;
  const costOf = (each: ProgramCost): number => each.buildNs + each.deferredNs;
  const groupOf = (some: ProgramCost[]): SlowStart['built'] => ({ count: some.length, ns: sumOf(some, costOf) });
  // With a loop, a program that start-up does not use may be launched later.
  const everLaunched = new Set(kernels.list.map(({ name }) => name));
  const isUnused = (each: ProgramCost): boolean => !each.kernels.some((name) => everLaunched.has(name));
  return {
    wholeNs,
    built: { count: programs.length, ns: buildNs },
    deferred: { ns: deferredNs, call: deferredCall },
    longest: programs
      .sort((a, b) => costOf(b) - costOf(a))
      .slice(0, MOST_PROGRAMS_NAMED)
      .map((each) => ({
        ns: costOf(each),
        call: each.call,
        kernels: each.kernels.slice(0, MOST_KERNELS_NAMED),
        others: Math.max(0, each.kernels.length - MOST_KERNELS_NAMED),
      })),
    unused: groupOf(programs.filter(isUnused)),
    fromBinary: groupOf(programs.filter(({ isFromBinary }) => isFromBinary)),
  };
}

function programText({ kernels, others }: SlowStart['longest'][number]): string {
  if (kernels.length === 0) return 'A program of which no kernel was made';
  return `The program of ${listed([...kernels.map(printable), ...(others > 0 ? [counted(others, 'other kernel')] : [])])}`;
}

export const slowStart: PatternRule<SlowStart> = {
  name: 'slow-start',
  pattern: schema,
  find,
  judge({ wholeNs, built, deferred, longest, unused, fromBinary }, _, { trace }) {
    const hasLoop = trace.frames.loop !== 'none';
    const ns = Math.min(wholeNs, built.ns + deferred.ns);
    const matters = (partNs: number): boolean => partNs >= 0.1 * ns;
    const isCached = fromBinary.ns > ns / 2;
    const remedy = isCached ? 'load only those that are needed, on another thread' : 'keep the binaries in a cache';
    const fault =
      `Building ${counted(built.count, 'program')} takes ${formatNs(ns)} of the ${formatNs(wholeNs)} ` +
      `${hasLoop ? 'start-up' : 'run'} (${formatShare(ns / wholeNs)})`;
    return {
      verdict: `${fault}: ${remedy}.`,
      ...{ fault, traced: { variant: isCached ? 'cached' : 'source' } },
      evidence: [
        ...longest.map((each) => ({ text: `${programText(each)} takes ${formatNs(each.ns)}.`, call: each.call })),
        matters(deferred.ns) && {
          text: `Of all that, ${formatNs(deferred.ns)} is first launches waiting on an idle device, which is how a driver's deferred compiling looks.`,
          call: deferred.call,
        },
        matters(unused.ns) &&
          advice(
            `No kernel was launched from ${counted(unused.count, 'program')}, built in ${formatNs(unused.ns)}: build each when it is first needed.`,
          ),
        isCached
          ? `${counted(fromBinary.count, 'program')} came from binaries already, which the driver still takes ${formatNs(fromBinary.ns)} to prepare.`
          : advice(
              'Save CL_PROGRAM_BINARIES after a build, and load it with clCreateProgramWithBinary while the source, options, device and driver are the same. If the program or the driver has such a cache, it was cold or cannot be written: trace again to see.',
            ),
      ],
      kernel: longest[0]?.kernels[0],
      // Before a loop, what every frame costs comes first.
      ...(!hasLoop && { aboutNs: ns, parts: ['host', 'launch'] }),
    };
  },
};
