import type { RequestTable } from '~/core/protocol/requests';
import { trusted } from '~/core/rpc';
import { inspectionSchema, type InspectionRequest } from './analysis/inspection';

/** The headers and data of a kernel from another machine. */
export interface Includes {
  /** The headers' texts, by their absolute paths there. */
  headers: Record<string, string>;
  /** The absolute path of each -I folder that exists there, by the way it was typed. */
  folders: Record<string, string>;
  /** The files that its arguments name, in Base64, by the way each path was typed. */
  dataFiles: [path: string, base64: string][];
}

export const requests = {
  /** Builds the user's kernel in a throwaway worker, and runs nothing. */
  inspectKernel: { args: trusted<InspectionRequest & { includes: Includes | null }>(), reply: inspectionSchema },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    kernel: typeof requests;
  }
}
