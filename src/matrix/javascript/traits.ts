/** Tells from its syntax where JavaScript code keeps state, waits, uses files or calls other systems. */

import { LineIndex, type Source } from '../../core/source.ts';
import { Module } from '../../languages/javascript/placebos/module.ts';
import { contains, dottedName, isFunction, unwrapped } from '../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../languages/javascript/syntax/parser.ts';
import type { Trait, Traits } from '../code.ts';

const FILE_MODULES = /^(?:node:)?(?:fs|fs-extra|graceful-fs|glob|fast-glob|globby|rimraf|chokidar)(?:\/|$)/;
const EXTERNAL_MODULES =
  /^(?:node:)?(?:https?|http2|net|tls|dgram|dns|child_process|execa|axios|got|ky|undici|node-fetch|superagent|ws|pg|mysql2?|mongodb|mongoose|redis|ioredis|knex|stripe|openai|nodemailer|@(?:aws-sdk|prisma|octokit|google-cloud|supabase|anthropic-ai))(?:\/|$)/;
const EXTERNAL_GLOBALS = /^(?:fetch|XMLHttpRequest|WebSocket|EventSource)$/;
const ASYNC_GLOBALS = /^(?:Promise|setTimeout|setInterval|setImmediate|queueMicrotask)$/;
const CLIENT_CALL = /(?:^|\.)[#_]?(?:\w*Client|client|http|api|db|gateway)\.\w+$/;
const CHANGES = /\.(?:push|pop|shift|unshift|splice|set|add|delete|clear)$/;

export function traitsOf(source: Source, root: string): Traits {
  const module = new Module(source, { root, modules: new Map() });
  const index = new LineIndex(source.text);
  const state = new Set(module.nodes.flatMap((node) => stateChangedBy(module, node) ?? []));
  const kindOf = (node: Node): Trait['kind'] | undefined => {
    if (isFunction(node)) return node.async ? 'async' : undefined;
    if (node.type === 'CallExpression') {
      const name = dottedName(node.callee) ?? '';
      return name.endsWith('.then') ? 'async' : CLIENT_CALL.test(name) ? 'external' : undefined;
    }
    if (node.type === 'MemberExpression') return state.has(fieldOf(node) ?? '') ? 'stateful' : undefined;
    if (node.type !== 'Identifier') return undefined;
    const binding = module.bindingOf(node.name, node);
    if (!binding)
      return EXTERNAL_GLOBALS.test(node.name) ? 'external' : ASYNC_GLOBALS.test(node.name) ? 'async' : undefined;
    if (binding.kind === 'import')
      return FILE_MODULES.test(binding.from) ? 'file' : EXTERNAL_MODULES.test(binding.from) ? 'external' : undefined;
    return binding.kind === 'local' && state.has(binding.node) ? 'stateful' : undefined;
  };
  const nameOf = (parameter: Node): string =>
    /^(?:(?:public|private|protected|readonly) )*([.\w$]*)/.exec(module.textOf(parameter))![1] || 'options';
  return {
    traits: module.nodes.flatMap((node) => {
      const kind = kindOf(node);
      return kind ? { kind, line: index.position(node.start).line } : [];
    }),
    signatures: module.nodes.filter(isFunction).map((node) => ({
      line: index.position(node.start).line,
      parameters: node.params.map(nameOf).filter((name) => name !== 'this'),
      isGetter: !!node.parent && 'kind' in node.parent && node.parent.kind === 'get',
    })),
  };
}

/** A field's name or a variable's declaration, if the node changes it and it outlives the call. */
function stateChangedBy(module: Module, node: Node): Node | string | undefined {
  const isChange = node.type === 'CallExpression' && CHANGES.test(dottedName(node.callee) ?? '');
  const target = isChange
    ? node.callee
    : node.type === 'AssignmentExpression'
      ? node.left
      : node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete')
        ? node.argument
        : undefined;
  const owner = target && ownerOf(node);
  const [first = '', field] = (target && dottedName(target)?.split('.')) ?? [];
  if (!owner) return undefined;
  if (first === 'this') {
    const isSetUp = owner.parent?.type === 'MethodDefinition' && owner.parent.kind === 'constructor';
    return isSetUp ? undefined : field;
  }
  const binding = module.bindingOf(first, node);
  return binding?.kind === 'local' && !contains(owner, binding.node) ? binding.node : undefined;
}

/** A callback, as of `forEach`, is a part of the function that passes it. */
function ownerOf(node: Node): Node | undefined {
  let outermost: Node | undefined;
  for (let above = node.parent; above; above = above.parent) {
    if (!isFunction(above)) continue;
    outermost = above;
    if (above.parent?.type !== 'CallExpression' && above.parent?.type !== 'NewExpression') break;
  }
  return outermost;
}

function fieldOf(node: Node): string | undefined {
  const isOwn = node.type === 'MemberExpression' && unwrapped(node.object).type === 'ThisExpression';
  return isOwn ? dottedName(node)?.split('.')[1] : undefined;
}
