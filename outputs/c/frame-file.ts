// Writes frame.c, which has a captured frame's objects and calls.
import type { CapturedFrame } from '~/core/session/captured';
import { checked, type Draft } from './draft';
import { folded, unmarked } from './fold';
import { wrapped } from './layout';
import { makingOf, releaseLine, restoreLines, resultLine, TYPES } from './objects';
import { orderOf } from './order';
import { MADE_ONCE, StepWriter } from './steps';
import { comment, stringLiteral } from './text';

export interface FrameFacts {
  /** These lines are the file's opening comment. */
  heading: string[];
  device: string;
  siteOf(call: number): string | null;
}

/** Sorts the objects by when they are made: once, before each run, or by a step. */
function lifetimesOf({ objects, steps }: CapturedFrame): Record<'lasting' | 'renewed' | 'passing', number[]> {
  const named = (kind: 'create' | 'release'): Set<number> =>
    new Set(steps.flatMap((step) => (step.kind === kind ? step.object : [])));
  const [created, released] = [named('create'), named('release')];
  const [lasting, renewed, passing] = [new Set<number>(), [] as number[], [] as number[]];
  objects.forEach((object, number) => {
    const parent = 'parent' in object ? object.parent : null;
    const isKept = !created.has(number) && !released.has(number) && (parent === null || lasting.has(parent));
    if (isKept || MADE_ONCE.has(object.kind)) lasting.add(number);
    else (created.has(number) ? passing : renewed).push(number);
  });
  return { lasting: [...lasting], renewed, passing };
}

function definition(name: string, lines: readonly string[]): string[] {
  const declared = lines.includes('CHECK(error);') || lines.includes('  CHECK(error);') ? ['cl_int error;'] : [];
  return ['', `void ${name}(void) {`, ...[...declared, ...lines].map((line) => line && `  ${unmarked(line)}`), '}'];
}

function table(name: string, purpose: string, entries: readonly string[]): string[] {
  if (entries.length === 0) return [];
  return [
    '',
    comment(purpose),
    `static struct host ${name}[] = {`,
    ...entries.map((entry, at) => `  [${at}] = ${entry},`),
    '};',
  ];
}

function declarations(draft: Draft, eventCount: number): string[] {
  const byType = new Map<string, string[]>();
  draft.objects.forEach(({ kind }, number) => {
    const { type } = TYPES[kind];
    if (!byType.has(type)) byType.set(type, []);
    byType.get(type)!.push(draft.name(number));
  });
  return [
    ...[...byType].map(([type, names]) => `static ${type}${names.join(type.endsWith('*') ? ', *' : ', ')};`),
    ...(eventCount > 0 ? [`static cl_event event[${eventCount}];`] : []),
  ];
}

export function frameFile(draft: Draft, facts: FrameFacts): string {
  const { frame } = draft.capture;
  const { lasting, renewed, passing } = lifetimesOf(frame);
  const order = orderOf(frame);
  const writer = new StepWriter(draft, facts.siteOf);
  const finishes = lasting.flatMap((number) =>
    draft.objects[number]!.kind === 'queue' ? checked('clFinish', draft.name(number)) : [],
  );
  // A command may wait for one in a queue that has yet to be flushed.
  const finishing = [
    ...(finishes.length > 1 ? finishes.map((line) => line.replace('clFinish', 'clFlush')) : []),
    ...finishes,
  ];

  const setUp = lasting.flatMap((number) => makingOf(draft, number).create);
  const renewal = [
    ...lasting.flatMap((number) => restoreLines(draft, number)),
    ...renewed
      .map((number) => makingOf(draft, number))
      .flatMap(({ prepare, create, fill }) => [...prepare, ...create, ...fill]),
  ];
  const [lead, body] = [order.lead, order.frame].map((turns) => folded(turns.map((turn) => writer.statement(turn))));
  const closing = writer.closingLines();
  const results = frame.results
    .filter(({ memory }) => !writer.released.has(memory))
    .map(({ memory, got }) =>
      resultLine(draft, memory, got, `${draft.name(memory)} after the frame${writer.lastUse(memory)}`),
    );
  const releases = (numbers: number[]): string[] =>
    numbers.sort((a, b) => b - a).flatMap((number) => (writer.released.has(number) ? [] : releaseLine(draft, number)));
  const tables = Object.entries({ input: draft.inputs, output: draft.outputs }).flatMap(([name, { length }]) =>
    length > 0 ? name : [],
  );

  const lines = [
    ...facts.heading,
    ...(frame.objects.some(({ kind }) => kind === 'svm') ? ['#define CL_TARGET_OPENCL_VERSION 200'] : []),
    '#include "support.h"',
    '',
    `const char captured_device[] = ${stringLiteral(facts.device)};`,
    '',
    ...declarations(draft, writer.eventCount),
    ...table('input', 'These hold what the host gives.', draft.inputs),
    ...table('output', 'These take what the host gets, in the order of the calls.', draft.outputs),
    ...definition('set_up', [...tables.map((name) => `allocate_${name}s(${name}, COUNT(${name}));`), ...setUp]),
    ...definition('before_frame', [
      ...writer.preparations,
      ...renewal,
      ...(lead!.length > 0 ? [comment('These calls led up to the frame.'), ...lead!] : []),
      ...(lead!.length > 0 && order.leadCanFinish ? finishing : []),
    ]),
    ...definition('frame', [...body!, comment("The frame's time ends when the device is done."), ...finishing]),
    ...definition('after_frame', [
      ...closing,
      ...results,
      ...(writer.eventCount > 0 ? ['for (size_t i = 0; i < COUNT(event); i++) CHECK(clReleaseEvent(event[i]));'] : []),
      ...releases([...renewed, ...passing]),
    ]),
    ...definition('clean_up', [...releases(lasting), ...tables.map((name) => `free_hosts(${name}, COUNT(${name}));`)]),
  ];
  return `${[...lines.slice(0, facts.heading.length), ...lines.slice(facts.heading.length).flatMap(wrapped)].join('\n')}\n`;
}
