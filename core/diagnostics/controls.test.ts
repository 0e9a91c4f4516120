import { expect, test } from 'vitest';
import { withControlNames } from './controls';

test.each([
  ['give --arg data=75/item --arg in=2/item', 'give data=75/item and in=2/item under “Arguments”'],
  [
    'such as --arg o=64/item, and the real --global.',
    'such as o=64/item under “Arguments”, and the real “Global size”.',
  ],
  ['Name the two like --frame-args src,dst.', 'Name the two like src,dst in “A frame’s buffers”.'],
  [
    'To find out, trace again with --device-times sampled.',
    'To find out, trace again with “Device times” at “sampled”.',
  ],
  ['Trace both with the same --frame-kernel.', 'Trace both with the same “Frame’s kernel”.'],
  ['It was switched off (--no-advice).', 'It was switched off (“Advice”).'],
  [
    'an output that differs with --unchecked.',
    'an output that differs with “Check that … always comes out the same” unticked.',
  ],
  ['"--device-times sampled" times them', '“Device times” at “sampled” times them'],
  ['Use --governor performance, or none.', 'Use “Performance” in the run settings, or none.'],
  ['with --delay and --duration.', 'with “Start after” and “Record for”.'],
  ['Trace it without --capture for those.', 'For those, untick “Capture a frame” and trace again.'],
  ['if (--limit) return;', 'if (--limit) return;'],
  ['for (; --name_count; i--) x = a--local;', 'for (; --name_count; i--) x = a--local;'],
])('%s', (text, shown) => expect(withControlNames(text)).toBe(shown));
