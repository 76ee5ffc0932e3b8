export interface Span {
  start: number;
  end: number;
}

/** The stretches in which a person is busy. */
export function busyTimes(meetings: Span[]): Span[] {
  const stretches: Span[] = [];
  for (const meeting of [...meetings].sort((a, b) => a.start - b.start)) {
    if (!(meeting.end > meeting.start)) throw new RangeError('A meeting must end after it starts');
    const last = stretches.at(-1);
    if (last && meeting.start <= last.end) last.end = Math.max(last.end, meeting.end);
    else stretches.push({ start: meeting.start, end: meeting.end });
  }
  return stretches;
}
