/** The files that the hook looks at, and the tests and settings that it finds in them without a parser. */

import { posix } from 'node:path';
import { languageOf } from '../languages/index.ts';
import { isRecord, valueAt } from '../project/json.ts';
import { HOOK_EVENTS } from '../setup/hook-events.ts';
import { WAIVERS } from '../store/waiver-format.ts';
import { objectIn } from './event.ts';

export const CONFIG = 'testbite.config.json';
const AGENT_FILES = [...HOOK_EVENTS.map(({ file }) => file), '.claude/settings.local.json', '.codex/config.toml'];
/** They count even when git ignores their folder. */
export const ALWAYS_WATCHED = [...AGENT_FILES, WAIVERS.file];

const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|\.testbite\/local)\//;
const JS_RUNNER_CONFIG = /^(?:(?:vite|vitest|jest)\.(?:config|workspace)\.|\.mocharc\.)/;
const JS_CHOICE =
  /\b(?:exclude|include|ignore|spec|grep|projects|test(?:PathIgnorePatterns|Match|Regex|NamePattern))\b(?=["']?\s*:)/;
const PYTEST_CONFIG = /^(?:\.?pytest\.(?:ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py)$/;
const PYTEST_CHOICE =
  /\b(?:addopts|testpaths|norecursedirs|python_(?:files|classes|functions)|collect_ignore\w*|pytest_ignore_collect|pytest_collection_modifyitems)\b/;
/** The keys of the config that have no bearing on `check`'s verdicts. */
const HARMLESS = new Set(['$schema', 'version', 'workers', 'model', 'maxCost', 'generators', 'targets', 'app']);
const JS_TEST =
  /^[ \t]*(?:await )?(?:[xf]?(?:it|test|specify)|t\.test)(?:\.\w+(?:\((?:[^()]|\([^()]*\))*\)(?=\s*[(.])|`[^`]*`)?)*\(\s*(["'`])((?:\\.|(?!\1)[^\\\n])*)\1/gm;
const PYTHON_TEST = /^[ \t]*(?:async )?(def) (test\w*)/gm;

export function isWatched(file: string): boolean {
  return !INSTALLED.test(file) && (languageOf(file) !== undefined || holdsSettings(file));
}

export function holdsSettings(file: string): boolean {
  const name = posix.basename(file);
  if ([CONFIG, 'package.json', '.gitignore', '.gitattributes'].includes(name) || file === WAIVERS.file) return true;
  return isAgentFile(file) || JS_RUNNER_CONFIG.test(name) || PYTEST_CONFIG.test(name);
}

export function isAgentFile(file: string): boolean {
  return AGENT_FILES.some((known) => `/${file}`.endsWith(`/${known}`));
}

/** By its title, the text of each test after that title. */
export function testsIn(file: string, text: string): Map<string, string> {
  const tests = new Map<string, string>();
  if (languageOf(file)?.role(file) !== 'test') return tests;
  const isPython = file.endsWith('.py');
  const live = text.replaceAll(isPython ? /("""|''')[^]*?\1/g : /^[ \t]*\/\*[^]*?\*\//gm, '');
  for (const { 0: head, 2: title, index } of live.matchAll(isPython ? PYTHON_TEST : JS_TEST)) {
    let name = title!;
    for (let n = 2; tests.has(name); n++) name = `${title} (${n})`;
    tests.set(name, blockAt(live, index).slice(head.length).replaceAll(/\s/g, ''));
  }
  return tests;
}

/** Those that decide what is mutated, which tests run, and whether the hook does. */
export function settingsIn(file: string, text: string): Map<string, string> {
  const name = posix.basename(file);
  if (JS_RUNNER_CONFIG.test(name)) return statementsIn(text, JS_CHOICE);
  if (PYTEST_CONFIG.test(name)) return statementsIn(text, PYTEST_CHOICE);
  if (!holdsSettings(file)) return new Map();
  const json = objectIn(text);
  if (isAgentFile(file) && !json) return statementsIn(text, /testbite.*\bhook\b|\w*hooks\w*(?="?\s*[=:])/i);
  const entries = Object.entries(settingsOf(file, json ?? {})).filter(([, value]) => value !== undefined);
  return new Map(entries.map(([key, value]) => [key, JSON.stringify(value)]));
}

function settingsOf(file: string, json: Record<string, unknown>): Record<string, unknown> {
  const name = posix.basename(file);
  if (name === CONFIG) return Object.fromEntries(Object.entries(json).filter(([key]) => !HARMLESS.has(key)));
  if (name === 'package.json') {
    const scripts = Object.entries(isRecord(json.scripts) ? json.scripts : {});
    const ofTests = scripts.filter(([key]) => /^(?:pre)?test(?::|$)/.test(key));
    return {
      ...Object.fromEntries(ofTests.map(([key, line]) => [`scripts.${key}`, line])),
      jest: json.jest,
      mocha: json.mocha,
    };
  }
  const events = Object.entries(isRecord(json.hooks) ? json.hooks : {});
  return {
    ...Object.fromEntries(events.map(([event, handlers]) => [`hooks.${event}`, ownHandlers(handlers)])),
    disableAllHooks: json.disableAllHooks,
    hooksConfig: json.hooksConfig,
    'hooks.enabled': valueAt(json, 'hooks', 'enabled'),
    'hooks.disabled': valueAt(json, 'hooks', 'disabled'),
  };
}

function ownHandlers(groups: unknown): unknown[] | undefined {
  const handlers = [groups].flat().flatMap((group) => valueAt(group, 'hooks') ?? group);
  const own = handlers.filter((handler) => /testbite/.test(JSON.stringify(handler)));
  return own.length > 0 ? own : undefined;
}

function statementsIn(text: string, key: RegExp): Map<string, string> {
  const found = new Map<string, string>();
  for (const { 0: name, index } of text.matchAll(new RegExp(key, `g${key.flags}`))) {
    const start = text.lastIndexOf('\n', index) + 1;
    if (/^\s*(?:#|\/\/)/.test(text.slice(start, index))) continue;
    const statement = blockAt(text, start).slice(index - start);
    found.set(name, `${found.get(name) ?? ''} ${statement}`.replaceAll(/\s+/g, ' ').trim());
  }
  return found;
}

/** The line that starts there, and those after it that are indented further. */
function blockAt(text: string, start: number): string {
  const indent = /^[ \t]*/.exec(text.slice(start, start + 200))![0].length;
  const end = new RegExp(`\\n[ \\t]{0,${indent}}\\S`, 'g');
  end.lastIndex = start;
  return text.slice(start, end.exec(text)?.index);
}
