import type { RequestTable } from '~/core/protocol/requests';
import { trusted } from '~/core/rpc';
import { readSchema, type ReadRequest } from './analysis/text';

export const requests = {
  /** Reads one source file of a traced program. */
  readSource: { args: trusted<ReadRequest>(), reply: readSchema },
} satisfies RequestTable;

declare module '~/core/protocol/requests' {
  interface RequestTables {
    source: typeof requests;
  }
}
