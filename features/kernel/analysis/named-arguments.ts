import { formatBytes } from '~/core/units/format';
import { formatValue, parseOverride, type ArgumentValue } from './argument';
import type { Parameter } from './inspection';
import { readableValue } from './plan-arguments';

/** A trace's overrides, once the signature is known: by name, with numbers for bytes, and null for a null buffer. */
export function namedArguments(args: readonly string[], parameters: readonly Parameter[]): string[] {
  return args.map((text) => {
    const { target, value } = parseOverride(text);
    const parameter = parameters[Number(target)];
    if (!parameter) return text;
    const isNull = value.kind === 'local' || (value.kind === 'hex' && /^0+$/.test(value.hex));
    let named: ArgumentValue = parameter.kind === 'buffer' && isNull ? { kind: 'null' } : value;
    if (value.kind === 'same') named = { ...value, as: parameters[Number(value.as)]?.name ?? value.as };
    return `${parameter.name}=${readableValue(parameter, formatValue(named))}`;
  });
}

/** A captured argument is read and never typed, so it is spelt as the rest of the window spells sizes. */
export function capturedText(value: string): string {
  return value
    .replace(/, as captured$/, '')
    .replace(/(?<=^|^local:)(\d+)(B|[KMG]iB)$/, (_, count: string, unit: string) =>
      formatBytes(Number(count) * 1024 ** 'BKMG'.indexOf(unit[0]!)),
    )
    .replace(/^@/, 'same as ')
    .replace(/^(local|image|sampler):(.*)/, (_, kind: string, rest: string) => `${kind} ${rest.replaceAll(':', ', ')}`);
}
