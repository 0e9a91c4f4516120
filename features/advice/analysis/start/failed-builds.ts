// Builds that failed, and what their logs say.
import * as z from 'zod';
import { statusName } from '~/core/opencl-status';
import { NONE } from '~/core/session/trace/tables';
import { clipped, counted, printable } from '~/core/text';
import type { Calls } from '~/features/trace/analysis/calls';
import { Role } from '~/features/trace/analysis/meanings';
import type { Draft } from '../rule';

export const failedBuildSchema = z.object({
  call: z.number(),
  api: z.string(),
  status: z.number(),
  /** This counts the programs that never built. The rest describes the first. */
  count: z.number(),
  /** These are the log's first errors, or else its first lines. An anonymous copy has them empty. */
  log: z.array(z.string()),
  /** These kernels are declared in its source. */
  kernels: z.array(z.string()),
});

export type FailedBuild = z.infer<typeof failedBuildSchema>;

const MOST_LINES = 4;
const LONGEST_LINE = 300;
const MOST_KERNELS = 4;
const KERNEL_HEAD = /\b(?:__)?kernel\s+(?:__attribute__\s*\(\(.{0,200}?\)\)\s*)?void\s+(\w{1,200})\s*\(/g;

export function tellingLines(log: string): string[] {
  const lines = log.split('\n').flatMap((line) => line.trim() || []);
  const errors = lines.filter((line) => /\berror\b/i.test(line));
  return (errors.length > 0 ? errors : lines).slice(0, MOST_LINES).map((line) => clipped(line, LONGEST_LINE));
}

/** A source that builds at the very next try, as with other options, has not failed. */
export function failedBuild(calls: Calls): FailedBuild | null {
  const { api, status, object } = calls.tables.calls;
  const failures = new Map<string, number>();
  const sourceOf = (call: number): number => calls.tables.objects.text[object[call]!] ?? NONE;
  let tries: { key: string; source: number }[] = [];
  for (let call = 0; call < calls.count; call++) {
    if (calls.roles[call] === Role.kernel && tries.length > 0) tries = [];
    if (calls.roles[call] !== Role.build) continue;
    const { takesBuildOptions, origin } = calls.meaning(call);
    // A cached binary that the driver refuses is simply built anew from its source.
    if (origin === 'binary' || calls.objectFacts(object[call]!).origin === 'binary') continue;
    if (status[call]! < 0) {
      const key = `${sourceOf(call)} ${calls.facts(call).options}`;
      if (!failures.has(key)) failures.set(key, call);
      tries.push({ key, source: sourceOf(call) });
    } else if (status[call] === 0 && takesBuildOptions) {
      for (const { key, source } of tries.splice(0)) if (source === sourceOf(call)) failures.delete(key);
    }
  }
  const [call] = failures.values();
  if (call === undefined) return null;
  const { source = '' } = calls.objectFacts(object[call]!);
  return {
    call,
    api: calls.header.apis[api[call]!] ?? '',
    status: status[call]!,
    count: failures.size,
    log: tellingLines(calls.facts(call).log ?? ''),
    kernels: [...new Set(Array.from(source.matchAll(KERNEL_HEAD), ([, name]) => name!))].slice(0, MOST_KERNELS),
  };
}

export function failedBuildEvidence({ call, api, status, count, log }: FailedBuild): Draft['evidence'] {
  const lines = log.filter(Boolean).map((line) => `The log says: ${printable(line)}`);
  return [
    { text: `${api} failed with ${statusName(status)}.`, call },
    ...(lines.length > 0 ? lines : ['The trace has no log of it. Ask clGetProgramBuildInfo for CL_PROGRAM_BUILD_LOG.']),
    count > 1 && `${counted(count - 1, 'other program')} failed to build too.`,
  ];
}
