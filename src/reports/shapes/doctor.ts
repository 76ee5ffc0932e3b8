/** The JSON of `doctor`. */

import type { DoctorResult } from '../../jobs/doctor/result.ts';

export interface DoctorReport extends DoctorResult {
  /** That of this format. */
  version: number;
  /** The version of testbite. */
  testbite: string;
}
