/** The service keeps a person's session in a cookie, and takes that cookie only together with this header. */
export const FROM_CONSOLE = { "X-Requested-With": "console" };

const RETURN_TO = "tidemark.returnTo";
const SIGNED_OUT = "tidemark.signedOut";

/** @param {string} method */
const callSession = (method) => fetch("session", { method, headers: FROM_CONSOLE, cache: "no-store" });

/** @returns {Promise<{singleSignOn: boolean, started: boolean}>} */
export const askService = () =>
  callSession("GET")
    .then((response) => response.json())
    .catch(() => ({ singleSignOn: false, started: false }));

/** After signing out, the provider must ask who it is, or it would let the next person at this browser straight in. */
export function goToProvider() {
  sessionStorage.setItem(RETURN_TO, location.hash);
  location.assign(`session/start${localStorage.getItem(SIGNED_OUT) ? "?prompt=login" : ""}`);
}

/** Puts back the view that was open before the provider's pages, and returns why the sign-in failed, if it did. */
export function comeBack() {
  const failure = new URLSearchParams(location.search).get("signIn");
  const view = sessionStorage.getItem(RETURN_TO);
  sessionStorage.removeItem(RETURN_TO);
  if (view !== null || failure) history.replaceState(null, "", location.pathname + (view ?? location.hash));
  if (failure) localStorage.setItem(SIGNED_OUT, "yes");
  else if (view !== null) localStorage.removeItem(SIGNED_OUT);
  return failure;
}

/** Whether the provider still vouches for the person. Tabs take turns, since a refresh token may work only once. */
export async function renewAtProvider() {
  const renew = async () => (await callSession("POST")).status !== 401;
  return navigator.locks ? navigator.locks.request("tidemark.renewal", renew) : renew();
}

export async function endAtService() {
  const response = await callSession("DELETE");
  if (!response.ok) throw new Error(`The answer was HTTP ${response.status}.`);
  localStorage.setItem(SIGNED_OUT, "yes");
}
