// What a session keeps for advice: what was seen in the trace, and what was then measured. Findings follow from it.
import * as z from 'zod';
import { tuningSchema } from './tuning';

/** An A/B benchmark sets a program's present pattern against its alternatives, on the traced device. */
const savedBenchmarkSchema = z.object({
  /** `benchmarkIds` and rounds.arrow refer to the benchmark by this number. */
  id: z.int32(),
  /** This names the proxy that ran it, from features/advice/measure/proxies. */
  proxy: z.string(),
  /** The proxy ran with these sizes, flags and counts. */
  params: z.json(),
  /** For each variant without rounds, this says why it has none. */
  lacks: z.record(z.string(), z.string()),
  /** The device cannot run these variants of `lacks`, however long it is measured. */
  unsupported: z.record(z.string(), z.boolean()).optional(),
  /** It was judged this often, if it was measured for longer because it could not be told. Its intervals are then 99%. */
  looks: z.number().int().positive().optional(),
});

const benchmarkSchema = savedBenchmarkSchema.extend({
  /** For each variant and metric, these are the rounds' medians in nanoseconds. Rounds line up across variants. */
  rounds: z.record(z.string(), z.record(z.string(), z.array(z.number()))),
});

/** This is the record as session.json holds it. The benchmarks' rounds are in rounds.arrow. */
export const savedAdviceSchema = z.object({
  /** For each rule, this is what it found in the trace's tables. The rule's own schema describes it. */
  patterns: z.record(z.string(), z.json()),
  /** For each rule that could not look, this says why. */
  failures: z.record(z.string(), z.string()),
  /** For each rule, these are the ids of the benchmarks that it asked for. One that was not measured may be missing. */
  benchmarkIds: z.record(z.string(), z.array(z.int32().nullable())),
  benchmarks: z.array(savedBenchmarkSchema),
  /** The benchmarks were pinned to these CPUs. It is null if they could use any. */
  cpus: z.array(z.number().int()).nullable(),
  /** This says why nothing, or not all, could be measured. It is null if all was, or if no rule asked. */
  unmeasured: z.string().nullable(),
  durationNs: z.number().nonnegative(),
  /** This is present once a captured frame has been replayed with changes. */
  tuning: tuningSchema.optional(),
});

export const adviceRecordSchema = savedAdviceSchema.extend({ benchmarks: z.array(benchmarkSchema) });

export type Benchmark = z.infer<typeof benchmarkSchema>;
export type AdviceRecord = z.infer<typeof adviceRecordSchema>;

/** A rule asks for a benchmark with this. */
export interface BenchmarkRequest extends Pick<Benchmark, 'id' | 'proxy' | 'params'> {
  /** The first variant is the present pattern. */
  variants: string[];
  /** One variant holds this much memory. */
  bytes: number;
  /** The fix could save at most this much of a frame. The largest upper bounds are measured first. */
  upperBoundNs: number;
  /** This many rounds are taken, if there is time. Without it they go on until they are precise. */
  rounds?: number;
}

export const STOPPED = 'The measuring was stopped.';

export function hasRounds(benchmark: Benchmark | undefined): boolean {
  return Object.keys(benchmark?.rounds ?? {}).length > 0;
}

export function benchmarkWithId(benchmarks: readonly Benchmark[], id: number | null): Benchmark | undefined {
  return benchmarks.find((benchmark) => benchmark.id === id);
}

/** Gives a rule's benchmarks in the order in which it asked for them. One that was not measured is undefined. */
export function benchmarksOf({ benchmarkIds, benchmarks }: AdviceRecord, rule: string): (Benchmark | undefined)[] {
  return (benchmarkIds[rule] ?? []).map((id) => benchmarkWithId(benchmarks, id));
}

/** Gives the result of a request that never had its turn. */
export function notRun({ id, proxy, params, variants }: BenchmarkRequest, reason: string): Benchmark {
  return { id, proxy, params, rounds: {}, lacks: Object.fromEntries(variants.map((variant) => [variant, reason])) };
}
