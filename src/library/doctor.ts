/** The library's `doctor`. */

import { doctor as doctorJob } from '../jobs/doctor.ts';
import { doctorExitCode } from '../jobs/exit-codes.ts';
import { doctorJson } from '../reports/doctor.ts';
import type { DoctorReport } from '../reports/shapes/doctor.ts';
import { callInFolder } from './call.ts';
import type { Ended } from './ended.ts';
import type { DoctorOptions } from './options.ts';

export function doctor(given: DoctorOptions): Promise<Ended<DoctorReport>> {
  return callInFolder('doctor', given, async (cwd, { options }, hooks) => {
    const result = await doctorJob(cwd, { ...options, ...hooks });
    return { json: doctorJson(result), exitCode: doctorExitCode(result) };
  });
}
