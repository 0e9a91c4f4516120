import { describe, test } from 'vitest';
import { PYTHONS } from '~/scripts/setup/pythons.mjs';
import { expectDaemonsUnharmed, expectPythonsOwnLines } from './python';

describe.each(PYTHONS)('Python $version', ({ program }) => {
  test('each call has the frames that Python itself sees', () => expectPythonsOwnLines([program]));
  test('it may end while its daemon threads are in OpenCL', () => expectDaemonsUnharmed([program], 2));
});
