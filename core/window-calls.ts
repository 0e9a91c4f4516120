// The calls that the page makes of the window's shell, and the schemas that the features' tables share.
import * as z from 'zod';
import { formsSchema, type Forms } from './forms';
import { MAX_ADDRESS_CHARACTERS } from './remote/address';
import { trusted, type RpcTable } from './rpc';
import { captionSchema } from './session/caption';
import { resultSchema } from './session/schema';

export const text = z.string().max(4096);
export const row = z.int32().nonnegative();
/** The number of bins, buckets or bars that a chart asks for. */
export const resolution = z.int().min(1).max(2000);
export const resultKey = resultSchema
  .pick({ experiment: true, variant: true, metric: true, bytes: true, conditions: true })
  .partial({ conditions: true });

/** A call with neither arguments nor a reply. */
export const plainCall = { args: z.null(), reply: trusted() };

const boardCall = { args: z.object({ address: z.string().max(MAX_ADDRESS_CHARACTERS) }), reply: trusted() };

export const calls = {
  /** Nothing is pushed before this call. */
  ready: plainCall,
  /** Names the views of the side list, for the menu. */
  listViews: { args: z.object({ views: z.array(z.object({ id: text, title: text })).max(32) }), reply: trusted() },
  recallForms: { args: z.null(), reply: trusted<Forms>() },
  rememberForms: { args: formsSchema, reply: trusted() },
  /** Answers an update that carried a ticket. */
  painted: { args: z.object({ ticket: z.int() }), reply: trusted() },
  rescan: plainCall,
  stop: plainCall,
  open: plainCall,
  save: plainCall,
  showTab: { args: z.object({ id: row }), reply: trusted() },
  /** Asks first if the tab is unsaved. */
  closeTab: { args: z.object({ id: row }), reply: trusted() },
  caption: { args: captionSchema.partial(), reply: trusted() },
  /** A file goes by its place in `recent`, because the page never names a file to read or write. */
  openRecent: { args: z.object({ index: row }), reply: trusted() },
  /** Null forgets them all. */
  forgetRecent: { args: z.object({ index: row.nullable() }), reply: trusted() },
  dismiss: plainCall,
  copy: { args: z.object({ text: z.string().max(100_000) }), reply: trusted() },
  connect: boardCall,
  /** Gives up on connecting. The board stays chosen. */
  cancelConnecting: plainCall,
  /** Goes back to this machine. */
  disconnect: plainCall,
  forgetBoard: boardCall,
  /** Null declines. */
  answerQuestion: { args: z.object({ id: z.int(), text: z.string().max(1000).nullable() }), reply: trusted() },
} satisfies RpcTable;
