// The programs of a captured frame, from what the trace knows of how each was made and built.
import { lastWhere } from '~/core/groups';
import type { CapturedObject } from '~/core/session/captured/objects';
import { digestText, textFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '~/features/trace/analysis/calls';
import type { CapturedRecords } from '~/features/trace/analysis/records/captured';
import type { Store } from './store';

export type Program = Extract<CapturedObject, { kind: 'program' }>;

const PLAIN = {
  kind: 'program',
  source: null,
  compiledOnly: false,
  headers: [],
  inputs: [],
} satisfies Partial<Program>;

export class Programs {
  /** By a program's row, the calls that built, compiled or linked it. */
  private readonly builds = new Map<number, number[]>();
  /** By its digest, the query that fetched a binary, as for a cache in the program's memory. */
  private readonly fetches = new Map<string, number>();

  /** `add` gives a program's number in the frame. */
  constructor(
    private readonly calls: Calls,
    private readonly codes: CapturedRecords['programs'],
    private readonly store: Store,
    private readonly add: (program: Program) => number,
  ) {
    const { calls: table, details } = calls.tables;
    for (let call = 0; call < calls.count; call++) {
      const { takesBuildOptions, operation } = calls.meaning(call);
      const program = table.object[call]!;
      if (takesBuildOptions && table.status[call] === 0) {
        if (!this.builds.get(program)?.push(call)) this.builds.set(program, [call]);
      } else if (operation === 'query-program') {
        const digest = details.value[table.detail[call]!];
        if (digest && !this.fetches.has(digestText(digest))) this.fetches.set(digestText(digest), call);
      }
    }
  }

  /** Gives the program as it was built when a call used it, or null if its code is not known. */
  numberOf(row: number, call: number): number | null {
    const made = this.fromSource(row, call, false);
    if (made) return made();
    const kept = this.codes.get(row);
    if (!kept) return null;
    // A binary that was linked would refuse the options of its link.
    const options = this.calls.objectFacts(row).origin === 'linked' ? '' : this.optionsOf(row, call);
    return this.add({ ...PLAIN, origin: kept.origin, code: this.store.add(kept.code), options });
  }

  private optionsOf(row: number, call: number): string {
    const build = lastWhere(this.builds.get(row), (each) => each <= call);
    return (build === undefined ? this.calls.objectFacts(row) : this.calls.facts(build)).options ?? '';
  }

  /** Gives what adds the program, so that nothing is added unless all that it links has its source. */
  private fromSource(row: number, call: number, isInput: boolean): (() => number) | null {
    const { calls, store } = this;
    const { origin, source, headers = [], inputs = [], digest } = calls.objectFacts(row);
    const options = this.optionsOf(row, call);
    if (origin === 'linked' && inputs.length > 0) {
      const link = calls.tables.objects.createdBy[row]!;
      const parts = inputs.flatMap(
        (input) => (input !== NONE && input < row && this.fromSource(input, link, true)) || [],
      );
      if (parts.length < inputs.length) return null;
      return () => this.add({ ...PLAIN, origin, code: null, options, inputs: parts.map((part) => part()) });
    }
    if (origin === 'source' && source) {
      const named = (): Program['headers'] =>
        headers.map(({ name, text }) => ({ name, code: store.add(textFacts(calls.tables, text).source ?? '') }));
      return () =>
        this.add({ ...PLAIN, origin, code: store.add(source), options, compiledOnly: isInput, headers: named() });
    }
    const fetch = this.fetches.get(digest ?? '') ?? NONE;
    const original = calls.tables.calls.object[fetch] ?? NONE;
    return original !== NONE && original < row ? this.fromSource(original, fetch, isInput) : null;
  }
}
