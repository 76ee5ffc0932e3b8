/** Merges the notes of shards into those of one run: each said once, with counts of mutants added up. */

/** As in "3 mutants ran the whole test command, which is slow, because…". */
const COUNTED = /^(\d+) mutants? (.*)$/s;

export function joinNotes(lists: string[][]): string[] {
  const sentences: string[] = [];
  const counts = new Map<string, number>();
  for (const notes of lists) {
    // From the end, so that a note which is new goes in before the one that followed it in its own shard.
    let next = sentences.length;
    for (const note of notes.toReversed()) {
      const [, count, sentence = note] = COUNTED.exec(note) ?? [];
      if (count !== undefined) counts.set(sentence, (counts.get(sentence) ?? 0) + Number(count));
      if (sentences.includes(sentence)) next = sentences.indexOf(sentence);
      else sentences.splice(next, 0, sentence);
    }
  }
  return sentences.map((sentence) => {
    const count = counts.get(sentence);
    return count === undefined ? sentence : `${count} ${count === 1 ? 'mutant' : 'mutants'} ${sentence}`;
  });
}
