// An example host: it orders its queue by priority, sends the open chat to the element, and collects corrections.
import "../element.js";
import { Conversation } from "../turnlight.js";

/** @import { ChatTurn } from "../element.js" */

/** @returns {ChatTurn[]} The customer and the bot, by turns. */
const dialogue = (/** @type {string[]} */ ...texts) =>
  texts.map((text, index) => ({ id: index, role: index % 2 ? "bot" : "customer", text }));

const rules = [{ name: "VIP", phrases: ["platinum plan"] }];

const chats = [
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
  {
    id: "1043",
    subject: "Seat change",
    turns: dialogue("Hello, I'm on the Platinum plan and would like to change my seat", "Which flight is it for?"),
  },
  {
    id: "1044",
    subject: "Boiler service",
    turns: dialogue(
      "I'd like to book a boiler service",
      "The next free slot is on 12 May.",
      "there's a strong smell of gas in the kitchen and my son feels dizzy",
    ),
  },
];

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K) => HTMLElementTagNameMap[K]} */
const find = (tag) => document.getElementsByTagName(tag)[0];
const [panel, form, nav, download] = [find("turnlight-chat"), find("form"), find("nav"), find("a")];
panel.rules = rules;

// The element scores only the open chat. A Conversation scores each of the others without a view.
const inbox = chats.map((chat) => ({ ...chat, conversation: new Conversation({ rules }), button: document.createElement("button") }));
let open = inbox[0];

/** @param {typeof open} chat */
function show(chat) {
  open = chat;
  for (const { button } of inbox) button.ariaCurrent = String(button === chat.button);
  panel.setTranscript({ id: chat.id, turns: chat.turns });
}

/** @param {typeof open} chat */
const priorityOf = (chat) => chat.conversation.analysis?.priority ?? 0;

/** @param {typeof open} chat */
async function requeue(chat) {
  await chat.conversation.setTranscript({ id: chat.id, turns: chat.turns });
  const tier = ["", "Needs a person", "Urgent"][Math.floor(priorityOf(chat))];
  chat.button.replaceChildren(`#${chat.id} ${chat.subject} `, Object.assign(document.createElement("small"), { textContent: tier }));
  nav.append(...inbox.toSorted((a, b) => priorityOf(b) - priorityOf(a)).map(({ button }) => button));
}

for (const chat of inbox) {
  chat.button.textContent = `#${chat.id} ${chat.subject}`;
  chat.button.addEventListener("click", () => {
    show(chat);
    // On a narrow screen the panel is below the inbox.
    panel.scrollIntoView({ block: "nearest" });
  });
  requeue(chat);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const turn = /** @type {ChatTurn} */ ({ id: open.turns.length, ...Object.fromEntries(new FormData(form)) });
  open.turns.push(turn);
  panel.appendTurn(turn);
  requeue(open);
  form.reset();
});

panel.addEventListener("escalate", ({ detail }) => {
  const line = document.createElement("p");
  line.textContent = `escalate: chat ${detail.id}, turn ${detail.turn}, ${detail.rule ?? detail.reason}`;
  document.getElementById("events")?.append(line);
});

/** The latest correction of each chat. A real desk would post these to its server. */
const corrections = new Map();
panel.addEventListener("correction", ({ detail }) => {
  corrections.set(detail.id, `${detail.line}\n`);
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([...corrections.values()]));
  download.textContent = `Download corrections (${corrections.size})`;
});

show(open);
