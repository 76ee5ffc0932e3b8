export interface Invoice {
  id: string;
  dueDay: number;
  isPaid: boolean;
  lastChasedDay?: number;
}

export interface Office {
  send(invoice: Invoice): Promise<void>;
  record(id: string, day: number): Promise<void>;
}

export interface Report {
  sent: string[];
  failed: string[];
}

const PAUSE_DAYS = 7;

/** Chases the invoices that are late. */
export async function sendReminders(
  invoices: readonly Invoice[],
  today: number,
  office: Office,
  options: { rehearsal?: boolean } = {},
): Promise<Report> {
  const report: Report = { sent: [], failed: [] };
  for (const invoice of invoices) {
    const { id, dueDay, isPaid, lastChasedDay = -Infinity } = invoice;
    if (isPaid || dueDay >= today || today - lastChasedDay < PAUSE_DAYS) continue;
    try {
      if (!options.rehearsal) await office.send(invoice);
    } catch {
      report.failed.push(id);
      continue;
    }
    if (!options.rehearsal) await office.record(id, today);
    report.sent.push(id);
  }
  return report;
}
