import { expect, test } from 'vitest';
import { parseRunOptions } from '~/core/settings';
import { CATALOG } from '~/features/experiments';
import { DEFAULT_FORM, optionsOf } from './form';
import { presetOf, presetsFor } from './presets';

test('each preset is a run of its own, of experiments and variants that exist', () => {
  const variants = CATALOG.flatMap((experiment) => experiment.variants.map(({ name }) => name));
  for (const { name, form } of presetsFor(CATALOG)) {
    expect(presetOf(form, CATALOG)?.name).toBe(name);
    expect(parseRunOptions(optionsOf(form, CATALOG), CATALOG).experiments.length).toBeGreaterThan(0);
    expect(variants).toEqual(expect.arrayContaining(form.omittedVariants));
  }
});

test('an edit makes a form custom only if it changes the run', () => {
  const nameOf = (changes) => presetOf({ ...DEFAULT_FORM, ...changes }, CATALOG)?.name;
  expect(nameOf({ budget: ' ', ticks: { alloc: true } })).toBe('Full');
  for (const changes of [{ sizes: '4K' }, { sizes: 'lots' }, { governor: 'performance' }, { ticks: { alloc: false } }])
    expect(nameOf(changes)).toBeUndefined();
});
