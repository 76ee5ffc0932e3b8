function daysIn(year: number, month: number): number {
  return new Date(Date.UTC(year, month, 0)).getUTCDate();
}

function padded(value: number): string {
  return String(value).padStart(2, '0');
}

/** The day on which a subscription renews. */
export function renewalDate(start: string, months: number): string {
  const [year = 0, month = 0, day = 0] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(start)?.slice(1).map(Number) ?? [];
  if (month < 1 || month > 12 || day < 1 || day > daysIn(year, month)) throw new RangeError(`${start} is not a date`);
  const count = month - 1 + months;
  const dueYear = year + Math.floor(count / 12);
  const dueMonth = (count % 12) + 1;
  return `${dueYear}-${padded(dueMonth)}-${padded(Math.min(day, daysIn(dueYear, dueMonth)))}`;
}
