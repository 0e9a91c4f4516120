// The bulk tables of a trace. Each is held by column, so that ten million calls cost no objects.
// Times are nanoseconds of the host's monotonic clock, from the moment the program was started or the window opened.

/** A column that refers to a row holds this where there is none. */
export const NONE = -1;

/** The status of a call that the program died in. It lasts until the trace's end. */
export const NEVER_RETURNED = 32767;

/** The status of a call that was under way when a window closed or the recording was cut. It lasts until then. */
export const STILL_RUNNING = 32766;

export const OBJECT_KINDS = [
  'context',
  'queue',
  'buffer',
  'image',
  'pipe',
  'svm',
  'sampler',
  'program',
  'kernel',
  'command-buffer',
] as const;
export type ObjectKind = (typeof OBJECT_KINDS)[number];

export const TRACE_COLUMNS = {
  /** Every call of every thread and process, ascending by `startNs`. A callback's calls may lie inside another call. */
  calls: {
    startNs: Float64Array,
    durationNs: Float64Array,
    /** An index into the trace's `apis`. */
    api: Uint16Array,
    /** An index into the trace's `threads`. */
    thread: Uint16Array,
    /** The CPU core that the call began on, or -1 if it is unknown. */
    core: Int16Array,
    /** OpenCL's error code, NEVER_RETURNED or STILL_RUNNING. */
    status: Int16Array,
    /**
     * The row of `objects` that the call made or is about: the kernel of a launch or of an argument, the memory that a
     * transfer, map or fill touches (for a copy, its destination), the queue of a flush or finish, the program of a build.
     */
    object: Int32Array,
    /** A row of `details`, which calls with the same arguments may share. */
    detail: Int32Array,
    /** The row of `stacks` that holds the call's innermost frame. Calls from one place share it. */
    stack: Int32Array,
    /** The references that the program still holds, at the trace's end, to the event that the call gave it. */
    eventReferences: Uint8Array,
  },
  /** The frames of all call stacks, as a tree. A caller's row comes before its callee's. */
  stacks: {
    caller: Int32Array,
    /** A row of `texts`: the StackFrame, as JSON. */
    text: Int32Array,
  },
  /** What a thread did outside OpenCL between its previous call and this one, where that was read; ascending by `call`. */
  gaps: {
    call: Int32Array,
    /** It slept idly, slept while its process's other threads worked, or waited for a core. It worked for the rest. */
    sleepingNs: Float64Array,
    helpedNs: Float64Array,
    descheduledNs: Float64Array,
    /** It is 1 if its process's other threads ran for long enough to have been the cause of that wait. */
    crowdedByOwn: Uint8Array,
    /** How long it waited for a core within the call itself. */
    descheduledInCallNs: Float64Array,
    /** Its sleep in the gaps just before, which were too short for rows of their own. */
    earlierSleepNs: Float64Array,
    /** How much of the gap the tracer took to read an upload whole. */
    tracerNs: Float64Array,
  },
  /** The frames and ranges that the program marked itself, ascending by `startNs`. */
  marks: {
    startNs: Float64Array,
    /** It is 0 for the mark of a frame, and NONE for a range that never ended. */
    durationNs: Float64Array,
    thread: Uint16Array,
    /** The row of `texts` with a range's name, as JSON, or NONE for the mark of a frame. */
    name: Int32Array,
  },
  /** A call's other arguments. What does not apply is NONE or 0. */
  details: {
    /** The queue of an enqueue. */
    queue: Int32Array,
    /** A second row of `objects`: a copy's source, or the memory or sampler given as a kernel's argument. */
    other: Int32Array,
    /** Memory, map or migration flags, or the name of what a query asks for. */
    flags: Float64Array,
    blocking: Uint8Array,
    /** The offset in bytes, or the index of a kernel's argument. */
    offset: Float64Array,
    /** What is moved, mapped, unmapped, filled or allocated, images and rectangles included; or an argument's size. */
    bytes: Float64Array,
    /** The host's array, or the address that a map gave or an unmap took back. */
    hostAddress: BigUint64Array,
    /** The first eight bytes of a kernel's argument, little-endian. */
    value: BigUint64Array,
    /** A row of `texts`: the CallFacts, as JSON. */
    text: Int32Array,
  },
  /** The commands whose device times were asked for, ascending by `call`. Stamps are aligned to the host's clock. */
  commands: {
    /** The call that enqueued it. */
    call: Int32Array,
    /** All four are NaN unless `fault` is 0. */
    queuedNs: Float64Array,
    submitNs: Float64Array,
    startNs: Float64Array,
    endNs: Float64Array,
    /** 0 for sound stamps, else 1 more than the fault's place in STAMP_FAULTS. */
    fault: Uint8Array,
  },
  /** Each event that a call names, in its wait list or as its subject; ascending by `call`. */
  events: {
    call: Int32Array,
    /** The call that made the event: an enqueue, or clCreateUserEvent. */
    madeBy: Int32Array,
  },
  /** The process's running totals just before and after a call, for a few calls after a large allocation; ascending by `call`. */
  usage: {
    call: Int32Array,
    faultsBefore: Float64Array,
    faultsAfter: Float64Array,
    userBeforeNs: Float64Array,
    userAfterNs: Float64Array,
    systemBeforeNs: Float64Array,
    systemAfterNs: Float64Array,
  },
  /** There is a row for each object, in order of creation, though handles may repeat. A forked child's copies share its parent's rows. */
  objects: {
    /** An index into OBJECT_KINDS. */
    kind: Uint8Array,
    handle: BigUint64Array,
    /** These are rows of `calls`. `createdBy` is NONE if it was made before a window. `releasedBy` dropped the program's last reference. */
    createdBy: Int32Array,
    releasedBy: Int32Array,
    /** A kernel's program; the memory behind a sub-buffer or an image, which then has none of its own. */
    parent: Int32Array,
    bytes: Float64Array,
    /** Memory flags, or the queue properties that the program asked for. */
    flags: Float64Array,
    hostAddress: BigUint64Array,
    /** A row of `texts`: the ObjectFacts, as JSON. */
    text: Int32Array,
  },
} as const;

/** A row for each frame, in order. The five parts, in nanoseconds, add up to the frame. */
export const FRAME_COLUMNS = {
  startNs: Float64Array,
  endNs: Float64Array,
  host: Float64Array,
  allocate: Float64Array,
  transfer: Float64Array,
  launch: Float64Array,
  compute: Float64Array,
  /** These two lie within `host`, and `pacing` within `sleeping`. All are 0 where the trace cannot tell. */
  sleeping: Float64Array,
  descheduled: Float64Array,
  pacing: Float64Array,
  /** The tracer's reading of whole uploads lies within `host`, and makes no frame late. */
  tracer: Float64Array,
} as const;

type Columns = typeof TRACE_COLUMNS;
export type TraceTableName = keyof Columns;
export type TraceTable<Name extends TraceTableName> = {
  -readonly [Column in keyof Columns[Name]]: Columns[Name][Column] extends { prototype: infer Values } ? Values : never;
};

export type TraceTables = { [Name in TraceTableName]: TraceTable<Name> } & {
  /** Each distinct text is here once. */
  texts: string[];
};

export const TRACE_TABLE_NAMES = Object.keys(TRACE_COLUMNS) as TraceTableName[];

/** The columns that hold a row's number, and the table that it is in. */
export const REFERENCES: { [Name in TraceTableName]: { [Column in keyof Columns[Name]]?: keyof TraceTables } } = {
  calls: { object: 'objects', detail: 'details', stack: 'stacks' },
  stacks: { caller: 'stacks', text: 'texts' },
  gaps: { call: 'calls' },
  marks: { name: 'texts' },
  details: { queue: 'objects', other: 'objects', text: 'texts' },
  commands: { call: 'calls' },
  events: { call: 'calls', madeBy: 'calls' },
  usage: { call: 'calls' },
  objects: { createdBy: 'calls', releasedBy: 'calls', parent: 'objects', text: 'texts' },
};

export function rowCount(table: Record<string, ArrayLike<unknown>>): number {
  return Object.values(table)[0]?.length ?? 0;
}
