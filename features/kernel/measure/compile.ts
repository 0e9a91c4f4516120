// Builds the user's source in the worker, and reads its kernels.
import { definesIn } from '../analysis/build-options';
import type { Defines } from '../analysis/check';
import { Declarations, type Declared } from '../analysis/declarations';
import { hintsOf, type SourceHints } from '../analysis/defaults';
import { parseBuildLog } from '../analysis/diagnostics';
import type { Inspection } from '../analysis/inspection';
import type { KernelOptions } from '~/core/session/kernel-options';
import { preprocess } from '../analysis/preprocess';
import type { Context } from '~/engine/opencl/context';
import { kernelsIn, type KernelInfo } from '~/engine/opencl/kernel-info';
import { ClError } from '~/engine/opencl/status';
import type { GroupLimits } from '~/core/device';
import { askBranches, askValues } from './ask-compiler';
import { prepareSource, type Recipe } from './source';

export interface BuildRequest {
  kernel: KernelOptions;
  defines: Defines;
}

export interface BuiltKernel {
  name: string;
  /** The parameters are null where neither the driver nor the source tells them. */
  parameters: Declared[] | null;
  hints: SourceHints;
  limits: GroupLimits;
}

export interface Build extends Omit<Inspection, 'kernels'> {
  recipe: Recipe;
  /** The source after preprocessing. */
  tokens: string[];
  kernels: BuiltKernel[];
}

/** The driver's word comes first. It gives a typedef by its name, which only the source can explain. */
function parametersOf({ name, args }: KernelInfo, declarations: Declarations): Declared[] | null {
  const told = args.flatMap((each) => (each ? [declarations.parameter(each.name, each.words)] : []));
  const parsed = declarations.parametersOf(name);
  if (told.length < args.length) return parsed?.length === args.length ? parsed : null;
  // Some drivers spell a type in their compiler's own way.
  return told.map((each, at) => (!each.layout && parsed?.[at]?.name === each.name ? parsed[at] : each));
}

export function compile(context: Context, { kernel, defines }: BuildRequest): Build {
  const { recipe, lines, headers } = prepareSource(kernel, defines, context.device);
  const { program, status, log } = context.compile(recipe.text, recipe.options);
  const diagnostics = parseBuildLog(log, headers);
  if (!program) {
    const { message } = new ClError('clBuildProgram', status, log.slice(0, 500));
    const placed = diagnostics.some(({ severity }) => severity === 'error');
    if (!placed) diagnostics.push({ severity: 'error', message, file: null, line: null, column: null });
    return { built: false, diagnostics, log, recipe, tokens: [], kernels: [] };
  }
  const taken = askBranches(context, lines, recipe.options);
  const tokens = preprocess(lines, { ...definesIn(kernel.buildOptions), ...defines }, taken);
  const declarations = new Declarations(tokens, (expressions) => askValues(context, recipe, expressions));
  const kernels = kernelsIn(context, program).map((info) => ({
    name: info.name,
    parameters: parametersOf(info, declarations),
    hints: hintsOf(declarations.bodiesOf(info.name)),
    limits: info.limits,
  }));
  return { built: true, diagnostics, log, recipe, tokens, kernels };
}
