/** The part that counts witnesses, and follows them through `harden --write` to a fresh `check`. */

import { writeFileSync } from 'node:fs';
import { type Finished, run } from './command.ts';
import { toJson } from './files.ts';
import { list, seconds, table } from './markdown.ts';
import { type Outcome, type Part, type Target, target } from './part.ts';
import { CLI, inWork } from './paths.ts';
import { progress } from './progress.ts';
import { keepOnly, mutantsOf, type Report } from './report.ts';
import { keepingAsItIs, type Site, sitesOf } from './sites.ts';

const LEAST_SHARE = 0.35;

interface Followed extends Pick<Site, 'name' | 'language'> {
  survivors: number;
  witnesses: number;
  judgingSeconds: number;
  searchSeconds: number;
  delivered: number;
  /** The outcomes of the tests that were neither delivered nor redundant. */
  refused: string[];
  receipted: number;
  killed: number;
  /** Mutants with a witness that the fresh `check` does not kill. */
  unreproduced: number;
  isGreen: boolean;
  placebos: string[];
}

interface Hardened {
  candidates: { name: string; outcome: string; reason: string; kills: string[] }[];
}

export const witness: Part = {
  name: 'witness',
  title: 'Witnesses, and the tests made of them',

  async run(options): Promise<Outcome> {
    const all: Followed[] = [];
    for await (const site of sitesOf(options)) all.push(await keepingAsItIs(site.dir, () => follow(site)));
    const header = ['subject', 'survivors', 'witnesses', 'judging', 'search', 'tests delivered', 'mutants killed'];
    const rows = all.map((one) => [
      one.name,
      ...[one.survivors, one.witnesses].map(String),
      ...[one.judgingSeconds, one.searchSeconds].map(seconds),
      ...[one.delivered, one.killed].map(String),
    ]);
    const each = (key: 'refused' | 'placebos'): string[] =>
      all.flatMap((one) => one[key].map((item) => `${one.name}: ${item}`));
    const languages = [...new Set(all.map(({ language }) => language))];
    return {
      blocks: [
        table(header, rows),
        ...list('Tests that the trial refused:', each('refused')),
        ...list('Placebo tests:', each('placebos')),
      ],
      targets: [...languages.map((language) => shareTarget(language, all)), ...all.flatMap(subjectTargets)],
      data: all,
    };
  },
};

async function follow({ name, language, dir, scope, flags, plain }: Site): Promise<Followed> {
  const testbite = (...args: string[]): Promise<Finished> => {
    progress(`${name}: ${args[0]}`);
    return run({ program: process.execPath, args: [CLI, ...args, ...flags, '--format', 'json'], cwd: dir });
  };
  // With every verdict in the cache, the second run costs the search, and the third what both pay besides.
  const judging = await testbite('check', ...scope, '--no-witness');
  const searching = await testbite('check', ...scope);
  const idle = await testbite('check', ...scope, '--no-witness');
  const report = JSON.parse(searching.stdout) as Report & { testbite: { placeboTests: Record<string, string>[] } };
  writeFileSync(inWork(`${name}.witnesses.json`), toJson(report));
  const witnessed = mutantsOf(report).filter((mutant) => mutant.witness);

  const { candidates } = JSON.parse((await testbite('harden', ...scope, '--write')).stdout) as Hardened;
  const receipted = new Set(candidates.flatMap(({ kills }) => kills));
  const isGreen = await run({ ...plain, cwd: dir }).then(Boolean, () => false);
  const again = inWork(`${name}.again.json`);
  const chosen = mutantsOf(report).filter((mutant) => mutant.witness ?? receipted.has(mutant.id));
  writeFileSync(again, toJson(keepOnly(report, new Set(chosen))));
  const fresh = JSON.parse(
    (await testbite('check', '--mutants', again, '--no-cache', '--no-witness')).stdout,
  ) as Report;
  const killed = new Set(mutantsOf(fresh).flatMap(({ id, status }) => (status === 'Killed' ? id : [])));
  return {
    name,
    language,
    survivors: mutantsOf(report).filter(({ status }) => status === 'Survived').length,
    witnesses: witnessed.length,
    judgingSeconds: judging.seconds,
    searchSeconds: searching.seconds - idle.seconds,
    delivered: candidates.filter(({ outcome }) => outcome === 'delivered').length,
    refused: candidates
      .filter(({ outcome }) => !['delivered', 'redundant'].includes(outcome))
      .map((one) => `${one.name}: ${one.outcome}, ${one.reason}`),
    receipted: receipted.size,
    killed: [...receipted].filter((id) => killed.has(id)).length,
    unreproduced: witnessed.filter(({ id }) => !killed.has(id)).length,
    isGreen,
    placebos: report.testbite.placeboTests.map((test) => `${test.file} > ${test.name}: ${test.reason}`),
  };
}

function shareTarget(language: string, all: Followed[]): Target {
  const sum = (key: 'witnesses' | 'survivors'): number =>
    all.reduce((total, one) => total + (one.language === language ? one[key] : 0), 0);
  const [found, survivors] = [sum('witnesses'), sum('survivors')];
  const claim = `${language}: at least ${100 * LEAST_SHARE}% of survivors get a witness`;
  return target(claim, `${found} of ${survivors}`, found >= LEAST_SHARE * survivors);
}

function subjectTargets({ name, witnesses, unreproduced, receipted, killed, isGreen }: Followed): Target[] {
  return [
    target(`${name}: every witness ends in a kill`, `${witnesses - unreproduced} of ${witnesses}`, unreproduced === 0),
    target(`${name}: every receipt's mutant is killed`, `${killed} of ${receipted}`, killed === receipted),
    target(`${name}: the plain command passes with the new tests`, isGreen ? 'green' : 'red', isGreen),
  ];
}
