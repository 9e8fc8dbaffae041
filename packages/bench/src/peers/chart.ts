import type { Figures } from './compare.ts';

const colours: Readonly<Record<string, string>> = {
  Shardloom: '#1f6feb',
  postgres_fdw: '#d9822b',
  Spider: '#d9822b',
};
const passing = '#a8b0b8';
const [left, width, barHeight, gap, top] = [250, 800, 13, 9, 46];
/** The width of a bar as long as one database's. */
const unit = 240;

/** A bar for each tier's ratio to one database, grouped by server and work. */
export function chart(figures: readonly Figures[]): string {
  const text = (x: number, y: number, words: string, more = ''): string =>
    `<text x="${x}" y="${y + barHeight - 3}"${more}>${words}</text>`;
  const marks: string[] = [];
  let y = top;
  for (const { server, work, tier, ratio } of figures) {
    if (tier === 'direct') {
      y += gap;
      marks.push(text(left - 8, y, `${server}: ${work}`, ' text-anchor="end"'));
      continue;
    }
    const length = Math.round(ratio * unit);
    marks.push(
      `<rect x="${left}" y="${y}" width="${length}" height="${barHeight - 2}" fill="${colours[tier] ?? passing}"/>`,
      text(left + length + 5, y, `${ratio.toFixed(2)} ${tier}`),
    );
    y += barHeight;
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y + gap}" font-family="sans-serif" font-size="11" fill="#24292f">
<rect width="100%" height="100%" fill="#fff"/>
${text(12, 10, 'Throughput as a ratio to one database. Longer is better; grey tiers do not shard.', ' font-size="14"')}
${text(left + unit, top - 10, 'one database', ' text-anchor="middle"')}
<path d="M${left + unit} ${top + 4}V${y}" stroke="#d0d7de"/>
${marks.join('\n')}
</svg>
`;
}
