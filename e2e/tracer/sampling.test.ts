import { test } from 'vitest';
import { checkKinds } from './kinds';

test('long, rare and new commands are timed, and tiny ones sampled all through the frame', () => checkKinds());
