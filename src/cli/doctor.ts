/** `testbite doctor`: runs the job, and presents what it found. */

import { doctor } from '../jobs/doctor.ts';
import { doctorExitCode } from '../jobs/exit-codes.ts';
import { doctorJson, doctorText } from '../reports/doctor.ts';
import type { DoctorRequest } from './doctor-command.ts';
import { present } from './output.ts';
import { supervise } from './supervise.ts';

export function runDoctor({ options, presentation }: DoctorRequest): Promise<number> {
  return supervise({
    flagged: 'failed',
    job: (hooks) => doctor(process.cwd(), { ...options, ...hooks }),
    async finish(result) {
      await present(presentation, { json: () => doctorJson(result), text: (style) => doctorText(result, style) });
      return doctorExitCode(result);
    },
  });
}
