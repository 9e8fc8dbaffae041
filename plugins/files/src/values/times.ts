export type DateOrder = 'dmy' | 'mdy';

const yearFirst = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const yearLast = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/;
const clock = /^(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,6})0*)?)?(?:\s?([ap])m)?$/i;

const two = (digits: string | number): string => String(digits).padStart(2, '0');

/** `order` is for a date that ends with its year. A year of two digits could be anything, and is not read. */
export function readDate(cell: string, order: DateOrder): string | undefined {
  const [, a = '', mark, b = '', c = ''] = yearFirst.exec(cell) ?? yearLast.exec(cell) ?? [];
  if (mark === undefined) return undefined;
  const [year, month, day] = a.length === 4 ? [a, b, c] : order === 'dmy' ? [c, b, a] : [c, a, b];
  const date = `${year}-${two(month)}-${two(day)}`;
  return year !== '0000' && new Date(date).getUTCDate() === Number(day) ? date : undefined;
}

export function readTime(cell: string): string | undefined {
  const [, hours, minutes = '', seconds = '00', fraction = '', half] = clock.exec(cell) ?? [];
  if (hours === undefined || Number(hours) > (half ? 12 : 23) || minutes > '59' || seconds > '59')
    return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hours;
  return `${two(hour)}:${minutes}:${seconds}${`.${fraction}`.replace(/\.?0*$/, '')}`;
}

export function readTimestamp(cell: string, order: DateOrder): string | undefined {
  const [, day = cell, time = '00:00'] = /^(\S+?),?[ T](.+)$/.exec(cell) ?? [];
  const [date, clockTime] = [readDate(day, order), readTime(time)];
  return date && clockTime && `${date} ${clockTime}`;
}
