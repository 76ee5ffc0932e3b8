/** The faults that the benchmark expects, which print without a stack. */

export class BenchError extends Error {}
