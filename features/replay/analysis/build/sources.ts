// Completes a capture's programs with what only the traced machine's files hold: headers, and the sources of cached binaries.
import * as z from 'zod';
import type { Capture } from '~/core/session/captured';
import type { Contents } from '~/core/session/captured/objects';
import type { TraceSettings } from '~/core/session/trace/launch';
import { includedFiles } from '~/features/trace/analysis/program-sources';
import { OMISSIONS } from './omissions';
import { Store, withContents, type Hash } from './store';

export interface WantedSources {
  settings: Pick<TraceSettings, 'folder' | 'environment'>;
  /** The paths of the programs and libraries that the trace's calls came from. */
  modules: string[];
  /** Each is a source that includes files, or a binary. */
  codes: { code: string | Contents; options: string; givenHeaders: string[] }[];
}

/** There is one for each of the wanted codes. It is null for a binary whose source was not found. */
export const foundSourcesSchema = z.array(z.object({ source: z.string(), lacksHeader: z.boolean() }).nullable());
export type FoundSources = z.infer<typeof foundSourcesSchema>;

/** `find` gives null if the machine cannot be asked. */
export async function withSources(
  capture: Capture,
  hash: Hash,
  find: (codes: WantedSources['codes']) => Promise<FoundSources | null>,
): Promise<Capture> {
  const frame = { ...capture.frame, objects: structuredClone(capture.frame.objects) };
  const wanted = frame.objects.flatMap((program) => {
    if (program.kind !== 'program' || !program.code) return [];
    const build = { options: program.options, givenHeaders: program.headers.map(({ name }) => name) };
    if (program.origin === 'binary') {
      return {
        ...build,
        code: program.code as string | Contents,
        put: (source: Contents) => (program.source = source),
      };
    }
    return (program.origin === 'source' ? [program, ...program.headers] : []).flatMap((holder) => {
      const code = new TextDecoder().decode(capture.contents.get(holder.code!.hash));
      const isWhole = includedFiles(code).every((name) => build.givenHeaders.includes(name));
      return isWhole ? [] : { ...build, code, put: (source: Contents) => (holder.code = source) };
    });
  });
  if (wanted.length === 0) return capture;
  const found = await find(wanted.map(({ code, options, givenHeaders }) => ({ code, options, givenHeaders })));
  const store = new Store(hash);
  let lacksHeader = false;
  wanted.forEach(({ code, put }, at) => {
    const each = found?.[at];
    if (each) put(store.add(each.source));
    lacksHeader ||= each ? each.lacksHeader : typeof code === 'string';
  });
  if (lacksHeader) frame.omissions = [...frame.omissions, { call: null, what: OMISSIONS.header }];
  return withContents(frame, new Map([...capture.contents, ...store.byHash]));
}
