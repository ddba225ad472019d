// The switch computation alone.
import { asLines, jsonLines } from "../../tests/support/cli.js";
import { figure, median } from "../figures.js";
import { CHATS, spread } from "../inputs.js";
import { HELPER, count, run } from "../setup.js";

export default function switches() {
  const chats = spread(CHATS, count(2000, 10)).map(({ chat }) => chat);
  const rounds = jsonLines(run(HELPER, ["switches"], asLines(chats)));
  return { title: "The switches", columns: ["A chat"], rows: [["Uniformity and the switches, after every turn", figure(1e3 * median(rounds), "µs")]] };
}
