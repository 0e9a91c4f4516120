// What an executor may rely on in a frame, beyond its schema. Each check throws an Error that names the fault.
import type { Capture, CapturedFrame } from '..';
import { regionBytes } from '../layout';
import type { Contents } from '../objects';
import { checkObject, expect, expectAlignment, memoryAt } from './objects';
import { StepChecker } from './steps';

/** A replay spends the host's gaps working, so a frame with more than an hour of them would seem to hang. */
const MOST_HOST_NS = 3600e9;

function within(part: string, check: () => void): void {
  try {
    check();
  } catch (error) {
    throw new Error(`${part} ${(error as Error).message}`);
  }
}

export function checkFrame(frame: CapturedFrame): void {
  const { objects, hostArrays, steps, results } = frame;
  expect(frame.firstStep < steps.length, 'the frame has no steps');
  const hostNs = steps.reduce((sum, { gapNs }) => sum + gapNs, frame.tailNs);
  expect(hostNs <= MOST_HOST_NS, "the frame has over an hour of the host's time");
  objects.forEach((_, at) => within(`object ${at}`, () => checkObject(objects, at)));
  hostArrays.forEach(({ alignment }, at) => within(`host array ${at}`, () => expectAlignment(alignment)));
  const checker = new StepChecker(frame);
  steps.forEach((step, at) => within(`step ${at} (${step.kind})`, () => checker.check(step, at)));
  within('the frame', () => checker.checkEnd());
  results.forEach(({ memory, got }, at) =>
    within(`result ${at}`, () => {
      checker.expectAlive(memory);
      expect(got.bytes === regionBytes(memoryAt(objects, memory)), 'has not the size of its memory');
    }),
  );
}

/** The contents that a frame cannot be played without, and those that it only compares with. */
export function contentsOf({ objects, steps, results }: CapturedFrame): { needed: Contents[]; expected: Contents[] } {
  const ofObjects = objects.flatMap((object) => {
    if (object.kind === 'program') return [object.code, object.source, ...object.headers.map(({ code }) => code)];
    return 'contents' in object ? object.contents : null;
  });
  const given = steps.map((step) => ('given' in step ? step.given : null));
  const got = [...steps, ...results].map((each) => ('got' in each ? each.got : null));
  return {
    needed: [...ofObjects, ...given].filter((each) => each !== null),
    expected: got.filter((each) => each !== null),
  };
}

/** This trusts that the bytes have the hashes that they are stored under. */
export function checkCapture({ frame, contents }: Capture): void {
  checkFrame(frame);
  const { needed, expected } = contentsOf(frame);
  expect(
    needed.every(({ hash }) => contents.has(hash)),
    'some contents are missing',
  );
  expect(
    [...needed, ...expected].every(({ hash, bytes }) => (contents.get(hash)?.length ?? bytes) === bytes),
    'some contents have the wrong size',
  );
}
