/** One finding of `hunt`: the requirement, what the test expected and got, and the scene. */

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Finding } from '../../core/finding.ts';
import { attempt } from '../../core/look.ts';
import type { Scene } from '../../core/scene.ts';
import type { HuntResult } from '../../jobs/hunt/result.ts';
import { figure, reproductionOf, unitWords } from '../finding-rows.ts';
import { pathIn, sceneIn } from '../hunt-paths.ts';
import { type Content, markup, Markup, message } from './markup.ts';
import { badge, bar, block, card, facts, placeText, prose, testFold } from './parts.ts';

const PNG = Buffer.from('89504e470d0a1a0a', 'hex');
const LARGEST_PICTURE = 2_000_000;

export function findingCard(finding: Finding, result: HuntResult, root: string): Content {
  const { id, sentence, unit, requirement, expected, actual, failure, counterexample, alike, waived, test } = finding;
  const tone = waived === undefined ? 'bad' : 'quiet';
  const head = markup`${badge(tone, waived === undefined ? '✗ finding' : 'waived')} <h3>${prose(sentence)}</h3> <code class="id">${id}</code>`;
  const violates =
    requirement &&
    markup`<blockquote>${requirement.text}</blockquote>${placeText(pathIn(result, requirement.file), requirement.line)}
      <small> ${requirement.id}${requirement.context && prose(`, under ${requirement.context}`)}</small>`;
  return card(tone, head, [
    facts([
      ['Waived', waived],
      ['Unit', `${unitWords({ ...unit, file: pathIn(result, unit.file) })} (${finding.mode})`],
      ['Violates', violates],
      ['Input', block(counterexample)],
      ['Expected', printed(expected)],
      ['Actual', printed(actual)],
      ['Failure', expected === undefined && printed(failure)],
      ...sceneFacts(sceneIn(result, finding) ?? {}, picture(root, finding.scene?.screenshot)),
      ['Confidence', confidenceOf(finding)],
      ['Also fails', alike.join('\n')],
      ['Reproduce', markup`<code class="id">${reproductionOf(finding)}</code>`],
    ]),
    testFold(pathIn(result, test.file), test.text),
  ]);
}

function confidenceOf({ confidence, factors, doubts, class: kind }: Finding): Content {
  const product = Object.entries({ ...factors }).map(([name, factor]) => `${name} ${figure(factor)}`);
  const grounds = [product.join(' × '), ...(kind === 'unclassified' ? [] : [`classed as ${kind}`]), ...doubts];
  return markup`<span class="share">${bar('info', { part: confidence, whole: 1 })}<b>${figure(confidence)}</b></span>
    <small>${grounds.join('\n')}</small>`;
}

function printed(text: string | undefined): Content {
  return text !== undefined && block(message(text));
}

function sceneFacts(scene: Scene, image: Content): [string, Content][] {
  return [
    ['Before', printed(scene.before?.join('\n'))],
    ['Request', printed(scene.request)],
    ['Response', printed(scene.response)],
    ['Command', printed(scene.command)],
    ['Exit code', scene.exitCode],
    ['Stdout', printed(scene.stdout)],
    ['Stderr', printed(scene.stderr)],
    ['App log', printed(scene.log)],
    ['Screenshot', scene.screenshot && [placeText(scene.screenshot), image]],
    ['Trace', scene.trace && placeText(scene.trace)],
    ['Send again', printed(scene.curl)],
  ];
}

/** Nothing for a file that is gone, too large, or no PNG. */
function picture(root: string, file: string | undefined): Content {
  const bytes = file === undefined ? undefined : attempt(() => readFileSync(resolve(root, file)));
  if (!bytes || bytes.length > LARGEST_PICTURE || !bytes.subarray(0, PNG.length).equals(PNG)) return undefined;
  return markup`<img alt="The page when the test failed" src="data:image/png;base64,${new Markup(bytes.toString('base64'))}">`;
}
