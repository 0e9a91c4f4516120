// Masks the secrets in a whole session: one that is about to be saved or reported, whoever recorded it.
import { maskBuildOptions, maskProse, quotedSecretsMask, withoutSecrets } from '../secrets';
import type { Recording } from './events';
import type { KernelOptions } from './kernel-options';
import type { MeasuredSession, Session, TraceSession } from './schema';
import { withCleanTexts } from '../diagnostics/warnings';
import { orNull } from '../errors';

export function maskedKernel(kernel: KernelOptions): KernelOptions {
  const { buildOptions, traced } = kernel;
  const captured = traced?.captured && {
    ...traced.captured,
    buildOptions: maskBuildOptions(traced.captured.buildOptions),
  };
  return {
    ...kernel,
    ...(buildOptions && { buildOptions: maskBuildOptions(buildOptions) }),
    ...(captured && { traced: { ...traced, captured } }),
  };
}

function maskedBase(
  { title, notes, draft, host, warnings }: Session,
  maskMessage: (text: string) => string,
): Pick<Session, 'title' | 'notes' | 'draft' | 'host' | 'warnings'> {
  return {
    title: maskProse(title),
    notes: maskProse(notes),
    ...(draft && { draft: maskedKernel(draft) }),
    host: { ...host, remote: host.remote && maskProse(host.remote) },
    warnings: warnings.map((warning) => withCleanTexts(warning, maskMessage)),
  };
}

function maskedRun(session: MeasuredSession): MeasuredSession {
  const { settings } = session;
  const { kernel } = settings;
  return {
    ...session,
    ...maskedBase(session, maskProse),
    settings: { ...settings, kernel: kernel && maskedKernel(kernel) },
  };
}

function maskedTrace(session: TraceSession): TraceSession {
  const { trace, advice } = session;
  const maskMessage = quotedSecretsMask(trace.settings);
  const named = <Named extends { name: string }>(all: Named[]): Named[] =>
    all.map((each) => ({ ...each, name: maskProse(each.name) }));
  return {
    ...session,
    ...maskedBase(session, maskMessage),
    trace: {
      ...trace,
      settings: withoutSecrets(trace.settings),
      processes: named(trace.processes),
      threads: named(trace.threads),
    },
    advice: advice && {
      ...advice,
      unmeasured: advice.unmeasured && maskMessage(advice.unmeasured),
      failures: Object.fromEntries(Object.entries(advice.failures).map(([rule, text]) => [rule, maskMessage(text)])),
    },
  };
}

export function maskedSession(session: Session): Session {
  return session.trace ? maskedTrace(session) : maskedRun(session);
}

/** A trace's texts are JSON, and a build's has its options. */
function maskedText(text: string): string {
  return text.replace(/(?<=[{,]"options":")(?:\\.|[^"\\])*/, (escaped) => {
    const options = orNull(() => JSON.parse(`"${escaped}"`) as string);
    return options === null ? '' : JSON.stringify(maskBuildOptions(options)).slice(1, -1);
  });
}

export function masked(recording: Recording): Recording {
  const { session, trace } = recording;
  return {
    ...recording,
    session: maskedSession(session),
    ...(trace && { trace: { ...trace, texts: trace.texts.map(maskedText) } }),
  };
}
