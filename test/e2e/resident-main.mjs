/** Runs the built program once for each message, with the folder, variables and arguments that the message gives. */

import { fileURLToPath } from 'node:url';
import { dismissHelpers } from '../../dist/languages/python/helper.js';

const MAIN = new URL('../../dist/cli/main.js', import.meta.url);

/** @typedef {{ cwd: string, env: NodeJS.ProcessEnv, args: string[], mark: string }} Order */

/** @param {Order} order */
async function obey({ cwd, env, args, mark }) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv.splice(1, Infinity, fileURLToPath(MAIN), ...args);
  // A command is over when its own process would end, so one that leaves a handle open hangs here too.
  process.channel.unref();
  const drained = new Promise((resolve) => process.once('beforeExit', resolve));
  await import(`${MAIN.href}?${mark}`);
  await drained;
  process.channel.ref();

  dismissHelpers();
  process.chdir('/');
  process.removeAllListeners('uncaughtException');
  for (const stream of [process.stdout, process.stderr]) {
    stream.removeAllListeners('error').write(`${mark}${process.exitCode}\n`);
  }
}

process.on('message', (order) => void obey(order));
process.on('disconnect', () => process.exit());
