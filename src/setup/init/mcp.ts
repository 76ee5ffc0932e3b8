/** The entry that has an agent start testbite's MCP server. */

import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { attempt } from '../../core/look.ts';
import { isRecord, valueAt } from '../../project/json.ts';
import { startsTestbite } from '../invocation.ts';
import { appended, type Edit, type Held, kept, refused } from './edit.ts';
import { jsonSnippet, looseJson, mergeJson } from './json.ts';

export interface McpClient {
  /** As `--agent` takes it. */
  agent: string;
  /** From the project's root. */
  file: string;
  key: string;
  /** What its entries hold beside the command. */
  extra?: Record<string, unknown>;
  /** Hands the server a variable that this client would withhold. */
  forward?: (variable: string) => Record<string, unknown>;
}

const STDIO = { type: 'stdio' };

export const MCP_CLIENTS: McpClient[] = [
  { agent: 'claude-code', file: '.mcp.json', key: 'mcpServers', extra: STDIO },
  { agent: 'cursor', file: '.cursor/mcp.json', key: 'mcpServers', extra: STDIO },
  { agent: 'copilot', file: '.vscode/mcp.json', key: 'servers', extra: STDIO },
  { agent: 'codex', file: '.codex/config.toml', key: 'mcp_servers', forward: (name) => ({ env_vars: [name] }) },
  {
    agent: 'gemini',
    file: '.gemini/settings.json',
    key: 'mcpServers',
    forward: (name) => ({ env: { [name]: `$${name}` } }),
  },
];

/** `variable` holds the key of the project's model. */
export function mcpEdit(
  { file, key, extra, forward }: McpClient,
  [command, ...words]: string[],
  variable?: string,
): Edit {
  const entry = { ...extra, command, args: [...words, 'mcp'], ...(variable && forward?.(variable)) };
  const added = { [key]: { testbite: entry } };
  /** Empty when the entry is just this one, and absent when there is none. */
  const present = (settings: unknown): Held[] | undefined => {
    const found = entryIn(settings, key);
    if (found === undefined) return undefined;
    return isDeepStrictEqual(structuredClone(found), entry) ? [] : [kept('it has an entry of its own for testbite')];
  };
  if (!file.endsWith('.toml')) {
    return { file, snippet: jsonSnippet(added), merge: (text) => mergeJson(text, (now) => present(now) ?? added) };
  }

  const snippet = stringify(added).trim();
  const merge = (text: string): string | Held => {
    try {
      const held = present(parse(text, { integersAsBigInt: 'asNeeded' }));
      if (held) return held[0] ?? text;
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      return refused(`it is not valid TOML, at line ${error.line}, column ${error.column}`);
    }
    const merged = appended(text, `${snippet}\n`);
    return mcpCommandIn({ file, key }, merged)
      ? merged
      : refused(`its "${key}" is written so that no table can follow`);
  };
  return { file, snippet, merge };
}

/** The words with which a client's file starts testbite, if it does. */
export function mcpCommandIn({ file, key }: Pick<McpClient, 'file' | 'key'>, text: string): string[] | undefined {
  const read = (): unknown =>
    file.endsWith('.toml') ? parse(text, { integersAsBigInt: 'asNeeded' }) : looseJson(text);
  const entry = entryIn(attempt(read), key);
  return entry === undefined ? undefined : wordsOf(entry);
}

/** The user may have given it another name. */
function entryIn(settings: unknown, key: string): unknown {
  const servers = valueAt(settings, key);
  if (!isRecord(servers)) return undefined;
  if ('testbite' in servers) return servers.testbite;
  return Object.values(servers).find((entry) => startsTestbite(wordsOf(entry).join(' '), 'mcp'));
}

function wordsOf(entry: unknown): string[] {
  return [valueAt(entry, 'command'), valueAt(entry, 'args')].flat().filter((word) => typeof word === 'string');
}
