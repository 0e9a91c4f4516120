// The environment variables that put a child process on one driver. A missing driver fails the test.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { findIntelFault, INTEL_VENDORS } from '../../scripts/setup/intel.mjs';

const ROOT = resolve(__dirname, '../..');
const CACHE = join(ROOT, '.cache/drivers');
const SOURCES = join(ROOT, 'e2e/faulty-driver');

function only(icd: string) {
  const folder = join(CACHE, icd);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, `${icd}.icd`)))
    copyFileSync(`/etc/OpenCL/vendors/${icd}.icd`, join(folder, `${icd}.icd`));
  return { OCL_ICD_VENDORS: folder };
}

export function pocl() {
  return only('pocl');
}

export function rusticl() {
  return { ...only('rusticl'), RUSTICL_ENABLE: 'llvmpipe' };
}

/** Intel's CPU runtime, which "npm test" fetches on x64. */
export function intel() {
  const fault = findIntelFault();
  if (fault) throw new Error(fault);
  return { OCL_ICD_VENDORS: INTEL_VENDORS };
}

function faultyLibrary(flags: string[]) {
  const hash = createHash('sha256').update(flags.join());
  for (const name of readdirSync(SOURCES)) hash.update(readFileSync(join(SOURCES, name)));
  const library = join(CACHE, `libfaulty-${hash.digest('hex').slice(0, 12)}.so`);
  if (!existsSync(library)) {
    const draft = `${library}.${process.pid}`;
    const options = ['-shared', '-fPIC', '-O1', '-Wall', '-Werror', '-fvisibility=hidden', ...flags];
    const sources = readdirSync(SOURCES).filter((name) => name.endsWith('.c'));
    execFileSync('gcc', [...options, ...sources, '-ldl', '-pthread', '-o', draft], { cwd: SOURCES });
    renameSync(draft, library);
  }
  return library;
}

/** PoCL behind the faulty driver. e2e/faulty-driver/faults.c lists the faults and their settings. */
export function faulty(settings: { FAULT: string } & Record<string, string>) {
  const real = pocl();
  const flags = settings.FAULT.includes('opencl-1.1') ? ['-DOPENCL_1_1'] : [];
  return { ...real, CLGAUGE_OPENCL_LIBRARY: faultyLibrary(flags), ...settings };
}
