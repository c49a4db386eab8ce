import { get, Refusal } from "./api.js";
import { byId } from "./dom.js";
import { connectGuide, notify, showGuide } from "./guide.js";
import { connectPhone, showChat } from "./phone.js";

const POLL_MILLISECONDS = 1000;
const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));

async function followChat() {
  let seen = "";
  let showing;
  for (;;) {
    const chat = await get(`chat?seen=${seen}`).catch(() => null);
    showing ??= chat?.showing;
    // In a demo that has begun afresh, the message ids start again.
    if (chat && chat.showing !== showing) return location.reload();
    byId("offline").hidden = chat !== null;
    seen = chat?.revision ?? "";
    if (chat) showChat(chat);
    else await pause();
  }
}

async function followGuide() {
  for (;;) {
    await get("guide").then(showGuide, (error) => {
      if (error instanceof Refusal) notify(error.message, { failed: true });
    });
    await pause();
  }
}

connectPhone();
connectGuide();
followChat();
followGuide();
