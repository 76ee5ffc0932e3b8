/** Each run makes a whole module graph and drops it. These V8 flags let it die young. */

export const HEAP_FLAGS = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=192',
  '--no-allocation-site-pretenuring',
];
