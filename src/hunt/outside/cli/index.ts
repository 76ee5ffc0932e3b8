/** The mode `cli`. */

import type { OpenFront } from '../front.ts';

export const openFront: OpenFront = () => {
  throw new Error('not built');
};
