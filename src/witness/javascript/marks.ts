/** Compiles the survivors alone into their files, with sites that tell how near a call came to each. */

import type { Placement, Site } from '../../core/language.ts';
import type { Mutant } from '../../core/mutant.ts';
import type { Overlay } from '../../core/run.ts';
import type { LineRange } from '../../core/source.ts';
import type { Targets } from '../../engine/target.ts';
import { contains, isFunction } from '../../languages/javascript/syntax/nodes.ts';
import type { Node } from '../../languages/javascript/syntax/parser.ts';
import { declaredNames } from '../../languages/javascript/syntax/scopes.ts';
import { nodesOfType, perTree, type Tree, treeOf } from '../../languages/javascript/syntax/tree.ts';

export interface Mark extends Placement {
  /** Those of its function. For code outside any, those of the functions that use what it declares. */
  around: Site[];
}

export async function markAll(
  targets: Targets,
  mutants: Mutant[],
): Promise<{ sources: Overlay; marks: Map<Mutant, Mark> }> {
  const sources = new Map<string, string>();
  const marks = new Map<Mutant, Mark>();
  let firstSite = 0;
  for (const [file, { source, language }] of targets) {
    const own = mutants.filter((mutant) => mutant.file === file);
    if (own.length === 0) continue;
    const tree = treeOf(source);
    const ranges = own.map((mutant) => surroundingsOf(tree, mutant).map((node) => tree.lines.lines(node)));
    // Their sites burn a call's fuel.
    const loops = nodesOfType(tree, 'WhileStatement', 'DoWhileStatement', 'ForStatement');
    const lines = merged([...ranges.flat(), ...loops.map((loop) => tree.lines.lines(loop))]);
    const { text, nextSite, placements, lineSites } = await language.instrument(source, {
      mutants: own,
      lines,
      firstSite,
    });
    firstSite = nextSite;
    sources.set(file, text);
    for (const [at, mutant] of own.entries()) {
      const isAround = (line: number): boolean => ranges[at]!.some(({ first, last }) => first <= line && line <= last);
      const around = [...lineSites].flatMap(([line, sites]) => (isAround(line) ? sites : []));
      marks.set(mutant, { ...placements.get(mutant.id)!, around });
    }
  }
  return { sources, marks };
}

const functionsOf = perTree((tree) => tree.nodes.filter(isFunction));

export function holderOf(tree: Tree, { span }: Mutant): Node | undefined {
  return tree.program.body.find((statement) => contains(statement, span));
}

export function surroundingsOf(tree: Tree, mutant: Mutant): Node[] {
  const functions = functionsOf(tree);
  const enclosing = functions.filter((node) => contains(node, mutant.span));
  // A callback is short, and a call that comes near may not enter it.
  const own = enclosing.findLast(({ parent }) => parent!.type !== 'CallExpression') ?? enclosing.at(-1);
  if (own) return [own];
  const holder = holderOf(tree, mutant);
  const names = declaredNames(holder ?? null);
  const uses = nodesOfType(tree, 'Identifier').filter(({ name }) => names.includes(name));
  return functions.filter((node) => uses.some((use) => contains(node, use)) || (holder && contains(holder, node)));
}

function merged(ranges: LineRange[]): LineRange[] {
  const apart: LineRange[] = [];
  for (const range of ranges.toSorted((a, b) => a.first - b.first)) {
    const previous = apart.at(-1);
    if (previous && range.first <= previous.last) previous.last = Math.max(previous.last, range.last);
    else apart.push({ ...range });
  }
  return apart;
}
