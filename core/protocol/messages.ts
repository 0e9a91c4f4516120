// The messages between a client (the command line or the window) and the supervisor. Only a client of a remote board
// loads these schemas, to check all that it receives. Every other file takes only the types.
import * as z from 'zod';
import { readingSchema } from '../board';
import type { Cause } from '../diagnostics/causes';
import { sessionEventSchema } from '../session/event-schema';
import { experimentInfoSchema, resultSchema } from '../session/schema';
import { TABLE_COLUMNS, type ColumnType, type Tables } from '../session/tables';
import type { Invocation } from '../session/trace/launch';
import { resolvedSchema } from '../session/trace/sites';
import { printable } from '../text';
import type { RawFrame } from './framing';
import { knownDeviceSchema } from './known-device';

const text = z.string();
const count = z.int().nonnegative();
const bytes = z.instanceof(Uint8Array<ArrayBufferLike>);
const stamp = text.regex(/^\d{1,20}$/);

const COLUMNS: Record<ColumnType, z.ZodType> = { int: z.int32(), float: z.number(), text, stamp: stamp.nullable() };

function shapeOf<Value>(entries: Record<string, Value>, schemaOf: (value: Value) => z.ZodType): z.ZodObject {
  return z.object(Object.fromEntries(Object.entries(entries).map(([name, value]) => [name, schemaOf(value)])));
}

const rows = shapeOf<Record<string, ColumnType>>(TABLE_COLUMNS, (columns) =>
  z.array(shapeOf(columns, (type) => COLUMNS[type])).optional(),
) as z.ZodType<Partial<Tables>>;

const exit = z
  .object({ code: count.max(255).nullable(), signal: text.regex(/^SIG[A-Z\d]{2,6}$/).nullable() })
  .refine(({ code, signal }) => (code === null) !== (signal === null));

function message<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

/** A client acts on no other cause, so any other is dropped. */
const cause: z.ZodType<Cause | undefined> = z
  .discriminatedUnion('code', [
    z.object({ code: z.literal('needs-root'), blocks: z.array(z.object({ caption: text, commands: z.array(text) })) }),
    z.object({ code: z.literal('in-window'), text, remedy: z.literal('doctor').optional() }),
  ])
  .optional()
  .catch(undefined);

const progress = z.object({
  fraction: z.number(),
  label: text.transform(printable),
  activity: text.optional(),
  elapsedNs: z.number().nonnegative().optional(),
  provisional: z.array(resultSchema).optional(),
});

const CONNECTION = [
  message('hello', { protocol: count, version: text, catalog: z.array(experimentInfoSchema) }),
  message('reply', { id: count.positive(), value: z.unknown() }),
  message('failure', { id: count, kind: z.enum(['input', 'device']), message: text, cause: cause.optional() }),
  message('readings', { readings: z.array(readingSchema) }),
  // These are finished lines of the debug log. `fault` says where a driver crashed or hung, if they tell of that.
  message('log', { lines: z.array(text), fault: text.optional() }),
  // sudo wants a password from a client on another machine, or has given up on it.
  message('question', { id: count, text: text.max(500).transform(printable), isRepeated: z.boolean() }),
  message('withdrawn', { id: count }),
] as const;

const RECORDING = [
  message('session', { event: sessionEventSchema }),
  message('rows', { rows }),
  message('progress', { progress }),
] as const;

/** Nothing is being timed, so this is the moment to draw. */
const pause = message('pause', {});

const TRACE = [
  message('launched', {}),
  // The recording begins. `originNs` is the monotonic clock at that moment, and `devices` are the machine's.
  // `delayNs` is the program's age then, and is there only if the program may outlast the recording.
  message('running', {
    originNs: stamp,
    devices: z.array(knownDeviceSchema),
    delayNs: z.number().nonnegative().optional(),
  }),
  // These processes used OpenCL without the tracer, or may have.
  message('untraced', { processes: z.array(z.object({ pid: count, name: text })) }),
  // The client adds this to a spool, since the program's files may have changed when that is recovered.
  message('resolved', resolvedSchema.shape),
  // This is the last message of a recording. With `inSpool`, the client reads the records and readings from the file.
  message('recorded', { inSpool: z.boolean().optional() }),
  message('records', { bytes }),
  message('output', { stream: z.enum(['stdout', 'stderr']), text }),
  message('exit', { exit }),
] as const;

/** These go to a client that carries a program's streams. `count` is in bytes. */
const STREAMS = [message('stdout', { bytes }), message('stderr', { bytes }), message('inputTaken', { count })] as const;

/** These name a program or a file of the client's machine, so no board may send them. */
type LocalMessage = { type: 'start'; invocation: Invocation } | { type: 'spool'; path: string };

export const boardMessageSchema = z.discriminatedUnion('type', [
  ...CONNECTION,
  ...RECORDING,
  pause,
  ...TRACE,
  ...STREAMS,
]);

export type EngineMessage = z.infer<typeof boardMessageSchema> | LocalMessage;
export type RunMessage = z.infer<(typeof RECORDING)[number] | typeof pause>;
export type TraceMessage = z.infer<(typeof RECORDING | typeof TRACE)[number]> | LocalMessage;
export type StreamMessage = z.infer<(typeof STREAMS)[number]>;
export type QuestionMessage = Extract<EngineMessage, { type: 'question' | 'withdrawn' }>;
export type LogEntries = Omit<Extract<EngineMessage, { type: 'log' }>, 'type'>;

export type ClientMessage = { id: number; op: string; args: unknown } | RawFrame<'stdin'>;
