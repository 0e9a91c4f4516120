// Puts the files that a source includes into it, so that it builds on a machine that lacks them.
import { dirname, resolve } from 'node:path';
import { valuesOf } from '~/features/kernel/analysis/build-options';
import { readHeader } from '~/features/kernel/measure/source';

/** Comments and strings are matched too, so that what lies in them is left alone. */
const INCLUDE = /\/\*[^]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"|^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)[">]/gm;
const INCLUDED_ONCE = /^[ \t]*#[ \t]*pragma[ \t]+once\b/m;
/** Headers that include each other many times over are left as they are from this many characters on. */
const MOST_INCLUDED = 2 ** 24;

export interface Build {
  options: string;
  /** The headers that the program gave the compiler itself. */
  givenHeaders: string[];
}

/** `folder` is the program's working folder, in which drivers look too. Every line keeps its number. */
export function withFiles(source: string, build: Build, folder: string): { source: string; lacksHeader: boolean } {
  const folders = valuesOf('-I', build.options).map((each) => resolve(folder, each));
  const paths: string[] = [];
  let [room, lacksHeader] = [MOST_INCLUDED, false];

  function included(candidates: string[], within: string[]): string | null {
    for (const path of candidates) {
      // A header that includes itself, however indirectly, has a guard that empties it there.
      if (within.includes(path)) return '';
      const text = readHeader(path);
      if (text === null) continue;
      if ((room -= text.length + path.length) < 0) break;
      const body = `#line 1\n${expanded(text.replace(INCLUDED_ONCE, ''), [path, ...within])}\n`;
      if (!INCLUDED_ONCE.test(text)) return body;
      if (!paths.includes(path)) paths.push(path);
      const guard = `CLGAUGE_HEADER_${paths.indexOf(path)}`;
      return `#ifndef ${guard}\n#define ${guard}\n${body}#endif\n`;
    }
    lacksHeader = true;
    return null;
  }

  function expanded(text: string, within: string[]): string {
    const home = within[0] === undefined ? folder : dirname(within[0]);
    return text.replace(INCLUDE, (match, quote?: string, name?: string, at = 0) => {
      if (name === undefined || build.givenHeaders.includes(name)) return match;
      const places = quote === '"' ? [home, ...folders, folder] : [...folders, folder];
      const header = included(
        places.map((place) => resolve(place, name)),
        within,
      );
      return header === null ? match : `${header}#line ${text.slice(0, at).split('\n').length}\n`;
    });
  }

  return { source: expanded(source, []), lacksHeader };
}
