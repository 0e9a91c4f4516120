// An anchor may fall anywhere in a frame. This finds where the program itself begins each one.
import type { Calls } from '../calls';
import { isEnqueue, Role } from '../meanings';
import type { Rounds } from './repeats';
import { neededTokens, type Sequence } from './sequences';

/** Cuts are places in a sequence: each one's first step, and then the place after the last one's last step. */
export type Cuts = Int32Array;

/** Whether a call finishes work off, and so never begins a frame. */
export function closes(calls: Calls, call: number): boolean {
  const role = calls.roles[call];
  if (role === Role.finish || role === Role.wait || role === Role.poll || role === Role.marker) return true;
  return (
    role === Role.flush || role === Role.release || role === Role.free || role === Role.unmap || calls.fetches(call)
  );
}

/** The tokens that lead up to an anchor: those which come before the first anchor just as they do before the second. */
function leadIn(calls: Calls, { tokens, steps }: Sequence, { anchors, commonTokens }: Rounds): Set<number> {
  const found = new Set<number>();
  let [first, second] = [anchors[0]! - 1, anchors[1]! - 1];
  while (first >= 0 && second > anchors[0]!) {
    if (!commonTokens.has(tokens[first]!)) {
      if (calls.roles[steps[first--]!] === Role.build) break;
    } else if (!commonTokens.has(tokens[second]!)) second--;
    else if (tokens[first] !== tokens[second]) break;
    else {
      found.add(tokens[first--]!);
      second--;
    }
  }
  return found;
}

/** The most times that each token comes in a round. */
function mostPerRound({ tokens, examples }: Sequence, anchors: Int32Array): Int32Array {
  const [most, counts] = [new Int32Array(examples.length), new Int32Array(examples.length)];
  for (let round = 0; round < anchors.length - 1; round++) {
    const from = anchors[round]!;
    const to = anchors[round + 1]!;
    for (let at = from; at < to; at++) most[tokens[at]!] = Math.max(most[tokens[at]!]!, ++counts[tokens[at]!]!);
    for (let at = from; at < to; at++) counts[tokens[at]!] = 0;
  }
  return most;
}

/**
 * Cuts before the tokens that lead up to each anchor, or, if nothing there opens a frame, at the next step that does.
 * With `setsUp`, the first frame may build and allocate on its way.
 */
function cutAround(
  calls: Calls,
  sequence: Sequence,
  { anchors, commonTokens }: Rounds,
  leading: Set<number> | null,
  setsUp = false,
): Cuts {
  const { tokens, steps, examples } = sequence;
  const isCommon = Uint8Array.from(examples, (_, token) => Number(commonTokens.has(token)));
  const opens = Uint8Array.from(examples, (call, token) => Number(commonTokens.has(token) && !closes(calls, call)));
  const passable = Uint8Array.from(examples, (_, token) => Number(leading?.has(token) || !commonTokens.has(token)));
  const needed = neededTokens(calls, sequence, commonTokens);
  const most = mostPerRound(sequence, anchors);
  const leadOpens = leading && [tokens[anchors[0]!]!, ...leading].some((token) => opens[token]);

  const cuts = new Int32Array(anchors.length + 1);
  const room = most.slice();
  for (let anchor = 0; anchor < anchors.length; anchor++) {
    let at = anchors[anchor]!;
    const floor = anchor === 0 ? 0 : Math.max(anchors[anchor - 1]!, cuts[anchor - 1]!) + 1;
    for (; leadOpens && at > floor && passable[tokens[at - 1]!]; at--) {
      if (anchor > 0) continue;
      const token = tokens[at - 1]!;
      if (setsUp && !needed.has(token) && !isEnqueue(calls.roles[steps[at - 1]!]!)) continue;
      if (isCommon[token] ? room[token]!-- <= 0 : calls.roles[steps[at - 1]!] === Role.build) break;
    }
    if (!leadOpens) at++;
    if (setsUp && anchor === 0) while (at < anchors[0]! && !needed.has(tokens[at]!)) at++;
    const ceiling = leadOpens ? anchors[anchor]! : (anchors[anchor + 1] ?? tokens.length);
    while (at < ceiling && !opens[tokens[at]!]) at++;
    cuts[anchor] = at >= ceiling && !leadOpens ? anchors[anchor]! : at;
  }

  // The last frame runs on for as long as it does no more than any other did, and counts only if it is all there.
  const lastCut = cuts[anchors.length - 1]!;
  const seen = new Set<number>();
  let end = lastCut;
  for (let at = lastCut; at < tokens.length && !calls.neverReturned(steps[at]!); at++) {
    const token = tokens[at]!;
    if (most[token]!-- <= 0) break;
    if (!isCommon[token]) continue;
    seen.add(token);
    end = at + 1;
  }
  cuts[anchors.length] = end;
  const isWhole = [...needed].every((token) => seen.has(token));
  return isWhole && end > lastCut ? cuts : cuts.subarray(0, anchors.length);
}

/**
 * Where the last frame seems cut short, a first frame that sets itself up, or differs in length, may have hidden how a
 * frame opens. This lets all that comes before the first anchor lead up to it, if every frame is then whole.
 */
function withWiderOpening(calls: Calls, sequence: Sequence, rounds: Rounds): Cuts | null {
  const { anchors, commonTokens } = rounds;
  const needed = neededTokens(calls, sequence, commonTokens);
  const earlier = new Set(sequence.tokens.subarray(0, anchors[0]));
  const leading = new Set([...commonTokens].filter((token) => earlier.has(token) || !needed.has(token)));
  const cuts = cutAround(calls, sequence, rounds, leading, true);
  const first = new Set(sequence.tokens.subarray(cuts[0], cuts[1]));
  return cuts.length > anchors.length && [...needed].every((token) => first.has(token)) ? cuts : null;
}

export function commandsIn(calls: Calls, { steps }: Sequence, cuts: Cuts, frame: number): number {
  return steps.subarray(cuts[frame], cuts[frame + 1]).filter((call) => isEnqueue(calls.roles[call]!)).length;
}

/** Whether the first frame, which was cut at a build, lacks commands that the second has. */
function beginsAfterInnerBuild(calls: Calls, sequence: Sequence, cuts: Cuts): boolean {
  if (cuts.length < 3 || calls.roles[sequence.steps[cuts[0]! - 1]!] !== Role.build) return false;
  return commandsIn(calls, sequence, cuts, 0) < commandsIn(calls, sequence, cuts, 1);
}

export function cutFrames(calls: Calls, sequence: Sequence, rounds: Rounds): Cuts {
  const { steps } = sequence;
  const { anchors } = rounds;
  let cuts = cutAround(calls, sequence, rounds, leadIn(calls, sequence, rounds));
  if (cuts.length === anchors.length) cuts = withWiderOpening(calls, sequence, rounds) ?? cuts;
  else if (beginsAfterInnerBuild(calls, sequence, cuts)) {
    const wider = withWiderOpening(calls, sequence, rounds);
    if (wider && wider[1] === cuts[1]) cuts[0] = wider[0]!;
  }
  const before = steps[cuts[1]! - 1]!;
  if (closes(calls, before) || calls.blocks(before)) return cuts;
  // The calls before the loop can mimic a frame's opening. A frame that ends in a wait is likelier, if none is lost.
  const waits = anchors.map((anchor, round) => {
    const end = anchors[round + 1] ?? steps.length;
    while (anchor < end && !calls.blocks(steps[anchor]!)) anchor++;
    return anchor < end ? anchor : -1;
  });
  if (waits.includes(-1)) return cuts;
  const afterWaits = cutAround(calls, sequence, { ...rounds, anchors: waits }, null);
  return afterWaits.length >= cuts.length ? afterWaits : cuts;
}
