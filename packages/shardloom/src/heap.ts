import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const leastPercent = 40;
/** Sockets' buffers count against the heap until they are swept, and a stream of rows has this much of them. */
const leastBytes = 72 * 2 ** 20;

/**
 * Left alone, V8 lets the heap grow to four times what is in use before it collects, and thousands of
 * idle clients are all in use. With too little room it would mark the whole heap for every few megabytes
 * of rows. This is for a process that is Shardloom's own, never for a library's host.
 */
export function keepHeapSmall(): void {
  function adjust(): void {
    const percent = Math.ceil((100 * leastBytes) / getHeapStatistics().used_heap_size);
    setFlagsFromString(`--heap-growing-percent=${Math.max(percent, leastPercent)}`);
  }
  adjust();
  setInterval(adjust, 1000).unref();
}
