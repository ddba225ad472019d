// Work on long chats, against only scoring them.
import { openFile, ourSite, scoredTurn, startSide, withPage } from "../browser.js";
import { duration, interleave, ratio, whole } from "../figures.js";
import { longChat, writeChats } from "../inputs.js";
import { CLI, count, runQuietly, timed } from "../setup.js";

const ROUNDS = count(3, 1);

/** Both start from a page that has just loaded. */
async function opening(turns) {
  const [site, { chat, messages }] = [await ourSite(), longChat(turns)];
  const file = writeChats("long.jsonl", [{ chat }]);
  return interleave(ROUNDS, {
    work: () =>
      withPage(async (page) => {
        await page.goto(site.url);
        return openFile(page, "Open file…", file, [[scoredTurn(turns)]]);
      }),
    async scoring() {
      const { page, call } = await startSide(site);
      return call("timeChats", [{ messages }]).finally(() => page.close());
    },
  });
}

/** Every chat has a cause, so each is also scored without some of its turns. */
function evaluating(chats, turns) {
  const labels = { escalate: true, escalate_at: turns, causes: [turns] };
  const labelled = Array.from({ length: chats }, (_, index) => ({ chat: { ...longChat(turns, index * turns).chat, ...labels } }));
  const file = writeChats("labelled.jsonl", labelled);
  const command = (name) => () => timed(() => runQuietly(CLI, [name, file, "--json"]));
  return interleave(ROUNDS, { work: command("eval"), scoring: command("score") });
}

const row = (what, { work, scoring }) => [what, duration(work), duration(scoring), ratio(work, scoring)];

export default async function long() {
  const [longest, chats, turns] = [count(1000, 60), count(20, 2), count(100, 10)];
  const rows = [
    row(`Opening a chat of ${whole(longest)} turns in Live, against a \`Scorer\``, await opening(longest)),
    row(`\`eval\` on ${chats} chats of ${turns} turns, against \`score\``, await evaluating(chats, turns)),
  ];
  return { title: "Long chats", columns: ["Time", "Scoring alone", "Multiple"], rows };
}
