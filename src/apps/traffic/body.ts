/** Keeps the start of a body as it passes, and gives it as text. */

import type { IncomingMessage } from 'node:http';
import zlib from 'node:zlib';
import { attempt } from '../../core/look.ts';

const KEPT_BYTES = 64 * 1024;
const MOST_DECODED_BYTES = 128 * 1024 * 1024;

/** What is cut short is decoded as far as it goes, and what cannot be decoded stays as it is. */
export function decoded(bytes: Buffer, encoding = ''): Buffer {
  const limit = { maxOutputLength: MOST_DECODED_BYTES };
  const undo = (packed: Buffer, name: string): Buffer => {
    if (name === 'br')
      return zlib.brotliDecompressSync(packed, { ...limit, finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH });
    if (!/gzip|deflate/.test(name)) return packed;
    return zlib.unzipSync(packed, { ...limit, finishFlush: zlib.constants.Z_SYNC_FLUSH });
  };
  return (
    attempt(() =>
      encoding
        .toLowerCase()
        .split(/\s*,\s*/)
        .reduceRight(undo, bytes),
    ) ?? bytes
  );
}

/** The function gives what has come so far. */
export function keepBody(message: IncomingMessage): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  message.on('data', (chunk: Buffer) => {
    if (size <= KEPT_BYTES) chunks.push(chunk);
    size += chunk.length;
  });
  return () => {
    const bytes = decoded(Buffer.concat(chunks), message.headers['content-encoding']);
    const kept = bytes.subarray(0, KEPT_BYTES);
    if (kept.includes(0)) return `(${size} bytes that are not text)`;
    return kept.toString() + (Math.max(size, bytes.length) > KEPT_BYTES ? '…' : '');
  };
}
