import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { median } from './tools.ts';

const limitMs = 150;

/** The parser by itself, in new processes. Its built file is the one that its tarball has. */
export async function parserImport(rounds: number): Promise<object> {
  const script = `
    const started = performance.now();
    const { parse } = await import(${JSON.stringify(import.meta.resolve('@shardloom/parser'))});
    const loaded = performance.now() - started;
    parse('SELECT 1', { dialect: 'postgresql' });
    console.log(JSON.stringify([loaded, performance.now() - started - loaded].map(Math.round)));`;
  const imports: number[] = [];
  const parses: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const flags = ['--input-type=module', '--eval', script];
    const { stdout } = await promisify(execFile)(process.execPath, flags);
    const [loaded, parsed] = JSON.parse(stdout) as [number, number];
    imports.push(loaded);
    parses.push(parsed);
  }
  if (median(imports) >= limitMs) {
    console.error(`The parser must import in under ${limitMs} ms.`);
    process.exitCode = 1;
  }
  return {
    'import of the parser, ms': { median: median(imports), most: Math.max(...imports) },
    'its first statement, ms': { median: median(parses), most: Math.max(...parses) },
  };
}
