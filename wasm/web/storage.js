// Where local tables are kept. A table is a row, and a list of entries that only grows. Both are
// the server's own text, which has its own versions: see server/tables/store.py.

/** Of the database's layout. A change adds a step to `upgrade`. */
const VERSION = 1;

/** IndexedDB under that name. Without a name, or where it is refused, they last while the page does. */
export async function openStorage(name) {
  if (!name) return new InMemory();
  const storage = new InDatabase(name);
  try {
    await storage.open();
  } catch (error) {
    // What a later release has stored is left alone, and each call to a table says so.
    if (error.name !== "VersionError") return new InMemory();
  }
  return new Overflowing(storage);
}

const hasExpired = (row, now) => row.moved_at + (row.idle_seconds ?? Infinity) < now;

const entriesOf = (id, since = 0) => IDBKeyRange.bound([id, since], [id, Infinity]);

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function upgrade(database, from) {
  if (from < 1) {
    database.createObjectStore("tables", { keyPath: "id" });
    database.createObjectStore("entries");
  }
}

class InDatabase {
  #name;
  #opening = null;

  constructor(name) {
    this.#name = name;
  }

  async open() {
    const forget = () => (this.#opening = null);
    this.#opening ??= (async () => {
      const request = indexedDB.open(this.#name, VERSION);
      request.onupgradeneeded = ({ oldVersion }) => upgrade(request.result, oldVersion);
      const database = await outcome(request);
      database.onclose = forget;
      // Another tab is upgrading or deleting it, and waits for this one.
      database.onversionchange = () => (database.close(), forget());
      return database;
    })();
    this.#opening.catch(forget);
    return this.#opening;
  }

  close() {
    this.#opening?.then((database) => database.close()).catch(() => {});
  }

  insert(row, text, most) {
    return this.#atomically("readwrite", async (tables, entries) => {
      if ((await outcome(tables.count())) >= most) return false;
      tables.add(row);
      entries.add(text, [row.id, 0]);
      return true;
    });
  }

  read(id, since) {
    return this.#atomically("readonly", async (tables, entries) => {
      const asked = [tables.get(id), entries.getAll(entriesOf(id, since))];
      const [row, texts] = await Promise.all(asked.map(outcome));
      return row && { row, entries: texts };
    });
  }

  /** Only if the table still has that stamp. */
  replace(row, stamp, entry) {
    return this.#atomically("readwrite", async (tables, entries) => {
      if ((await outcome(tables.get(row.id)))?.stamp !== stamp) return false;
      tables.put(row);
      if (entry) entries.add(entry.text, [row.id, entry.number]);
      return true;
    });
  }

  delete(id) {
    return this.#atomically("readwrite", (tables, entries) => {
      tables.delete(id);
      entries.delete(entriesOf(id));
    });
  }

  deleteExpired(now) {
    return this.#atomically("readwrite", async (tables, entries) => {
      const expired = (await outcome(tables.getAll())).filter((row) => hasExpired(row, now));
      return expired.map(({ id }) => (tables.delete(id), entries.delete(entriesOf(id)), id));
    });
  }

  async #atomically(mode, work) {
    const names = ["tables", "entries"];
    const transaction = (await this.open()).transaction(names, mode);
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error ?? new DOMException("", "AbortError"));
    });
    const stores = names.map((name) => transaction.objectStore(name));
    return (await Promise.all([work(...stores), committed]))[0];
  }
}

/** A table that the database has no room for goes on in memory, so that its match can be finished. */
class Overflowing {
  #database;
  #memory = new InMemory();

  constructor(database) {
    this.#database = database;
  }

  close() {
    this.#database.close();
  }

  async insert(row, text, most) {
    try {
      return await this.#database.insert(row, text, most);
    } catch (error) {
      warnIfFull(error);
      return this.#memory.insert(row, text, most);
    }
  }

  read(id, since) {
    return this.#memory.read(id, since) ?? this.#database.read(id, since);
  }

  async replace(row, stamp, entry) {
    if (!this.#memory.has(row.id)) {
      try {
        return await this.#database.replace(row, stamp, entry);
      } catch (error) {
        warnIfFull(error);
        const table = await this.#database.read(row.id, 0);
        if (table) this.#memory.adopt(table);
      }
    }
    return this.#memory.replace(row, stamp, entry);
  }

  delete(id) {
    this.#memory.delete(id);
    return this.#database.delete(id);
  }

  async deleteExpired(now) {
    const stored = await this.#database.deleteExpired(now);
    return [...stored.filter((id) => !this.#memory.has(id)), ...this.#memory.deleteExpired(now)];
  }
}

/** Any other error is thrown again. */
function warnIfFull(error) {
  if (error.name !== "QuotaExceededError") throw error;
  console.warn("The browser's storage is full, so a table's next moves will not outlast the page.");
}

class InMemory {
  #tables = new Map();

  close() {}

  has(id) {
    return this.#tables.has(id);
  }

  adopt(table) {
    this.#tables.set(table.row.id, table);
  }

  insert(row, text, most) {
    return this.#tables.size < most && Boolean(this.#tables.set(row.id, { row, entries: [text] }));
  }

  read(id, since) {
    const table = this.#tables.get(id);
    return table && { row: table.row, entries: table.entries.slice(since) };
  }

  replace(row, stamp, entry) {
    const table = this.#tables.get(row.id);
    if (table?.row.stamp !== stamp) return false;
    table.row = row;
    if (entry) table.entries.push(entry.text);
    return true;
  }

  delete(id) {
    this.#tables.delete(id);
  }

  deleteExpired(now) {
    const expired = [...this.#tables.values()].filter(({ row }) => hasExpired(row, now));
    return expired.map(({ row }) => (this.delete(row.id), row.id));
  }
}
