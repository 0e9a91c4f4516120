// Says whose code a place in a stack is.
import type { Owner, Place, StackFrame } from '~/core/session/trace/sites';
import { KNOWN_LIBRARIES, type KnownLibrary } from './libraries';
import { fileName } from './names';

const USER: Owner = { kind: 'user' };
const RUNTIME: Owner = { kind: 'runtime' };

const RUNTIME_MODULE =
  /^(?:lib(?:c|m|dl|pthread|stdc\+\+|c\+\+|gcc_s|gomp|omp|tbb|ffi|[at]san|OpenCL)[.-]|ld[.-]|linux-vdso|libclgauge|(?:lib)?python[\d.]*[dmt]?(?:$|\.so)|_ctypes\.|_cffi_backend\.)/;
/** Programs that load OpenCL themselves have functions with the names of its own. */
const RUNTIME_FUNCTION =
  /^(?:std|__gnu_cxx|cl)::|^_start$|^__libc_|^(?:OPENCL_FN_)?cl(?:Build|Compile|Create|Enqueue|Finish|Flush|Get|Link|Release|Retain|Set|SVM|Wait)(?![a-z])\w*$/;
const RUNTIME_FILE =
  /^\/usr\/(?:local\/)?include\/|\/include\/c\+\+\/|\/lib\/(?:gcc|clang)[^/]*\/|\/(?:opencl|cl2?)\.hpp$|^\/rustc\/|\/lib(?:64)?\/python[\d.]+t?\//;
/** Python names code that has no file in angle brackets. What is typed in, or given with -c, is the user's. */
const GENERATED = /^<(?!string>|stdin>|(?:i?python)-input)/;
/** The first group is the name of a Python package, and the second that of a Rust crate. */
const PACKAGE = /\/(?:site|dist)-packages\/([^/.]+)|\/\.cargo\/registry\/src\/[^/]+\/([^/]+?)-\d/;
const SYSTEM_LIBRARY = /^\/(?:(?:usr\/)?lib(?:32|64|exec)?|vendor|system|snap)\/.*\.so(?:\.[\d.]+)?$/;
/** What is installed in these places may be the user's, but only if it has lines to show. */
const INSTALLED =
  /^\/(?:usr\/)?(?:s?bin|lib(?:32|64|exec)?)\/|(?:^\/usr\/local|^\/opt|conda[^/]*|miniforge[^/]*)\/.*\.so(?:\.[\d.]+)?$/;

function library(name: string, known?: KnownLibrary): Owner {
  return { kind: 'library', name: known?.name ?? name, isKnown: known !== undefined };
}

function knownBy(key: 'module' | 'function' | 'file', text: string | null): Owner | null {
  const known = text === null ? undefined : KNOWN_LIBRARIES.find((each) => each[key]?.test(text));
  return known ? library(known.name, known) : null;
}

function packageOf(path: string | null): Owner | null {
  const [, python, crate] = PACKAGE.exec(path ?? '') ?? [];
  const name = python ?? crate;
  return name
    ? library(
        name,
        KNOWN_LIBRARIES.find((each) => each.package === name),
      )
    : null;
}

/** "libfoo" for /usr/lib/libfoo.so.1. */
function unknownLibrary(path: string): Owner {
  return library(fileName(path).replace(/\.so(?:\.[\d.]+)?$/, ''));
}

/** Gives null if the module's path does not settle it. */
function ownerOfModule(path: string): Owner | null {
  const name = fileName(path);
  if (RUNTIME_MODULE.test(name) || path.includes('/lib-dynload/')) return RUNTIME;
  return knownBy('module', name) ?? packageOf(path) ?? (SYSTEM_LIBRARY.test(path) ? unknownLibrary(path) : null);
}

export function mayBeOwn(module: string): boolean {
  return ownerOfModule(module) === null;
}

function ownerOfPlace({ function: name, file }: Place): Owner | null {
  const known = knownBy('function', name) ?? knownBy('file', file) ?? packageOf(file);
  return known ?? (RUNTIME_FUNCTION.test(name ?? '') || RUNTIME_FILE.test(file ?? '') ? RUNTIME : null);
}

export function ownerOf({ module, script }: StackFrame, place: Place): Owner {
  if (script)
    return ownerOfPlace({ ...place, function: null }) ?? (place.file && !GENERATED.test(place.file) ? USER : RUNTIME);
  // Code that lies in no file was made at run time.
  if (!module) return RUNTIME;
  const owner = ownerOfModule(module) ?? ownerOfPlace(place);
  return owner ?? (place.line === null && INSTALLED.test(module) ? unknownLibrary(module) : USER);
}
