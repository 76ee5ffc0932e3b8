/** What the user is told when a command throws, less the secrets that it may quote. */

import { openProject } from '../project/project.ts';
import { secretsOf } from '../project/secrets.ts';
import { Secrets } from '../secrets/index.ts';
import { describeFailure } from './failure.ts';

export async function maskedFailure(error: unknown, folder = '.'): Promise<ReturnType<typeof describeFailure>> {
  const { text, exitCode } = describeFailure(error);
  return { text: (await secretsAround(folder)).redact(text), exitCode };
}

/** Nothing says which files an error quotes, so the whole project is read, unless that is what fails. */
export async function secretsAround(folder: string): Promise<Secrets> {
  try {
    return await secretsOf(await openProject(folder));
  } catch {
    return new Secrets();
  }
}
