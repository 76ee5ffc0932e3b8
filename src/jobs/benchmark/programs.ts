/** Aims a hunt at a running program of a corpus, and runs given tests on one. */

import { credentialsOf } from '../../apps/credentials.ts';
import { freePort } from '../../apps/wire.ts';
import { cannotJudge } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import type { OutsideMode } from '../../hunt/outside/front.ts';
import { Fronts } from '../hunt/outside/fronts.ts';
import { hear } from '../hunt/outside/hearing.ts';
import { stopperFor } from '../testing.ts';
import { showingOf } from './chase.ts';
import type { Unit } from './corpus.ts';
import type { Site } from './projects.ts';
import type { Retried, Terms, TestFile } from './retrial.ts';

/** Fewer than a hunt's own limit, since each test runs at least twice on every version, and the app restarts for it. */
const MOST_TESTS = { http: 15, browser: 12, cli: 15 };
/** Several versions run at once, and each leaves its port free while it restarts. */
const handedOut = new Set<number>();

export async function aimAtProgram({ config }: Project, mode: OutsideMode): Promise<Site['aim']> {
  if (mode === 'cli') return { maxTestsPerUnit: MOST_TESTS[mode] };
  const start = config.app?.start;
  if (start === undefined) {
    const remedy = 'Give its folder a testbite.config.json, whose "app.start" has it listen at $PORT.';
    throw cannotJudge(`A program for the mode ${mode} has no command that starts it.`, remedy);
  }
  let port = await freePort();
  while (handedOut.has(port)) port = await freePort();
  handedOut.add(port);
  return { maxTestsPerUnit: MOST_TESTS[mode], start: `export PORT=${port}; ${start}`, url: `http://127.0.0.1:${port}` };
}

/** Each is judged as a hunt judges it, reruns included. `testsAt` gets a path at which a test may stand. */
export async function retryOnProgram(
  { project, aim }: Site,
  unit: Unit,
  testsAt: (file: string) => TestFile[],
  { sandbox, signal }: Terms,
): Promise<Retried> {
  const mode = unit.mode!;
  const options = { ...aim, specs: unit.specs.length > 0 ? unit.specs : undefined, sandbox, signal };
  const fronts = new Fronts({ project, options, stopper: stopperFor(options) }, credentialsOf(project));
  try {
    await fronts.open([mode]);
    const room = await fronts.roomOf(mode);
    const showings: Retried['showings'] = [];
    for (const { name, file, text } of testsAt(room.front.dialect.fileFor(mode, 'probe'))) {
      const { ruling } = await hear({ name, sentence: '', file, text, aims: [] }, room);
      signal.throwIfAborted();
      const showing = showingOf(ruling) ?? 'broken';
      showings.push(showing === 'passes' ? { showing } : { showing, message: ruling.reason });
    }
    return { showings };
  } finally {
    await fronts.close();
  }
}
