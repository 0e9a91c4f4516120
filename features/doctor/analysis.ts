import type { Check, WindowCheck } from '~/core/doctor';
import { counted, listed } from '~/core/text';

/** Problems come before warnings. Each kind keeps the doctor's order, in which the first is the first to fix. */
export function faultsOf<Each extends Check>(checks: readonly Each[]): Each[] {
  return ['problem', 'warning'].flatMap((kind) => checks.filter(({ status }) => status === kind));
}

/** Two faults may have one cure, whose commands are then given once. */
export function withoutRepeatedFixes(faults: readonly WindowCheck[]): WindowCheck[] {
  return faults.map((fault, at) => {
    const given = faults.slice(0, at).flatMap(({ commands }) => commands ?? []);
    const isRepeated = fault.commands?.length && fault.commands.every((command) => given.includes(command));
    return isRepeated ? { ...fault, fix: 'See above.', commands: [] } : fault;
  });
}

/** `machine` starts the sentence. */
export function doctorAnswer(checks: readonly Check[], machine: string): string {
  const counts = ['problem', 'warning'].flatMap((kind) => {
    const { length } = checks.filter(({ status }) => status === kind);
    return length > 0 ? counted(length, kind) : [];
  });
  return counts.length > 0 ? `${machine} has ${listed(counts)}.` : `${machine} is ready to measure.`;
}
