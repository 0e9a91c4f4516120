// What a trace learns of an object after it was made: a kernel's resources at a launch, and a program's headers.
import { CL } from '~/core/opencl-constants';
import type { ObjectFacts } from '~/core/session/trace/facts';
import { littleEndian, numberAnswer, type Answers } from './driver-answers';
import type { Fields } from './fields';
import { TAG } from './format';

/** `results` are those of the launch `call`. */
export function kernelResources(call: number, results: Fields): ObjectFacts {
  const answers: Answers = new Map();
  for (const { tag, query, data } of results.all()) if (tag === TAG.INFO) answers.set(query, data);
  const number = (query: keyof typeof CL): number | undefined =>
    answers.has(CL[query]) ? numberAnswer(answers, query) : undefined;
  // The three sides are as wide as the traced program's size_t, and are 0 unless the kernel requires a size.
  const sides = answers.get(CL.KERNEL_COMPILE_WORK_GROUP_SIZE) ?? new Uint8Array();
  const width = Math.floor(sides.length / 3);
  const required = [0, 1, 2].map((at) => Number(littleEndian(sides.subarray(at * width, (at + 1) * width))));
  return {
    resources: {
      call,
      privateBytes: number('KERNEL_PRIVATE_MEM_SIZE'),
      localBytes: number('KERNEL_LOCAL_MEM_SIZE'),
      spillBytes: number('KERNEL_SPILL_MEM_SIZE_INTEL'),
      preferredMultiple: number('KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE'),
      mostGroupItems: number('KERNEL_WORK_GROUP_SIZE'),
      requiredLocal: required[0] ? required : undefined,
    },
  };
}

/** `given` are the arguments of clCompileProgram. `textOf` gives the row of `texts` with a program's source. */
export function programHeaders(given: Fields, textOf: (key: number) => number): ObjectFacts['headers'] {
  const names = [...given.all()].filter(({ tag }) => tag === TAG.NAME);
  return names.map(({ data }, at) => ({
    name: new TextDecoder().decode(data),
    text: textOf(given.key(TAG.OTHER, at)),
  }));
}
