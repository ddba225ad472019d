// The main thread's tasks, from Chromium's own trace.
import { browser } from "./browser.js";

/**
 * Runs `act`, and gives each span from a performance mark `from` to the next `to`: its length, and
 * the whole length of every main-thread task that overlaps it, in milliseconds.
 */
export async function spansDuring(page, act) {
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  let trace;
  try {
    await act();
  } finally {
    trace = await browser.stopTracing();
  }
  const events = JSON.parse(trace).traceEvents.sort((a, b) => a.ts - b.ts);
  const [starts, ends] = ["from", "to"].map((mark) => events.filter(({ name }) => name === mark));
  if (starts.length === 0 || starts.length !== ends.length) throw new Error("the trace has lost some marks");
  const [{ pid, tid }] = starts;
  const tasks = events.filter((event) => event.pid === pid && event.tid === tid && event.name === "ThreadControllerImpl::RunTask");
  return starts.map(({ ts: from }, index) => {
    const to = ends[index].ts;
    const overlapping = tasks.filter(({ ts, dur }) => ts < to && ts + dur > from);
    if (overlapping.length === 0) throw new Error("the trace has no main-thread tasks");
    return { elapsed: (to - from) / 1e3, tasks: overlapping.map(({ dur }) => dur / 1e3) };
  });
}
