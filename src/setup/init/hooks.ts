/** The handlers that have an agent run `testbite hook`. */

import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '../../project/json.ts';
import { quote } from '../../project/script/shell.ts';
import type { HookEvents } from '../hook-events.ts';
import { startsTestbite } from '../invocation.ts';
import { type Edit, kept } from './edit.ts';
import { jsonSnippet, mergeJson } from './json.ts';

export function hookEdit(client: HookEvents, invocation: string[]): Edit {
  const { file, required, isGrouped, events, timeout } = client;
  const handler = { type: 'command', command: [...invocation, 'hook'].map(quote).join(' '), timeout };
  const list = [isGrouped ? { hooks: [handler] } : handler];
  const added = { ...required, hooks: Object.fromEntries(events.map((event) => [event, list])) };
  const merge: Edit['merge'] = (text) =>
    mergeJson(text, (settings) => {
      const found = events.map((event) => handlerAt(settings, event));
      if (found.every((one) => one === undefined)) return added;
      const isSame = found.every((one) => isDeepStrictEqual(structuredClone(one), handler));
      return isSame ? [] : [kept('it has a hook of its own for testbite')];
    });
  return { file, snippet: jsonSnippet(added), merge };
}

/** testbite's handler of an event, in a group or on its own. */
export function handlerAt(settings: unknown, event: string): { command: string } | undefined {
  return [valueAt(settings, 'hooks', event)]
    .flat()
    .flatMap((entry) => valueAt(entry, 'hooks') ?? entry)
    .find((handler): handler is { command: string } => {
      const command = valueAt(handler, 'command');
      return typeof command === 'string' && startsTestbite(command, 'hook');
    });
}
