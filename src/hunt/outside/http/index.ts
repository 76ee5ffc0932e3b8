/** The mode `http`: tests of an API, written from its OpenAPI document or from prose. */

import { dialectOf } from '../../../apps/tests/dialect.ts';
import type { Copy } from '../../../core/runner.ts';
import type { OpenFront } from '../front.ts';
import { adviceFor } from './advice.ts';
import { Reading } from './reading.ts';
import { apiOf } from './surfaces.ts';

export const openFront: OpenFront = async (premises) => {
  const { project, options, copies, credentials, signal } = premises;
  const notes: string[] = [];
  const dialect = await dialectOf(project, options);
  const { surfaces, routes } = await apiOf(premises, notes);
  let reading: Reading | undefined;
  let copy: Copy | undefined;
  return {
    surfaces,
    dialect,
    notes,
    advice: adviceFor(dialect.interpreter !== undefined, credentials.identities.length > 0),
    async attempt(test, traffic) {
      const { grant } = await premises.app();
      copy ??= copies.granting(grant).make(1);
      reading ??= new Reading(routes, credentials, grant.env!.TESTBITE_URL!);
      const evidence = await dialect.run(test, copy, {}, signal);
      return reading.of(test, evidence, traffic());
    },
    // Its copy closes with the others.
    close: () => Promise.resolve(),
  };
};
