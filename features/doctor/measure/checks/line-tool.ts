import type { Check } from '~/core/doctor';
import { findTools } from '~/features/trace/measure/symbols/tools';

export function checkLineTool(): Check[] {
  if (findTools().addr2line) return [];
  const message = 'There is no addr2line, so a trace gives offsets in place of the lines of a C or C++ program.';
  return [{ id: 'addr2line', status: 'warning', message, fix: 'Install binutils.' }];
}
