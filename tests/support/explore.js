// A user's moves in Explore.
import { asLines, button, choose, openPage } from "./index.js";
import { downloaded } from "./studio.js";

export const showChats = (page) => button(page, "Chats and figures").click();
export const selected = (page, count) => page.getByText(new RegExp(`^${count} chats? selected`)).waitFor();
export const chatButtons = (page) => page.getByRole("table", { name: "Chats" }).locator("td button");

/** Opens chats in a new page, and waits for their report. */
export async function openReport(t, chats, options = {}) {
  const page = await openPage(t, { path: "#explore", ...options });
  await choose(page, "Open chats", { "chats.jsonl": asLines(chats) });
  await page.getByRole("region", { name: "Topics" }).waitFor();
  return page;
}

/** The text of the file that a button saves. */
export const savedBy = (page, name) => downloaded(page, () => button(page, name).click());

const PARCEL = ["where is my parcel", "my parcel has not arrived", "when will my parcel come", "Wo ist mein Paket?"];
const PASSWORD = ["I forgot my password", "how do I reset my password", "I need a new password", "can I change my password"];
const FAILED = ["Sorry, I didn't understand that.", "This is useless. I want to talk to a human agent now!"];
const HELPED = ["Of course. I have sent you a link that does that.", "Great, thank you!"];

const chats = (name, requests, rest, day) =>
  requests.map((request, number) => ({
    id: `${name}${number}`,
    started_at: `${day}T09:00:00Z`,
    turns: [request, ...rest].map((text, at) => ({ role: at === 1 ? "bot" : "customer", text })),
  }));

/** A week in which the bot fails every question about a parcel, and the week before, when it did not. */
export const WEEK = [...chats("password", PASSWORD, HELPED, "2026-03-09"), ...chats("parcel", PARCEL, FAILED, "2026-03-11")];
export const WEEK_BEFORE = chats("old", PARCEL, HELPED, "2026-03-02");
