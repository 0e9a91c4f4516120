// Tells kernels apart. A program built again from the same source and options is the same program.
import { digestText, type ObjectFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from './calls';
import { Numbering } from './numbers';
import { apiFor, Role } from './meanings';
import { unitsOf } from './program-sources';

interface Kernel {
  name: string;
  label: string;
  /** All kernels of one name share this number. */
  nameNumber: number;
  hasSource: boolean;
  /** What its program was made from: the source, the digest of a binary, or those of what was linked. Null if unknown. */
  code: string | null;
  /** The digest of the binary that was fetched of its program, as for a cache. Null if none was. */
  fetchedDigest: string | null;
  buildOptions: string;
  resources?: ObjectFacts['resources'];
}

/** Programs with equal keys have the same sources and options. */
interface Program {
  key: string;
  hasSource: boolean;
  options: string;
}

const UNKNOWN = '(unknown kernel)';

/** The kernels that were launched. */
export class Kernels {
  readonly list: Kernel[] = [];
  /** Places in `list` are kept by row of `objects` plus one, so that a launch of no known object has a place too. */
  private readonly numbers: Int32Array;

  constructor(private readonly calls: Calls) {
    const { objects } = calls.tables;
    this.numbers = new Int32Array(objects.kind.length + 1).fill(NONE);
    const [programs, names, kernels] = [new Numbering<string>(), new Numbering<string>(), new Numbering<string>()];
    const builds = new Map<number, number>();
    const programNumbers: number[] = [];
    const kernelPrograms: number[] = [];
    const fetchedDigests = new Map<number, string>();
    const programQuery = apiFor(calls.header.apis, 'query-program');
    const [linked, links] = [new Map<number, Program>(), new Numbering<string>()];
    const programOf = (program: number): Program => {
      const known = linked.get(program);
      if (known) return known;
      const { source, sourceText, headers, inputs, options: earlierOptions } = calls.objectFacts(program);
      const options = (builds.has(program) ? calls.facts(builds.get(program)!).options : earlierOptions) ?? '';
      const key = JSON.stringify([sourceText ?? objects.text[program], headers, options]);
      if (!inputs?.length) return { key, hasSource: source !== undefined, options };
      // What is linked was made earlier. Its options are those of its last compilation before the first launch.
      const parts = inputs.map((input) => programOf(input < program ? input : NONE));
      linked.set(program, {
        key: `linked ${links.of(JSON.stringify([parts.map((part) => part.key), options]))}`,
        hasSource: parts.every((part) => part.hasSource),
        options: [...new Set([...parts.map((part) => part.options), options])].filter(Boolean).join(' '),
      });
      return linked.get(program)!;
    };
    for (let call = 0; call < calls.count; call++) {
      const object = calls.tables.calls.object[call]!;
      if (calls.tables.calls.api[call] === programQuery) {
        const digest = calls.tables.details.value[calls.tables.calls.detail[call]!];
        if (digest) fetchedDigests.set(object, digestText(digest));
      }
      if (calls.roles[call] === Role.build) builds.set(object, call);
      if (calls.roles[call] !== Role.kernel || this.numbers[object + 1] !== NONE) continue;
      const program = objects.parent[object] ?? NONE;
      const { key, hasSource, options } = programOf(program);
      const programNumber = programs.of(hasSource ? key : `${program}`);
      const name = this.nameOf(object);
      const number = kernels.of(`${programNumber} ${name}`);
      this.numbers[object + 1] = number;
      programNumbers[number] = programNumber;
      kernelPrograms[number] ??= program;
      this.list[number] ??= {
        name,
        label: name,
        nameNumber: names.of(name),
        hasSource,
        code: this.codeOf(program),
        fetchedDigest: null,
        buildOptions: options,
      };
      this.list[number].resources ??= calls.objectFacts(object).resources;
    }
    const namesakes = new Int32Array(names.size);
    for (const { nameNumber } of this.list) namesakes[nameNumber]!++;
    this.list.forEach((kernel, number) => {
      kernel.fetchedDigest = fetchedDigests.get(kernelPrograms[number]!) ?? null;
      if (namesakes[kernel.nameNumber]! > 1) kernel.label += ` (program ${programNumbers[number]! + 1})`;
    });
  }

  /** The place in `list` of a launch's kernel. */
  numberOf(launch: number): number {
    return this.numbers[this.calls.tables.calls.object[launch]! + 1]!;
  }

  of(launch: number): Kernel {
    return this.list[this.numberOf(launch)]!;
  }

  private codeOf(program: number): string | null {
    const parts = unitsOf(this.calls.tables, program).map(({ source, digest }) => source ?? digest);
    return parts.includes(undefined) ? null : parts.join('\n');
  }

  private nameOf(object: number): string {
    if (this.calls.kindOf(object) === 'command-buffer') return '(command buffer)';
    return this.calls.objectFacts(object).name?.slice(0, 200) ?? UNKNOWN;
  }
}
