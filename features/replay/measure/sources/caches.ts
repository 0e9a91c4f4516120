// Finds the source of a binary that OpenCV or PyOpenCL loaded from its cache on disk.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { orNull } from '~/core/errors';
import type { Contents } from '~/core/session/captured/objects';
import { hashOf } from '~/engine/session-file/hash';

/** OpenCV names a cache's file for the module and the source that it is of, and for that source's hash. */
const OPENCV_FILE = /^(\w+)--.*_([\da-f]{32})\.bin$/;
const OPENCV_MODULE = /^libopencv_([a-z\d_]+)[.-]/;

const namesIn = (folder: string): string[] => orNull(() => readdirSync(folder)) ?? [];
const bytesOf = (path: string): number => orNull(() => statSync(path).size) ?? 0;
const read = (path: string): Buffer => orNull(() => readFileSync(path)) ?? Buffer.alloc(0);

/** The paths that lie so many levels below a folder. */
function below(folder: string, levels: number): string[] {
  return levels === 0 ? [folder] : namesIn(folder).flatMap((name) => below(join(folder, name), levels - 1));
}

function isBinary(bytes: Uint8Array, binary: Contents): boolean {
  return bytes.length === binary.bytes && hashOf(bytes) === binary.hash;
}

/** The file has a signature and a table, each after its length. Then each binary follows a link, two lengths and its options. */
function holdsBinary(file: Buffer, binary: Contents): boolean {
  const word = (at: number): number => (at + 4 <= file.length ? file.readUInt32LE(at) : file.length);
  const table = 4 + word(0);
  for (let entry = table + 4 + 4 * word(table); entry < file.length;) {
    const start = entry + 12 + word(entry + 4);
    entry = start + word(entry + 8);
    if (isBinary(file.subarray(start, entry), binary)) return true;
  }
  return false;
}

/** OpenCV's build takes the MD5 of a source as it writes that into C++: quoted line by line, without the outermost quotes. */
function openCvHash(source: string): string {
  const quoted = source.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n"\n"').replace(/"$/, '');
  return createHash('md5').update(quoted, 'latin1').digest('hex');
}

/** The strings in a library that may be OpenCL C, by their hashes. */
function sourcesIn(library: Buffer): Map<string, string> {
  const sources = new Map<string, string>();
  for (let at = library.indexOf('kernel'); at >= 0;) {
    const end = library.indexOf(0, at);
    if (end < 0) break;
    const text = library.subarray(library.lastIndexOf(0, at) + 1, end);
    sources.set(openCvHash(text.toString('latin1')), text.toString());
    at = library.indexOf('kernel', end);
  }
  return sources;
}

export class LibraryCaches {
  private readonly home: string;
  private readonly libraries = new Map<string, Map<string, string>>();

  /** `modules` are the paths of the programs and libraries that the trace's calls came from. */
  constructor(
    private readonly environment: NodeJS.ProcessEnv,
    private readonly modules: readonly string[],
  ) {
    this.home = environment.XDG_CACHE_HOME || join(environment.HOME || homedir(), '.cache');
  }

  sourceOf(binary: Contents): string | null {
    return this.fromOpenCv(binary) ?? this.fromPyOpenCl(binary);
  }

  /** PyOpenCL keeps the source beside each binary. */
  private fromPyOpenCl(binary: Contents): string | null {
    const isIts = (path: string): boolean => bytesOf(path) === binary.bytes && isBinary(read(path), binary);
    const folder = below(join(this.home, 'pyopencl'), 2).find((each) => isIts(join(each, 'binary')));
    return (folder && read(join(folder, 'source.cl')).toString()) || null;
  }

  private fromOpenCv(binary: Contents): string | null {
    const { OPENCV_OPENCL_CACHE_DIR: given } = this.environment;
    const folders = given ? [given] : below(join(this.home, 'opencv'), 1).map((each) => join(each, 'opencl_cache'));
    for (const path of folders.flatMap((folder) => below(folder, 2))) {
      const [, module, hash] = OPENCV_FILE.exec(basename(path)) ?? [];
      if (!module || !hash || bytesOf(path) < binary.bytes || !holdsBinary(read(path), binary)) continue;
      for (const library of this.librariesOf(module)) {
        if (!this.libraries.has(library)) this.libraries.set(library, sourcesIn(read(library)));
        const source = this.libraries.get(library)!.get(hash);
        if (source) return source;
      }
    }
    return null;
  }

  /** A module is a library beside OpenCV's core. Where OpenCV is linked statically, it is in what made the calls. */
  private librariesOf(module: string): string[] {
    const folders = new Set(this.modules.filter((path) => OPENCV_MODULE.test(basename(path))).map(dirname));
    const own = [...folders].flatMap((folder) =>
      below(folder, 1).filter((path) => OPENCV_MODULE.exec(basename(path))?.[1] === module && path.includes('.so')),
    );
    return [...own, ...this.modules];
  }
}
