// A captured frame as a C program, with its kernels and data.
import type { Capture } from '~/core/session/captured';
import { isOfOtherFrames } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import { formatNs } from '~/core/units/format';
import { VERSION } from '~/core/version';
import { siteOf } from '~/features/trace/analysis/sites';
import { shortSiteText } from '~/features/trace/analysis/sites/wording';
import { unidentified } from '../anonymous';
import { Draft } from './draft';
import { frameFile } from './frame-file';
import { BUILD_COMMAND } from './format';
import { COLUMNS, filled } from './layout';
import supportSource from './support/support.c';
import supportHeader from './support/support.h';
import { commentText } from './text';

const USAGE = [
  `  ${BUILD_COMMAND}`,
  '  ./frame [--list] [--device NUMBER|NAME] [--runs COUNT] [--folder FOLDER]',
  '',
  'It exits with 0 if the output is what was captured, with 1 if that differs, and with 2 after an error.',
];

function headingOf({ session }: Recording, { frame }: Capture): string[] {
  const { device, trace } = session;
  const where = device ? ` on ${device.name}, driver ${device.driver}` : '';
  const time =
    trace?.frames.medianNs && !isOfOtherFrames(trace)
      ? ` The program's median frame took ${formatNs(trace.frames.medianNs)}.`
      : '';
  const isImported = frame.objects.some((object) => 'imported' in object && object.imported);
  const omissions = [...new Set(frame.omissions.map(({ what }) => what))];
  const prose = (...sentences: (string | false)[]): string[] =>
    filled(commentText(sentences.filter(Boolean).join(' ')), COLUMNS - 3);
  const lines = [
    ...prose(`Frame ${frame.number} of an OpenCL program, as clgauge ${VERSION} captured it${where}.${time}`),
    '',
    ...USAGE,
    '',
    ...prose(
      "The time leaves out the program's own work between calls, and its builds.",
      new Set(frame.steps.map(({ thread }) => thread)).size > 1 &&
        "One thread makes the calls of all the program's threads.",
      isImported && 'Memory that the program imported is plain memory here.',
      omissions.length > 0 && `These could not be captured, and are left out: ${omissions.join('; ')}.`,
      "Only a value's bytes are known, so its type may not be the kernel's.",
    ),
  ];
  return ['/*', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'];
}

/** The files of the folder, by their paths. A place in the program has its file's name, but not its folder. */
export function cProgram(recording: Recording, capture: Capture): Map<string, string | Uint8Array> {
  const { trace: tables, session } = unidentified(recording);
  const draft = new Draft(capture, session.host.arch.includes('64') ? 8 : 4);
  const source = frameFile(draft, {
    heading: headingOf(recording, capture),
    device: session.device?.name.trim() ?? '',
    siteOf(call) {
      const site = tables && siteOf(tables, call);
      return site ? shortSiteText(site) : null;
    },
  });
  return new Map<string, string | Uint8Array>([
    ['frame.c', source],
    ['support.c', supportSource],
    ['support.h', supportHeader],
    ...draft.files,
  ]);
}
