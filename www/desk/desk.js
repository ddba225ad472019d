// An example host: it sends the open chat to the element, and logs what comes back.
import "../element.js";

/** @import { ChatTurn } from "../element.js" */

/** @returns {ChatTurn[]} The customer and the bot, by turns. */
const dialogue = (/** @type {string[]} */ ...texts) =>
  texts.map((text, index) => ({ id: index, role: index % 2 ? "bot" : "customer", text }));

const inbox = [
  {
    id: "1041",
    subject: "Charged twice",
    turns: dialogue(
      "I was charged twice for my March order",
      "You can see your orders under My account.",
      "my email is dana@example.com",
      "Thanks! Would you like our newsletter?",
      "no, I said I was charged twice for the March order",
      "You can see your orders under My account.",
      "this is useless, let me talk to a human. Call me on 020 7946 0958",
    ),
  },
  {
    id: "1042",
    subject: "Opening hours",
    turns: dialogue("What time do you open on Saturday?", "We open at 9 am.", "Great, thank you"),
  },
];

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K) => HTMLElementTagNameMap[K]} */
const find = (tag) => document.getElementsByTagName(tag)[0];
const [panel, form, nav] = [find("turnlight-chat"), find("form"), find("nav")];
let open = inbox[0];

/** @param {typeof open} chat */
function show(chat) {
  open = chat;
  [...nav.children].forEach((button, index) => (button.ariaCurrent = String(inbox[index] === chat)));
  panel.setTranscript(chat);
}

for (const chat of inbox) {
  const button = nav.appendChild(document.createElement("button"));
  button.textContent = `#${chat.id} ${chat.subject}`;
  button.addEventListener("click", () => {
    show(chat);
    // On a narrow screen the panel is below the inbox.
    panel.scrollIntoView({ block: "nearest" });
  });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const turn = /** @type {ChatTurn} */ ({ id: open.turns.length, ...Object.fromEntries(new FormData(form)) });
  open.turns.push(turn);
  panel.appendTurn(turn);
  form.reset();
});

panel.addEventListener("escalate", ({ detail }) => {
  const line = document.createElement("p");
  line.textContent = `escalate: chat ${detail.id}, turn ${detail.turn}, ${detail.reason}`;
  document.getElementById("events")?.append(line);
});

show(open);
