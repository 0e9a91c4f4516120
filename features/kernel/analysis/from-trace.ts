// A traced kernel, as the workbench takes it.
import { InputError } from '~/core/errors';
import { counted, listed } from '~/core/text';
import type { RecordedTrace } from '~/core/session/trace/header';
import { callFacts, objectFacts, type ObjectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import { meaningOf } from '~/features/trace/analysis/meanings';
import { includedFiles, unitsOf } from '~/features/trace/analysis/program-sources';
import { formatOverride } from './argument';
import type { KernelOptions } from '~/core/session/kernel-options';
import { tracedArguments } from './traced-arguments';

/** A kernel for the workbench, with what it could not bring along; or why there is none. */
export type KernelOffer = { kernel: KernelOptions; notes: string[] } | { reason: string };

const NO_SOURCE: Record<Exclude<ObjectFacts['origin'], 'source' | 'linked' | undefined>, string> = {
  binary: 'was built from a binary, so the trace has no source. Clear the program’s kernel cache and trace it again',
  il: 'was built from SPIR-V, so the trace has no source',
  'built-in': 'is built into the driver, and has no source',
};

interface Unit {
  source: string;
  options: string;
}

/** The last good build before the kernel was made, which may lie before a window. Builds come early, so the scan is short. */
function optionsOf({ header, tables }: RecordedTrace, program: number, before: number): string {
  const { calls, objects } = tables;
  const builds = header.apis.map((name) => meaningOf(name).takesBuildOptions);
  for (let call = before; call >= Math.max(0, objects.createdBy[program] ?? 0); call--) {
    if (calls.object[call] === program && builds[calls.api[call] ?? NONE] && calls.status[call] === 0) {
      return callFacts(tables, call).options ?? '';
    }
  }
  return objectFacts(tables, program).options ?? '';
}

/** A program's source, or that of each program linked into it. `found` is the source of a binary, if that is known. */
export function sourcesOf(trace: RecordedTrace, program: number, before: number, found?: string): Unit[] {
  if (found !== undefined) return [{ source: found, options: optionsOf(trace, program, before) }];
  return unitsOf(trace.tables, program).map(({ origin, source, program: own, linkedInto }) => {
    if (origin && origin !== 'source' && origin !== 'linked') throw new InputError(NO_SOURCE[origin]);
    if (!source) throw new InputError('comes from a program whose source is not in the trace');
    return { source, options: optionsOf(trace, own, trace.tables.objects.createdBy[linkedInto] ?? before) };
  });
}

/** The middle one of the launches that have the commonest work size, and how many sizes there are. */
function typicalLaunch({ header, tables }: RecordedTrace, kernel: number): { call: number; sizes: number } {
  const { calls, details } = tables;
  const launches = header.apis.map((name) => meaningOf(name).launchesKernel);
  const bySize = new Map<string, number[]>();
  // Each distinct text is parsed once, however many launches share it.
  const byText = new Map<number | undefined, number[]>();
  for (let call = calls.object.indexOf(kernel); call >= 0; call = calls.object.indexOf(kernel, call + 1)) {
    if (!launches[calls.api[call] ?? NONE] || calls.status[call] !== 0) continue;
    const text = details.text[calls.detail[call] ?? NONE];
    let alike = byText.get(text);
    if (!alike) {
      const { global, local } = callFacts(tables, call);
      const size = `${global} ${local}`;
      alike = bySize.get(size) ?? [];
      bySize.set(size, alike);
      byText.set(text, alike);
    }
    alike.push(call);
  }
  const commonest = [...bySize.values()].reduce((most, alike) => (alike.length > most.length ? alike : most), []);
  const call = commonest[commonest.length >> 1];
  if (call === undefined) throw new InputError('was never launched, so its work size and arguments are unknown');
  return { call, sizes: bySize.size };
}

function offerOf(trace: RecordedTrace, kernel: number, name: string | undefined, launch: number | null): KernelOffer {
  if (trace.header.anonymous) throw new InputError('has had its source and arguments left out of this copy');
  const { objects } = trace.tables;
  const units = sourcesOf(trace, objects.parent[kernel] ?? NONE, objects.createdBy[kernel] ?? NONE);
  const { call, sizes } = launch === null ? typicalLaunch(trace, kernel) : { call: launch, sizes: 1 };
  const { global = [1], local, globalOffset } = callFacts(trace.tables, call);
  const { overrides, notes } = tracedArguments(trace, call);
  const source = units.map((unit) => unit.source).join('\n');
  const options = [...new Set(units.map((unit) => unit.options.trim()).filter(Boolean))];

  if (sizes > 1) notes.push(`It was launched with ${counted(sizes, 'work size')}; this is the commonest.`);
  if (globalOffset?.some((offset) => offset > 0)) {
    notes.push(`It was launched at the offset ${globalOffset.join(', ')}; the workbench starts at 0.`);
  }
  if (units.length > 1) {
    notes.push(`It was linked from ${units.length} programs. Their sources and options are joined here into one.`);
  }
  const included = includedFiles(source);
  if (included.length > 0) {
    const files = listed(included.slice(0, 5));
    notes.push(
      `A trace holds no included files (${files}). Give their folder’s full path with -I in the build options.`,
    );
  }
  return {
    kernel: {
      source,
      name,
      global: global.join('x'),
      args: overrides.map(formatOverride),
      buildOptions: options.join(' '),
      alsoLocal: local?.join('x'),
    },
    notes,
  };
}

/**
 * `kernel` is a row of the trace's `objects`, and `call` one of `calls`. Unless that is a launch of the kernel, a typical
 * one is taken. Arguments are given by index, since a trace knows no signature.
 */
export function kernelFromTrace(trace: RecordedTrace | null, kernel: number, call = NONE): KernelOffer {
  if (!trace || OBJECT_KINDS[trace.tables.objects.kind[kernel] ?? NONE] !== 'kernel') {
    return { reason: 'The session on show has no such kernel.' };
  }
  const { name } = objectFacts(trace.tables, kernel);
  const { calls } = trace.tables;
  const isLaunch =
    calls.object[call] === kernel && meaningOf(trace.header.apis[calls.api[call] ?? NONE]).launchesKernel;
  try {
    return offerOf(trace, kernel, name, isLaunch && calls.status[call] === 0 ? call : null);
  } catch (error) {
    if (error instanceof InputError) return { reason: `${name ?? 'The kernel'} ${error.message}.` };
    throw error;
  }
}
