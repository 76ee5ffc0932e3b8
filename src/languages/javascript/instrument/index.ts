/** Compiles all of a file's mutants into it at once, each behind a switch. */

import type { Instrumented, InstrumentRequest, Placement, Site } from '../../../core/language.ts';
import { hasLine } from '../../../core/source.ts';
import type { Source } from '../../../core/source.ts';
import { append } from '../lists.ts';
import { isExpression } from '../syntax/nodes.ts';
import { earlyErrors } from '../syntax/parser.ts';
import type { Node } from '../syntax/parser.ts';
import { nodesTouching, perTree, treeOf } from '../syntax/tree.ts';
import type { Tree } from '../syntax/tree.ts';
import { renderComponent } from './component-frame.ts';
import { droppedImports } from './dropped-imports.ts';
import { guardableTests, guardWrap } from './loops.ts';
import { withoutTypeChecks } from './no-check.ts';
import { plan } from './plan.ts';
import type { Plan } from './plan.ts';
import { isExecutable, probeWrap, startOf } from './probes.ts';
import { siteCall, siteFunction } from './site-function.ts';
import { staticCodeOf } from './static-code.ts';
import { semicolonWraps, switchWraps } from './switches.ts';
import type { Arm } from './switches.ts';
import { render } from './wraps.ts';
import type { Wrap } from './wraps.ts';

export function instrument(source: Source, request: InstrumentRequest): Instrumented {
  const tree = treeOf(source);
  const instrumented = assembleWhatParses(tree, request);
  for (const mutant of request.mutants) {
    const key = droppedImports(tree, mutant);
    const placement = instrumented.placements.get(mutant.id)!;
    if (key !== undefined) placement.recompiles = key + (placement.recompiles ?? '');
  }
  return instrumented;
}

function assembleWhatParses(tree: Tree, request: InstrumentRequest): Instrumented {
  const plans = plan(tree, request.mutants);
  const whole = assemble(tree, request, plans);
  if (parses(tree, whole.text)) return whole;

  // Some edit does not fit its place, as with an adopted `await` in a plain function. It alone goes to the disk.
  const keeping = (kept: Plan[]): Instrumented => {
    const keeps = new Set(kept);
    return assemble(
      tree,
      request,
      plans.map((each) => (keeps.has(each) ? each : { watched: tree.program })),
    );
  };
  const sound = (some: Plan[]): Plan[] => {
    if (parses(tree, keeping(some).text)) return some;
    const half = some.length >> 1;
    return half === 0 ? [] : [...sound(some.slice(0, half)), ...sound(some.slice(half))];
  };
  if (!parses(tree, keeping([]).text)) throw new Error(`${tree.file} does not parse once it is instrumented.`);
  return keeping(sound(plans));
}

/** A sloppy script that was read as a module has some of these, and runs all the same. */
const ownErrors = perTree((tree) => new Set(earlyErrors(tree, tree.grammar)));

function parses(tree: Tree, text: string): boolean {
  return earlyErrors({ file: tree.file, text }, tree.grammar).every((error) => ownErrors(tree).has(error));
}

function assemble(tree: Tree, { mutants, lines, firstSite }: InstrumentRequest, plans: Plan[]): Instrumented {
  const statics = staticCodeOf(tree);
  let nextSite = firstSite;
  const probes = new Map<Node, Site>();
  const probe = (node: Node): Site => probes.get(node) ?? (probes.set(node, nextSite), nextSite++);
  const loadSite = probe(tree.program);

  const lineSites = new Map<number, Site[]>();
  for (const node of lines === 'all' ? tree.nodes : nodesTouching(tree, lines)) {
    if (!isExecutable(node)) continue;
    const { line } = tree.lines.position(startOf(node));
    if (hasLine(lines, line) && statics.takesProbe(node)) append(lineSites, line, probe(node));
  }
  const probedLines = new Set(lineSites.keys());

  const arms = new Map<Node, Arm[]>();
  const placements = new Map<string, Placement>();
  for (const [index, { id, span }] of mutants.entries()) {
    const planned = plans[index]!;
    if ('watched' in planned) {
      const placement: Placement = { site: probe(planned.watched), switchable: false };
      // Like a dropped import, this matters wherever the file loads, and the engine has one word for both.
      if (planned.recompiles !== undefined) placement.recompiles = `;${planned.recompiles}`;
      placements.set(id, placement);
      continue;
    }
    const site = nextSite++;
    append(arms, planned.anchor, { ...planned, site });
    placements.set(id, { site, switchable: true });
    const { line } = tree.lines.position(span.start);
    const continuesLine = isExpression(planned.anchor) && !probedLines.has(line) && hasLine(lines, line);
    if (continuesLine) append(lineSites, line, site);
  }

  probes.delete(tree.program);
  const wraps = semicolonWraps(tree, [...arms.keys(), ...probes.keys()].filter(isExpression));
  for (const [node, site] of probes) wraps.push(probeWrap(node, siteCall(site)));
  for (const [anchor, own] of arms) wraps.push(...switchWraps(anchor, own));
  for (const test of guardableTests(tree)) {
    const guard = statics.frozenAround(test) ? undefined : guardWrap(tree, test, arms, nextSite);
    if (!guard) continue;
    wraps.push(guard);
    nextSite++;
  }
  const hasNothingToShow = tree.component?.scripts.length === 0 && mutants.length === 0;
  const text = hasNothingToShow ? tree.text : renderFile(tree, wraps, siteCall(loadSite));
  return { text, nextSite, loadSite, placements, lineSites };
}

function renderFile(tree: Tree, wraps: Wrap[], loadProbe: string): string {
  if (tree.component) return renderComponent(tree, tree.component, wraps, loadProbe);
  const text = render(tree.text, { start: 0, end: tree.text.length }, [probeWrap(tree.program, loadProbe), ...wraps]);
  return withoutTypeChecks(tree, text) + siteFunction(tree);
}
