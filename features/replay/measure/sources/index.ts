// Reads what a capture's programs need from the traced machine's files, so that they build on any driver.
import { resolve } from 'node:path';
import type { FoundSources, WantedSources } from '../../analysis/build/sources';
import { LibraryCaches } from './caches';
import { withFiles } from './headers';

export function findSources({ settings, modules, codes }: WantedSources): FoundSources {
  const caches = new LibraryCaches({ ...process.env, ...settings.environment }, modules);
  return codes.map(({ code, ...build }) => {
    const source = typeof code === 'string' ? code : caches.sourceOf(code);
    return source === null ? null : withFiles(source, build, resolve(settings.folder ?? '.'));
  });
}
