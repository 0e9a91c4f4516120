import type { ExperimentInfo } from '~/core/session/schema';
import { DEFAULT_FORM, errorsOf, optionsOf, type Form } from './form';

export interface Preset {
  name: string;
  summary: string;
  form: Form;
}

/** A preset is a filled-in form, so the details always show what it does. */
export function presetsFor(catalog: readonly ExperimentInfo[]): Preset[] {
  const only = (...names: string[]): Form['ticks'] =>
    Object.fromEntries(catalog.map(({ name }) => [name, names.includes(name)]));
  const preset = (name: string, summary: string, changes: Partial<Form>): Preset => ({
    name,
    summary,
    form: { ...DEFAULT_FORM, ...changes },
  });
  return [
    preset('Quick', 'A first look at allocation, transfers, frames and launches', { quick: true }),
    preset('Full', 'Every experiment at every size, with narrower intervals', {}),
    preset('Camera frame', 'A 1080p NV12 frame’s path: copied, mapped or imported', { ticks: only('frame') }),
    preset('Clocks and governors', 'How clocks wake, and what the performance governor saves', {
      quick: true,
      ticks: only('frame', 'launch', 'dvfs'),
      omittedVariants: ['sustained'],
      governor: 'compare',
    }),
    preset('Sustained load', 'Whether the speed holds as the board heats up', {
      ticks: only('dvfs'),
      omittedVariants: ['from-idle', 'paced'],
      sustain: '2min',
    }),
  ];
}

/** Gives the preset that measures just what the form does, however that is typed. */
export function presetOf(form: Form, catalog: readonly ExperimentInfo[]): Preset | undefined {
  if (Object.keys(errorsOf(form, catalog)).length > 0) return undefined;
  const meaning = (each: Form): string =>
    JSON.stringify(optionsOf({ ...each, budget: each.budget.trim() || DEFAULT_FORM.budget }, catalog));
  return presetsFor(catalog).find((preset) => meaning(preset.form) === meaning(form));
}
