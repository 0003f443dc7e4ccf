// Requests to the server, with this run's key.

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export class Cancelled extends Error {}

/** Takes the key out of the address. Local storage, unlike a cookie, belongs to this port alone. */
export function takeKey() {
  const key = location.hash.match(/^#key=([\w-]+)$/)?.[1];
  if (!key) return false;
  localStorage.setItem("key", key);
  history.replaceState(null, "", "#/library");
  return true;
}

export async function request(method, path, body) {
  const headers = {
    "x-reelmatch-key": localStorage.getItem("key") ?? "",
    "content-type": "application/json",
  };
  let response;
  try {
    response = await fetch(`/api/${path}`, { method, headers, body: body && JSON.stringify(body) });
  } catch {
    throw new Refusal(
      "The server has stopped. Whatever was shown as saved is safe: run reelmatch review again.",
      0,
    );
  }
  if (response.ok) return response;
  const { error } = await response
    .json()
    .catch(() => ({ error: "The server failed. The terminal has the details." }));
  throw new Refusal(error, response.status);
}

export const get = async (path) => (await request("GET", path)).json();

export const post = async (path, body = {}) => (await request("POST", path, body)).json();
