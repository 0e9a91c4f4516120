import fc from 'fast-check';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { EMPTY_FORMS } from '~/core/forms';
import { useFolder } from '~/e2e/support/use-board';
import { PageMemory } from './page-memory';
import { Preferences } from './preferences';

test('whatever the file holds, the settings can be read', () => {
  const file = join(useFolder(), 'settings.json');
  const defaults = new Preferences(file).read();
  const keyed = (keys, value) => fc.dictionary(fc.constantFrom(...keys), value);
  const form = keyed(Object.keys({ ...EMPTY_FORMS.run, ...EMPTY_FORMS.launch }), fc.jsonValue());
  const value = fc.oneof(fc.jsonValue(), keyed(Object.keys(EMPTY_FORMS), form));
  const texts = fc.oneof(fc.string(), fc.json(), keyed(Object.keys(defaults), value).map(JSON.stringify));
  const property = fc.property(texts, (text) => {
    rmSync(file, { force: true });
    writeFileSync(file, text);
    const { theme, forms } = new Preferences(file).read();
    expect(['system', 'light', 'dark']).toContain(theme);
    expect(Object.keys(forms.run)).toEqual(Object.keys(EMPTY_FORMS.run));
    expect(forms.launch.program).toBeTypeOf('string');
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test('a window keeps what a newer version and another window wrote', () => {
  const file = join(useFolder(), 'settings.json');
  const run = { quick: true, sizes: [4096] };
  writeFileSync(file, JSON.stringify({ future: 1, theme: 'sepia', zoom: 1, forms: { run } }));
  const [one, other] = [new Preferences(file), new Preferences(file)];
  expect(one.read()).toMatchObject({ theme: 'system', zoom: 1, forms: { run: { quick: true, sizes: '' } } });
  one.folder = '/one';
  other.set({ zoom: 2 });
  other.write();
  one.write();
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ future: 1, theme: 'sepia', zoom: 2, folder: '/one' });
});

test('settings that cannot be written still hold until the end', () => {
  const file = join(useFolder(), 'settings.json');
  mkdirSync(file);
  const complaint = vi.spyOn(console, 'error').mockImplementation(() => {});
  const preferences = new Preferences(file);
  preferences.set({ theme: 'dark' });
  preferences.write();
  expect(complaint).toHaveBeenCalledWith(expect.stringContaining('it is a folder'));
  expect(preferences.read().theme).toBe('dark');
});

test('no governor option and no value of a variable is written, or read', () => {
  const file = join(useFolder(), 'settings.json');
  const forms = {
    ...EMPTY_FORMS,
    run: { ...EMPTY_FORMS.run, governor: 'performance' },
    launch: {
      ...EMPTY_FORMS.launch,
      arguments: '-n 3 --password "hunter2 b" rtsp://me:hunter2@camera',
      environment: 'KEY=hunter2\naHVudGVyMg==\n DEBUG=a=b',
      capture: true,
    },
  };
  const preferences = new Preferences(file);
  new PageMemory(preferences).keep(forms);
  preferences.write();
  expect(readFileSync(file, 'utf8')).not.toMatch(/hunter2|aHVud|performance/);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  writeFileSync(file, JSON.stringify({ forms }));
  expect(new PageMemory(preferences).forms).toMatchObject({
    run: { governor: null },
    launch: {
      environment: '',
      forgottenVariables: ['KEY', 'DEBUG'],
      capture: false,
      arguments: '-n 3 --password "***" rtsp://***@camera',
    },
  });
  preferences.write();
  expect(readFileSync(file, 'utf8')).not.toContain('hunter2');
});
