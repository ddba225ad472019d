// The switch computation alone.
import { jsonLines } from "../../tests/support/cli.js";
import { median, versus } from "../figures.js";
import { CHATS, HELPER, asLines, count, run, spread } from "../setup.js";

const PAPER_MICROSECONDS = 900;

export default function switches() {
  const chats = spread(CHATS, count(2000, 10)).map(({ chat }) => chat);
  const rounds = jsonLines(run(HELPER, ["switches"], asLines(chats)));
  return {
    rows: [versus("Switches alone, a chat", 1e3 * median(rounds), PAPER_MICROSECONDS, "µs").with(3, "")],
    note: "Switches: native, recomputed after every turn. Beside it is the paper's figure, from other chats and hardware, so there is no ratio.",
  };
}
