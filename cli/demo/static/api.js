// Calls to the page's server. Each failure is an Error whose message can be shown.

/** The server answered, and said no. */
export class Refusal extends Error {}

export const get = (path) => call(path);
export const post = (path, content) => call(path, { method: "POST", body: JSON.stringify(content) });

async function call(path, options) {
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The demo did not answer. Its terminal may say why.");
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}
