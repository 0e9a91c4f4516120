// What the options for faster maths did, in sentences.
import type { MathsTrial } from '~/core/session/workbench';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import { speedUpInterval } from './answer';
import { describeDifference } from './difference';

export function mathsSentence(trial: MathsTrial): string {
  const { option, medianNs, speedUp, verdict, outputHolds, differences } = trial;
  if (medianNs === null || speedUp === null) return `${option}: the kernel did not build or run with it.`;
  const figures = [formatNs(medianNs), formatSpeed(1 / speedUp), speedUpInterval(trial)].filter(Boolean);
  const opening = verdict === 'cannot tell' ? `Cannot tell whether ${option} helps` : `${option} ${verdict}`;
  const speed = `${opening}: ${figures.join(', ')}.`;
  const changes = differences
    .filter(({ differing }) => differing > 0)
    .map((each) => describeDifference(each.argument, each));
  if (changes.length === 0) {
    return `${speed} ${outputHolds ? 'On these inputs the output is the same.' : 'Not all of the output could be compared.'}`;
  }
  return outputHolds
    ? `${speed} On these inputs the output differs only as rounding explains: ${changes.join('; ')}.`
    : `${speed} It changes the output, so it is not recommended: ${changes.join('; ')}.`;
}
