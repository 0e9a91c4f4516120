import type { ReactNode } from 'react';
import { create } from 'zustand';
import { SESSION_COPY, type ExportRequest } from '~/core/export';
import { capturedTraceOf } from '~/core/ipc';
import { C_FORMAT, HOLDS_CONTENTS } from '~/outputs/c/format';
import type { ExportFormat } from '~/outputs/format';
import { EXPORT_FORMATS } from '~/outputs/list';
import { hasCapture } from '~/core/session/captured/recording';
import { SESSION_EXTENSION } from '~/core/session/file-name';
import { bridge } from '../bridge';
import { useIsMeasuring, useShared } from '../shared-state';
import { Dialog } from '../shell/dialog';
import { ExportForm, ExportOption } from './export-form';

const FORMATS: readonly (Omit<ExportFormat, 'name' | 'load'> & { name: string })[] = [
  ...EXPORT_FORMATS,
  {
    name: SESSION_COPY,
    label: 'Session file',
    extension: SESSION_EXTENSION,
    summary: 'A copy with every sample, for someone else to open or compare',
    identifies: true,
  },
];

const WITH_DATA = 'A copy with the captured frame, and so with the program’s data';

/** The one format that is made to be pasted. */
const COPYABLE = 'markdown';

const FIRST_FORMAT = 'html';

/** This store outlives the dialog, so that what was left out of one export is left out of the next. */
const useRequest = create<ExportRequest>(() => ({ format: FIRST_FORMAT, identify: false, anonymous: false }));

export function ExportDialog(): ReactNode {
  return (
    <Dialog name="export" title="Export" className="narrow" isOfTab>
      <Form />
    </Dialog>
  );
}

function Form(): ReactNode {
  const session = useShared((state) => state.session);
  const measuring = useIsMeasuring();
  const isCaptured = useShared(capturedTraceOf) !== null;
  const picked = useRequest();
  const copiesData = session !== null && hasCapture(session) && !picked.anonymous;
  const files = FORMATS.map((each) =>
    copiesData && each.name === SESSION_COPY ? { ...each, summary: WITH_DATA } : each,
  );
  const formats = isCaptured || session?.trace ? [...files, C_FORMAT] : files;
  const request = formats.some(({ name }) => name === picked.format) ? picked : { ...picked, format: FIRST_FORMAT };
  const isC = request.format === C_FORMAT.name;
  const { format, identify, anonymous } = request;
  const identifies = FORMATS.some((each) => each.name === format && each.identifies);

  let obstacle = session ? undefined : 'There is no session to export.';
  if (isC && !isCaptured) obstacle = 'This needs a captured frame. Trace again with “Capture a frame” ticked.';
  if (measuring) obstacle = 'A session can be exported once it has ended.';

  return (
    <ExportForm
      formats={formats}
      format={format}
      onPick={(name) => useRequest.setState({ format: name })}
      save={() => bridge.call('exportSession', isC ? { ...request, anonymous: false } : request)}
      copy={format === COPYABLE ? () => bridge.call('copyExport', request) : undefined}
      obstacle={obstacle}
    >
      {isC ? (
        <p className="export-contents">{HOLDS_CONTENTS}</p>
      ) : (
        <>
          <ExportOption
            label="Identify"
            hint="Keep arguments, host name, folders and kernel source"
            checked={!anonymous && (identify || identifies)}
            disabled={identifies}
            onChange={({ target }) => useRequest.setState({ identify: target.checked, anonymous: false })}
          />
          <ExportOption
            label="Anonymous"
            hint="Leave out all of those, and the program’s name too"
            checked={anonymous}
            onChange={({ target }) => useRequest.setState({ anonymous: target.checked, identify: false })}
          />
        </>
      )}
    </ExportForm>
  );
}
