// What is kept over a reload, and no longer than the tab.
//
// The tab's own storage is small. What does not fit goes into the browser's database, which outlives
// the tab, so there it is encrypted with a key that only the tab has.

const SMALL_CHARACTERS = 300_000;
const DAY_MS = 24 * 3600 * 1000;

/** In the tab's own storage. What does not fit is left out, and `keep` says so. */
function keep(name, value) {
  try {
    sessionStorage.removeItem(`tribunal.${name}`);
    sessionStorage.setItem(`tribunal.${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`tribunal.${name}`));
  } catch {
    return null;
  }
}

const answerTo = (request) =>
  new Promise((resolve, reject) => {
    [request.onsuccess, request.onerror] = [() => resolve(request.result), () => reject(request.error)];
  });

/** `null` where the browser allows no database, or no encryption. */
const vault = (async () => {
  const tab = kept("tab") ?? { id: crypto.randomUUID(), secret: [...crypto.getRandomValues(new Uint8Array(32))] };
  keep("tab", tab);
  const key = await crypto.subtle.importKey("raw", new Uint8Array(tab.secret), "AES-GCM", false, ["encrypt", "decrypt"]);
  const opening = indexedDB.open("tribunal");
  opening.onupgradeneeded = () => opening.result.createObjectStore("kept").createIndex("at", "at");
  const database = await answerTo(opening);
  const store = () => database.transaction("kept", "readwrite").objectStore("kept");
  const old = await answerTo(store().index("at").getAllKeys(IDBKeyRange.upperBound(Date.now() - DAY_MS)));
  for (const name of old) store().delete(name);
  return { key, store, named: (name) => `${tab.id}.${name}` };
})().catch(() => null);

/** With `null`, it erases. A failure costs only the reload. */
async function stow(name, blob) {
  try {
    const { key, store, named } = await vault;
    if (!blob) return void store().delete(named(name));
    const iv = crypto.getRandomValues(new Uint8Array(12));
    const data = await crypto.subtle.encrypt({ name: "AES-GCM", iv }, key, await blob.arrayBuffer());
    const { transaction } = store().put({ at: Date.now(), iv, data }, named(name));
    await new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
  } catch {
    // The page says after a reload what is gone.
  }
}

async function stowed(name) {
  try {
    const { key, store, named } = await vault;
    const { iv, data } = await answerTo(store().get(named(name)));
    return new Blob([await crypto.subtle.decrypt({ name: "AES-GCM", iv }, key, data)]);
  } catch {
    return null;
  }
}

/** As `keep`, for a value of any size. */
async function keepAny(name, value) {
  const json = JSON.stringify(value);
  if (json.length <= SMALL_CHARACTERS && keep(name, { value })) return;
  // An older value must not pass for this one, should the reload come first.
  const copy = Math.random();
  keep(name, { copy });
  await stow(name, new Blob([JSON.stringify({ copy, value })]));
}

async function keptAny(name) {
  const small = kept(name);
  if (!small?.copy) return small?.value ?? null;
  const large = JSON.parse((await (await stowed(name))?.text()) ?? "null");
  return large?.copy === small.copy ? large.value : null;
}
