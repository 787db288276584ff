// Keeps the visit in this tab, and hands it to any session of the server that does not know it.
//
// The record is in sessionStorage, which no other tab can read and which ends with the tab. Files and labels are
// too large for that. They go to IndexedDB under the record's random owner, encrypted with a key in the record
// wherever the browser offers encryption (https and localhost), and are swept away once they expire.
const RECORD = "flockview", LEFT = "flockview-left";

const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const random = (count) => crypto.getRandomValues(new Uint8Array(count));
const partsOf = (owner) => IDBKeyRange.bound([owner], [owner, []]);

let opening;
async function inStore(name, act) {
  opening ??= new Promise((done, fail) => {
    const request = indexedDB.open(RECORD, 1);
    request.onupgradeneeded = () => ["parts", "owners"].forEach((store) => request.result.createObjectStore(store));
    request.onsuccess = () => done(request.result);
    request.onerror = () => fail(request.error);
  });
  const transaction = (await opening).transaction(name, "readwrite");
  return new Promise((done, fail) => {
    const request = act(transaction.objectStore(name));
    transaction.oncomplete = () => done(request.result);
    transaction.onabort = () => fail(transaction.error);
  });
}

async function crypt(way, secret, iv, bytes) {
  if (!crypto.subtle) return bytes;
  const key = await crypto.subtle.importKey("raw", new Uint8Array(secret), "AES-GCM", false, [way]);
  return crypto.subtle[way]({ name: "AES-GCM", iv }, key, bytes);
}

async function sweep(oldest) {
  for (const owner of await inStore("owners", (store) => store.getAllKeys())) {
    if ((await inStore("owners", (store) => store.get(owner))) >= oldest) continue;
    await inStore("parts", (store) => store.delete(partsOf(owner)));
    await inStore("owners", (store) => store.delete(owner));
  }
}

class Tab {
  work = Promise.resolve();

  constructor() {
    // A duplicated tab has a copy of the record, and must not delete the parts that the first still needs.
    const kept = this.read(), isReload = this.guarded(() => sessionStorage.getItem(LEFT));
    this.owner = (isReload && kept?.owner) || hex(random(16));
    this.secret = kept?.secret ?? [...random(32)];
    this.guarded(() => sessionStorage.removeItem(LEFT));
    addEventListener("pagehide", () => this.guarded(() => sessionStorage.setItem(LEFT, "yes")));
    addEventListener("pageshow", () => this.guarded(() => sessionStorage.removeItem(LEFT)));

    // Streamlit comes back from a lost connection in silence, and may then have a session that knows nothing.
    const app = document.querySelector("[data-testid=stApp]");
    const onConnection = () => app.dataset.testConnectionState === "CONNECTED" && this.reconnect();
    if (app) new MutationObserver(onConnection).observe(app, { attributeFilter: ["data-test-connection-state"] });

    // Streamlit adds to the history for each new query, though Back cannot bring an earlier one back.
    const push = history.pushState.bind(history);
    history.pushState = (state, title, url) => {
      const isSamePage = new URL(url, location.href).pathname === location.pathname;
      isSamePage ? history.replaceState(state, title, url) : push(state, title, url);
    };
  }

  guarded(act) {
    try {
      return act();
    } catch {
      document.documentElement.dataset.kept = "no";
    }
  }

  read() {
    return this.guarded(() => JSON.parse(sessionStorage.getItem(RECORD)));
  }

  reconnect() {
    if (!this.isHandingBack || this.data.hasAnswered) return this.nudge();
    this.token = null; // it was cut short, so begin again
    this.show(this.data, this.nudge);
  }

  show(data, nudge) {
    Object.assign(this, { data, nudge });
    const url = (name) => `flockview-tab/${data.token}/${name}`, oldest = Date.now() - data.hours * 3600e3;
    if (data.token !== this.token) {
      const kept = this.read(), earlier = kept?.at >= oldest ? kept : null;
      this.token = data.token;
      this.isHandingBack = !data.hasAnswered && Boolean(earlier || data.isAwaited);
      if (this.isHandingBack) this.queue(() => this.handBack(earlier, url));
      this.queue(() => sweep(oldest));
    }
    if (this.isHandingBack && !data.hasAnswered) return; // what the server has is not yet the visitor's
    const { owner, secret } = this, { record, parts } = data;
    this.guarded(() => sessionStorage.setItem(RECORD, JSON.stringify({ owner, secret, record, parts, at: Date.now() })));
    this.queue(() => this.data === data && this.store(parts, url));
  }

  queue(job) {
    this.work = this.work.then(job).catch(() => (document.documentElement.dataset.kept = "no"));
  }

  async handBack(kept, url) {
    const send = (name, body) => fetch(url(name), { method: "PUT", body });
    for (const name of kept?.parts ?? []) {
      try {
        const { iv, bytes } = await inStore("parts", (store) => store.get([kept.owner, name]));
        await send(name, new Blob([await crypt("decrypt", kept.secret, iv, bytes)]));
      } catch {
        // The server asks for a file that is missing.
      }
    }
    await send("record", kept?.record ?? "null").finally(() => this.nudge());
  }

  async store(names, url) {
    const held = (await inStore("parts", (store) => store.getAllKeys(partsOf(this.owner)))).map(([, name]) => name);
    const missing = names.filter((name) => !held.includes(name));
    if (missing.length) document.documentElement.dataset.kept = "soon";
    for (const name of held.filter((name) => !names.includes(name))) {
      await inStore("parts", (store) => store.delete([this.owner, name]));
    }
    if (names.length) await inStore("owners", (store) => store.put(Date.now(), this.owner));
    for (const name of missing) {
      const response = await fetch(url(name)), iv = random(12);
      if (!response.ok) return; // the visit has moved on, and a newer list is on its way
      const bytes = await crypt("encrypt", this.secret, iv, await response.arrayBuffer());
      await inStore("parts", (store) => store.put({ iv, bytes }, [this.owner, name]));
    }
    document.documentElement.dataset.kept = "yes";
  }
}

export default function ({ data, setTriggerValue }) {
  (window.flockviewTab ??= new Tab()).show(data, () => setTriggerValue("nudge", Date.now()));
}
