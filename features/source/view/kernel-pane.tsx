// A launched kernel: its source from the trace, its times and sizes, and its build options.
import { Fragment, useState, type ReactNode } from 'react';
import { formatValue } from '~/core/report/cells';
import type { Trace } from '~/core/session/trace';
import { printable } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { TuneButton } from '~/features/kernel/view/tune-button';
import { Notice } from '~/renderer/parts/notice';
import type { LaunchedKernel } from '../analysis/call-groups';
import type { KernelText } from '../analysis/kernel-text';
import { Code } from './code';
import { DetailsFrame } from './details-frame';
import { timeTitle, type Subject } from './figures';
import { Heading } from './heading';
import { FindingList, PlaceLinks, TimelineButton } from './links';

type Row = Trace['kernels'][number];

const FROM_CACHE = 'Its program came as a binary. The capture found this source for it.';

export function deviceTime(ns: number | null, estimated: boolean): string {
  return ns ? `${estimated ? '~' : ''}${formatNs(ns)}` : '-';
}

export function findingsOfKernel({ findings, trace, index }: Subject, kernel: LaunchedKernel): Subject['findings'] {
  const hasNamesake = index.kernels.some((other) => other !== kernel && other.name === kernel.name);
  return findings.filter(({ kernel: name, evidence }) => {
    const cites = ({ call }: { call?: number }): boolean =>
      kernel.rows.some((row) => trace.kernels[row]?.call === call);
    return name === kernel.name && (!hasNamesake || evidence.some(cites));
  });
}

function SizeRow({ row, hasLoop, canTune }: { row: Row; hasLoop: boolean; canTune: boolean }): ReactNode {
  const { workSizes, global, local, launches, meanNs, perFrameNs, deviceNs, estimated, object, call } = row;
  return (
    <tr>
      <td className="text">
        {workSizes > 1
          ? `${formatValue(workSizes, 'count')} sizes`
          : `${global.join('x')} / ${local?.join('x') ?? 'auto'}`}
      </td>
      <td>{formatValue(launches, 'count')}</td>
      <td>{deviceTime(meanNs, estimated)}</td>
      <td>{deviceTime(hasLoop ? perFrameNs : deviceNs, estimated)}</td>
      <td>
        {canTune && <TuneButton object={object} call={call} />} <TimelineButton call={call} />
      </td>
    </tr>
  );
}

function KernelDetails({
  subject,
  kernel,
  canTune,
}: {
  subject: Subject;
  kernel: LaunchedKernel;
  canTune: boolean;
}): ReactNode {
  const { trace, index } = subject;
  const rows = kernel.rows.flatMap((row) => trace.kernels[row] ?? []);
  const launches = index.groups.filter((group) => index.kernels[group.kernel] === kernel);
  return (
    <>
      <div className="source-words">
        <FindingList findings={findingsOfKernel(subject, kernel)} />
        <PlaceLinks title="Launched at" places={launches.map(({ site }) => site).filter(({ line }) => line !== null)} />
      </div>
      {rows.length > 0 && (
        <table className="source-sizes" aria-label="Its launches">
          <thead>
            <tr>
              <th className="text">Global / local</th>
              <th>Launches</th>
              <th title="Time on the device">Mean</th>
              <th title="Time on the device">{timeTitle(trace)}</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <SizeRow key={row.call} row={row} hasLoop={trace.frames.loop !== 'none'} canTune={canTune} />
            ))}
          </tbody>
        </table>
      )}
      {!trace.anonymous && (
        <p className="source-options">
          <span className="soft">Build options</span>{' '}
          {kernel.buildOptions.trim()
            ? printable(kernel.buildOptions.trim())
                .split(/ +(?=-)/)
                .map((option, at) => (
                  <Fragment key={at}>
                    <code>{option}</code>{' '}
                  </Fragment>
                ))
            : 'none'}
        </p>
      )}
    </>
  );
}

export function KernelPane(props: { subject: Subject; kernel?: LaunchedKernel; source: KernelText }): ReactNode {
  const { subject, kernel, source } = props;
  const name = kernel?.label ?? 'Kernel';
  const hasText = 'text' in source;
  const lines = hasText ? source.lines : [];
  const [nth, setNth] = useState(0);
  const canTune = hasText || subject.trace.capture?.state === 'captured';
  const details = kernel && <KernelDetails subject={subject} kernel={kernel} canTune={canTune} />;
  if (!hasText) {
    return (
      <div className="source-main">
        <Heading name={name} hasText={false} />
        <Notice tone="note">{source.reason}</Notice>
        <section className="source-details alone" aria-label="The kernel" tabIndex={0}>
          {details}
        </section>
      </div>
    );
  }
  return (
    <>
      <div className="source-main">
        <Heading name={name} detail={source.isFromCache && FROM_CACHE} hasText>
          {lines.length > 1 && (
            <button
              className="small"
              title="The source defines it under several conditions, and only the driver knows which held"
              onClick={() => setNth((nth + 1) % lines.length)}
            >
              Definition {nth + 1} of {lines.length}
            </button>
          )}
        </Heading>
        <Code label={`Source of ${name}`} path={null} text={source.text} line={lines[nth] ?? null} />
      </div>
      <DetailsFrame label="The kernel">{details}</DetailsFrame>
    </>
  );
}
