import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callFacts, objectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import { callsOf, compile, ROOT, trace } from './support';

test('every kind of argument and object is recorded', () => {
  const traced = trace([
    compile('arguments.c', 'arguments', [
      '-include',
      'CL/cl_ext.h',
      '-DCL_TARGET_OPENCL_VERSION=300',
      '-w',
      '-lOpenCL',
    ]),
  ]);
  expect(traced.outcome).toMatchObject({ status: 0, stderr: '' });
  const [host, mapped] = traced.outcome.stdout.trim().split(' ').map(BigInt);
  const { tables, header } = traced;
  const { calls, details, objects, events, usage, commands } = tables;
  const rowOf = (table: object, row: number) =>
    Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column[row]]));
  const all = (name: string) =>
    callsOf(traced, name).map((call) => ({
      call,
      ...rowOf(calls, call),
      ...rowOf(details, calls.detail[call]),
      ...callFacts(tables, call),
    }));
  const one = (name: string) => all(name)[0];
  const object = (row: number) => ({
    ...rowOf(objects, row),
    kind: OBJECT_KINDS[objects.kind[row]],
    ...objectFacts(tables, row),
  });
  const made = (name: string) => all(name).map((call) => call.object);

  const [queue] = made('clCreateCommandQueue');
  const [buffer, large] = made('clCreateBuffer');
  const [[part], [image], [svm], [sampler]] = [
    'clCreateSubBuffer',
    'clCreateImage',
    'clSVMAlloc',
    'clCreateSampler',
  ].map(made);
  expect(object(queue)).toMatchObject({ kind: 'queue', flags: 0, device: 0 });
  expect(header.devices).toMatchObject([{ index: -1, platform: 'Portable Computing Language', type: 'cpu', api: 300 }]);
  expect(header.devices[0].extensions).toContain('cl_khr_byte_addressable_store');
  expect(object(buffer)).toMatchObject({
    kind: 'buffer',
    bytes: 4096,
    flags: 8,
    hostAddress: host + 32n,
    releasedBy: NONE,
  });
  expect(object(part)).toMatchObject({ parent: large, bytes: 512, flags: 4 });
  expect(object(image)).toMatchObject({
    bytes: 2048,
    image: { type: 0x10f1, order: 0x10b5, dataType: 0x10de, width: 16, height: 8, depth: 1 },
    releasedBy: all('clReleaseMemObject')[1].call,
  });
  expect(object(svm)).toMatchObject({ kind: 'svm', bytes: 2048, releasedBy: one('clSVMFree').call });

  expect(one('clEnqueueFillBuffer')).toMatchObject({ queue, object: large, bytes: 2 ** 20, hex: '01fe' });
  expect(one('clEnqueueWriteBuffer')).toMatchObject({ blocking: 1, offset: 64, bytes: 100, hostAddress: host + 5000n });
  expect(one('clEnqueueCopyBuffer')).toMatchObject({
    object: buffer,
    other: part,
    sourceOffset: 8,
    offset: 16,
    bytes: 24,
  });
  expect(one('clEnqueueReadBufferRect')).toMatchObject({
    blocking: 0,
    origin: [1, 2, 0],
    region: [4, 3, 2],
    bytes: 24,
  });
  expect(one('clEnqueueCopyImageToBuffer')).toMatchObject({
    object: large,
    other: image,
    sourceOrigin: [2, 1, 0],
    bytes: 128,
  });
  const mapping = { object: buffer, flags: 2, offset: 128, bytes: 256, hostAddress: mapped };
  expect([one('clEnqueueMapBuffer'), one('clEnqueueUnmapMemObject')]).toMatchObject([mapping, mapping]);
  expect(one('clEnqueueSVMMemcpy')).toMatchObject({
    object: svm,
    other: NONE,
    offset: 16,
    bytes: 48,
    hostAddress: host + 7000n,
  });

  const [[source], [program], [kernel, other, absent]] = [
    'clCreateProgramWithSource',
    'clLinkProgram',
    'clCreateKernel',
  ].map(made);
  expect(object(source).source).toMatch(/^typedef .* \/\* é \*\/ kernel void every.*svm\) \{\}$/);
  expect(one('clCompileProgram')).toMatchObject({ object: source, options: '-DN=4' });
  expect(object(program)).toMatchObject({ origin: 'linked', inputs: [source] });
  const kernels = [...objects.kind.keys()].map(object).filter(({ kind }) => kind === 'kernel');
  expect(kernels).toMatchObject(
    ['every', 'other', 'every', 'other', 'other'].map((name) => ({ name, parent: program })),
  );
  expect([absent, all('clCreateKernel')[2].status]).toEqual([NONE, -46]);
  expect(all('clSetKernelArg')).toMatchObject([
    { object: kernel, offset: 0, other: buffer },
    { offset: 1, bytes: 256, noValue: true },
    { offset: 2, bytes: 4, value: 0x3fc00000n, other: NONE },
    { offset: 3, hex: '01000000020000000300000004000000', value: 0x200000001n },
    { offset: 4, bytes: 200, hex: `05${'00'.repeat(195)}06000000` },
    { offset: 5, other: sampler },
    { offset: 6, value: 0n, other: NONE },
    { offset: 2, bytes: 2 ** 30, status: -51 },
  ]);
  expect(one('clSetKernelArgSVMPointer')).toMatchObject({
    object: other,
    other: svm,
    value: objects.handle[svm] + 128n,
  });

  const launch = all('clEnqueueNDRangeKernel')[1];
  expect(launch).toMatchObject({ status: 0, object: kernel, globalOffset: [1, 2], global: [8, 6], local: [4, 2] });
  expect(launch.core).toBeGreaterThanOrEqual(0);
  const [marker, gate, opening] = ['clEnqueueMarkerWithWaitList', 'clCreateUserEvent', 'clSetUserEventStatus'].map(
    (name) => one(name).call,
  );
  expect([[...events.call], [...events.madeBy]]).toEqual([
    [launch.call, launch.call, opening],
    [marker, gate, gate],
  ]);

  const replay = one('clEnqueueCommandBufferKHR');
  expect([replay.queue, object(replay.object).kind]).toEqual([queue, 'command-buffer']);
  expect([...commands.call]).toContain(replay.call);
  expect([usage.call[0], usage.call.length]).toEqual([one('clEnqueueFillBuffer').call, 12]);
  expect(usage.faultsAfter[11] - usage.faultsBefore[0]).toBeGreaterThan(0);
  expect(header.overhead.totalNs).toBeGreaterThan(0);
});

test("the table of entry points and the tracer's constants agree with OpenCL's headers", () => {
  const header = (name: string) => readFileSync(`/usr/include/CL/${name}.h`, 'utf8').replace(/\/\*[^]*?\*\//g, '');
  const declared = (text: string) =>
    [...text.matchAll(/CL_API_CALL\s+(cl\w+)\s*\(([^;]*)\)[^;)]*;/g)].map(([, name, list]) => {
      const parameters = list.replace(/\(CL_CALLBACK[^)]*\)\s*\([^)]*\)/g, 'callback').split(',');
      return [name, parameters.filter((text) => text.trim() !== 'void')] as const;
    });
  const core = ['cl', 'cl_gl', 'cl_egl'].map(header).join('');
  const all = core + header('cl_ext');
  const headers = new Map(declared(all + readFileSync(join(__dirname, 'programs/vendor.h'), 'utf8')));
  const source = (name: string) => readFileSync(join(ROOT, 'tracer', name), 'utf8');
  const table = new Map(
    [...source('entry-points.def').matchAll(/^ENTRY\(([^)]*)\)$/gm)]
      .map(([, row]) => row.split(/,\s+/))
      .map(([name, , ...roles]) => [name, roles]),
  );

  const required = declared(core)
    .map(([name]) => name)
    .filter((name) => !name.endsWith('INTEL'));
  expect(required.length).toBeGreaterThan(120);
  expect([...required, 'clImportMemoryARM'].filter((name) => !table.has(name))).toEqual([]);
  const TYPES = {
    FLAGS: /(_flags|_flags_arm|cl_device_type|cl_command_queue_properties)\s+\w+\s*$/,
    ERROR: /errcode_ret/,
    EVENT_OUT: /^\s*cl_event\s*\*/,
    WAITS: /const cl_event\s*\*/,
    BLOCKING: /blocking_/,
    CALLBACK: /callback$/,
    USER_DATA: /user_data/,
  };
  for (const [name, roles] of table) {
    const parameters = headers.get(name) ?? [];
    expect([name, roles.length]).toEqual([name, parameters.length]);
    for (const [role, type] of Object.entries(TYPES)) {
      if (name === 'clEnqueueNativeKernel' && role === 'CALLBACK') continue;
      expect([name, role, roles.indexOf(role)]).toEqual([name, role, parameters.findIndex((text) => type.test(text))]);
    }
  }
  for (const [, name, value] of source('opencl.h').matchAll(/(CL_\w+) = (\S+),/g)) {
    // Debian 12's headers are older than this one.
    if (name === 'CL_QUEUE_COMPUTE_UNIT_LIMIT_ARM' && !all.includes(name)) continue;
    const [, shift, number] = new RegExp(`#define ${name}\\s+(\\(1 << )?([-\\w]+)`).exec(all) ?? [];
    expect([name, Number(value)]).toEqual([name, shift ? 1 << Number(number) : Number(number)]);
  }
});
