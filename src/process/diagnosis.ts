/** Tells why this machine has no sandbox for the strict policy, and what would give it one. */

import { existsSync, readFileSync } from 'node:fs';
import { attempt } from '../core/look.ts';
import { succeeds } from './tool.ts';

export interface Diagnosis {
  /** The end of a sentence. */
  cause: string;
  remedy: string;
}

export interface Machine {
  isTurnedOff: boolean;
  isMac: boolean;
  hasBubblewrap: boolean;
  isContainer: boolean;
  /** As Ubuntu has it from 23.10. */
  restrictsNamespaces: boolean;
}

/** `starts` says that the standard policy has its sandbox, so that only the network is missing. */
export function diagnoseSandbox(starts: boolean, machine = thisMachine()): Diagnosis {
  if (machine.isTurnedOff) return { cause: 'TESTBITE_SANDBOX=off turns it off', remedy: 'Unset TESTBITE_SANDBOX.' };
  if (machine.isMac) {
    return {
      cause: 'sandbox-exec does not start here',
      remedy: 'Run testbite outside any other sandbox, since macOS does not nest them.',
    };
  }
  if (!machine.hasBubblewrap) {
    return {
      cause: 'bubblewrap is not installed',
      remedy: 'Install it: apt-get install bubblewrap, dnf install bubblewrap or apk add bubblewrap.',
    };
  }
  const cause = `bubblewrap may not ${starts ? 'cut the network' : 'make its namespaces'} here`;
  return { cause, remedy: `Allow user namespaces: ${wayToNamespaces(machine)}` };
}

function wayToNamespaces({ isContainer, restrictsNamespaces }: Machine): string {
  const options = ['seccomp', 'apparmor', 'systempaths'].map((name) => `--security-opt ${name}=unconfined`);
  const ways = [
    ...(isContainer ? [`start the container with ${options.join(' ')}`] : []),
    ...(restrictsNamespaces
      ? ['give bwrap an AppArmor profile with "userns", or run sysctl kernel.apparmor_restrict_unprivileged_userns=0']
      : []),
  ];
  return ways.join('; on its host, ') || 'sysctl user.max_user_namespaces=15000 kernel.unprivileged_userns_clone=1';
}

function thisMachine(): Machine {
  const restriction = attempt(() => readFileSync('/proc/sys/kernel/apparmor_restrict_unprivileged_userns', 'utf8'));
  return {
    isTurnedOff: process.env.TESTBITE_SANDBOX === 'off',
    isMac: process.platform === 'darwin',
    hasBubblewrap: succeeds(['bwrap', '--version']),
    isContainer: ['/.dockerenv', '/run/.containerenv'].some(existsSync) || 'KUBERNETES_SERVICE_HOST' in process.env,
    restrictsNamespaces: restriction?.trim() === '1',
  };
}
