import { driverSettingName } from '~/core/driver-settings';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, readStart, realPath } from './host-files';
import { parseIcdText, type IcdText } from './icd-text';

/** One driver that the ICD loader is told of. */
export interface Icd extends IcdText {
  /** An .icd file's path, or the name of the variable that gave the library. */
  origin: string;
  isFile: boolean;
}

export interface IcdList {
  /** Where the loader looks, for a message. */
  place: string;
  icds: Icd[];
  /** Why OCL_ICD_VENDORS leads nowhere. */
  fault: string | null;
}

export const STANDARD_VENDORS = '/etc/OpenCL/vendors';
const LONGEST_PATH_BYTES = 4096;

function readIcd(path: string): Icd {
  const { value, reason } = readStart(path, LONGEST_PATH_BYTES);
  const text = value ? parseIcdText(value.toString('utf8')) : { library: null, flaw: reason };
  return { origin: path, isFile: true, ...text };
}

function namedBy(origin: string, library: string): Icd {
  return { origin, isFile: false, library, flaw: null };
}

/** ocl-icd takes OCL_ICD_VENDORS as a folder, an .icd file or a library. */
function listVendors(environment: NodeJS.ProcessEnv, inWindow: boolean): IcdList {
  const standard = environment.OPENCL_VENDOR_PATH || STANDARD_VENDORS;
  const chosen = environment.OCL_ICD_VENDORS;
  const place = chosen || standard;
  const { value: names, reason } = listFolder(place);
  if (names) {
    const icds = names.filter((name) => /.\.icd$/.test(name)).map((name) => readIcd(join(place, name)));
    return { place, icds, fault: null };
  }
  if (!chosen) return { place, icds: [], fault: realPath(place) === null ? null : `${place} ${reason}.` };
  if (chosen.endsWith('.icd')) {
    const inStandard = !chosen.includes('/') && existsSync(join(standard, chosen));
    return { place, icds: [readIcd(inStandard ? join(standard, chosen) : chosen)], fault: null };
  }
  if (/\.so(\.|$)/.test(chosen)) return { place, icds: [namedBy('OCL_ICD_VENDORS', chosen)], fault: null };
  const cause = readStart(chosen, 0).value ? 'is neither a folder nor an .icd file' : reason;
  return { place, icds: [], fault: `${driverSettingName(inWindow, 'vendors')} names ${chosen}, which ${cause}.` };
}

export function listIcds(environment = process.env, inWindow = false): IcdList {
  const vendors = listVendors(environment, inWindow);
  const extra = (environment.OCL_ICD_FILENAMES ?? '').split(':').filter(Boolean);
  return { ...vendors, icds: [...extra.map((library) => namedBy('OCL_ICD_FILENAMES', library)), ...vendors.icds] };
}
