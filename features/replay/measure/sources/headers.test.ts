import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { useFolder } from '~/e2e/support/use-board';
import { withFiles } from './headers';

const FILES = {
  'lib/a.h': '#pragma once\n#include "b.h"\nint a = __LINE__; /* a */',
  'lib/b.h': '#ifndef B\n#define B\n#include <a.h>\nint b;\n#endif // no newline',
  'b.h': 'int other_b;\n',
};

function useFiles() {
  const folder = useFolder();
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

const preprocessed = (input, cwd) =>
  execFileSync('cc', ['-E', '-P', '-Ilib', '-'], { input, cwd, encoding: 'utf8' }).replace(/\s+/g, ' ').trim();

test('a source with its headers in it means the same, to the line, where they are gone', () => {
  const folder = useFiles();
  const source =
    '/*\n#include <a.h>\n*/\n#if 0\n#include <a.h>\n#endif\n#include <a.h>\n#include <a.h> /* twice,\nthat is */\n#include "b.h"\nint c = __LINE__;\n';
  const whole = withFiles(source, { options: '-D X=1 -I lib', givenHeaders: [] }, folder);
  expect(whole.lacksHeader).toBe(false);
  expect(preprocessed(source, folder)).toBe('int b; int a = 3; int other_b; int c = 11;');
  expect(preprocessed(whole.source, useFolder())).toBe(preprocessed(source, folder));
});

test('a header that the program gave the compiler stays an #include, and so does one that is missing', () => {
  const folder = useFiles();
  const build = { options: '', givenHeaders: ['b.h'] };
  expect(withFiles('#include "b.h"', build, folder)).toEqual({ source: '#include "b.h"', lacksHeader: false });
  expect(withFiles('#include <a.h>', build, folder)).toEqual({ source: '#include <a.h>', lacksHeader: true });
});
