/** Calls the server with the token of this browser tab. */

const KEY = "lakeviews-token";

export const token = {
  has: () => sessionStorage.getItem(KEY) !== null,
  set: (/** @type {string} */ value) => sessionStorage.setItem(KEY, value),
  clear: () => sessionStorage.removeItem(KEY),
};

/** @type {(path: string, method?: string, body?: object) => Promise<{ok: boolean, json: any}>} */
export async function send(path, method = "GET", body = undefined) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(KEY)}`, "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Check that mlv serve is running.");
  });
  if (response.status === 401 && token.has()) {
    token.clear();
    dispatchEvent(new HashChangeEvent("hashchange"));
  }
  const text = await response.text();
  return { ok: response.ok, json: text ? JSON.parse(text, exactly) : null };
}

/** Throws the server's error. @type {(path: string, method?: string, body?: object) => Promise<any>} */
export async function api(path, method, body) {
  const { ok, json } = await send(path, method, body);
  if (!ok) throw new Error(`${json.code}: ${json.message}`);
  return json;
}

/** @type {(views: string[], mode?: string) => Promise<any>} */
export const refresh = (views, mode = "optimal") => api("api/runs", "POST", { views, mode });

/** A BIGINT can have more digits than a JavaScript number. @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
const exactly = (_key, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
