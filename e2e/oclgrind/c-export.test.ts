// The exported C under Oclgrind, and with the compiler for 32-bit ARM.
import { expect, test } from 'vitest';
import { builtFrom, everyKind, savedCapture, shell, STRICT } from '../replay/c-support';

test('an exported frame misuses no call, and compiles for 32 bits without a warning', async () => {
  const folder = await builtFrom(await savedCapture(everyKind({ hasSvm: false })));
  const { status, stdout, stderr } = shell('oclgrind --check-api --data-races ./frame --runs 1', folder);
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/Device: Oclgrind[^]*Output: identical/);
  const compiled = shell(`arm-linux-gnueabihf-gcc ${STRICT} -std=c99 -O2 -idirafter /usr/include -c *.c`, folder);
  expect(compiled).toMatchObject({ status: 0, stderr: '' });
});
