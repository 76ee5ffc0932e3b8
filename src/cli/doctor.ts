/** `testbite doctor`. */

import type { DoctorRequest } from './doctor-command.ts';

export function runDoctor(_request: DoctorRequest): Promise<number> {
  throw new Error('not built');
}
