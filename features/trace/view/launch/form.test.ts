import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeSession } from '~/e2e/support/sessions';
import { parseTraceOptions } from '../../analysis/options';
import { missingFrom, optionsFrom } from '../../analysis/relaunch';
import { EMPTY_FORM, errorsOf, formOf, optionsOf, splitArguments } from './form';

test('arguments are grouped as in a shell, and never expanded', () => {
  expect(splitArguments(String.raw`a "b c" d\ e '' $HOME "${'${x}'} \"q\"" *.png #1 ~ it\'s '|'`)).toEqual([
    ...['a', 'b c', 'd e', '', '$HOME', '${x} "q"', '*.png', '#1', '~', "it's", '|'],
  ]);
});

test('any words survive each way of quoting them', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a $#*?\'"\\|&;<>(){}~`é'), minLength: 1 });
  const quotings = [
    (text) => `'${text.replaceAll("'", `'\\''`)}'`,
    (text) => `"${text.replace(/["\\]/g, '\\$&')}"`,
    (text) => text.replace(/./g, '\\$&'),
  ];
  fc.assert(
    fc.property(fc.array(word), (words) => {
      for (const quote of quotings) expect(splitArguments(words.map(quote).join(' '))).toEqual(words);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('each field names what is wrong with it', () => {
  expect(errorsOf({ ...EMPTY_FORM, arguments: 'a > b', environment: 'A=1\nB', budget: 'soon' })).toEqual({
    arguments: expect.stringContaining('">"'),
    environment: expect.stringContaining('"B"'),
    budget: expect.stringContaining('soon'),
  });
  expect(errorsOf({ ...EMPTY_FORM, arguments: '"a b' }).arguments).toContain('not closed');
});

test('a program is not started with the mask of a forgotten secret', () => {
  for (const line of ['--password ***', 'rtsp://***@camera', '-u ***', '***@camera'])
    expect(errorsOf({ ...EMPTY_FORM, arguments: line }).arguments, line).toContain('Type each again');
  expect(errorsOf({ ...EMPTY_FORM, arguments: '--banner *** --password mine' })).toEqual({});
});

function sessionOf({ settings, budgetNs }, more = {}) {
  return {
    ...makeSession(),
    settings: { budgetNs, governor: null },
    trace: { settings, window: null, lines: [], sites: [] },
    ...more,
  };
}

test('a form that is filled from a launch gives that launch again', () => {
  const word = fc.string({ unit: fc.constantFrom(...'a $#*?\'"\\|&;=é') });
  const options = fc.record(
    {
      command: fc.array(word).map((words) => ['./app', ...words]),
      environment: fc.array(word.map((value) => `NAME=${value}`)),
      folder: fc.constant('/my work'),
      deviceTimes: fc.constantFrom('auto', 'sampled', 'all', 'off'),
      frameKernel: fc.constant('blur'),
      budget: fc.constantFrom('30fps', '1us', '2s'),
      limit: fc.constantFrom('1G', '1.3M', '20M'),
      advice: fc.boolean(),
      capture: fc.boolean(),
    },
    { requiredKeys: ['command'] },
  );
  fc.assert(
    fc.property(options, (given) => {
      const plan = parseTraceOptions(given);
      expect(parseTraceOptions(optionsOf(formOf(optionsFrom(sessionOf(plan), plan))))).toEqual(plan);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a form that is filled from a file asks for its secrets, hides nothing, and says where it ran', () => {
  const command = ['./app', '--password', 'hunter22', 'two\nlines'];
  const plan = parseTraceOptions({ command, environment: ['API_TOKEN=hunter22'] });
  const host = { ...makeSession().host, remote: 'rock@board' };
  const form = formOf(optionsFrom(sessionOf(plan)));
  expect(JSON.stringify(form)).not.toContain('hunter');
  expect(form.arguments).toContain('two\\x0alines');
  expect(Object.keys(errorsOf(form))).toEqual(['arguments', 'environment']);
  expect(missingFrom(sessionOf(plan, { host }), { name: host.name, remote: null })).toEqual([
    'It ran on rock@board, and will now run on this computer.',
    expect.stringContaining('the folder'),
  ]);
});

test.each([
  ['life.py', '/home/ada/life.py', '/home/ada'],
  ['./life.py', '/home/ada/./life.py', '/home/ada'],
  ['demos/life.py', '/home/ada/demos/life.py', '/home/ada'],
  ['/home/ada/life.py', '/home/ada/life.py', undefined],
  ['life.py', '/home/ada/still_life.py', undefined],
])('the script %s, with lines in %s, is run again in %s', (script, file, folder) => {
  const session = sessionOf(parseTraceOptions({ command: ['python3', script] }));
  session.trace.lines = [{ site: { module: null, file, callers: [] } }];
  expect(optionsFrom(session).folder).toBe(folder);
});
