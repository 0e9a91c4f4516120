import { RecordBatchReader, Table } from 'apache-arrow';
import { runInNewContext } from 'node:vm';

/** Only the metadata is parsed, which takes milliseconds however large the table. */
const PARSE_LIMIT_MS = 2000;

/** Parses an Arrow IPC file. The library trusts its offsets and counts, and `tableFromIPC` can loop on wrong ones. */
export function readTable(bytes: Uint8Array): Table {
  const parse = (): Table => {
    const reader = RecordBatchReader.from(bytes).open();
    if (!reader.isFile()) throw new Error('it is not an Arrow file');
    const batches = [];
    for (let index = 0; index < reader.numRecordBatches; index++) {
      const batch = reader.readRecordBatch(index);
      if (!batch) throw new Error('a batch of rows is missing');
      batches.push(batch);
    }
    return new Table(reader.schema, batches);
  };
  return runInNewContext('parse()', { parse }, { timeout: PARSE_LIMIT_MS }) as Table;
}
