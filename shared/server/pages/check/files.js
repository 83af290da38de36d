// Files that come in and go out.

/** Rounded up, so that a file which is too large never looks as if it fits. */
const megabytes = (bytes) => (bytes < 1e5 ? `${Math.ceil(bytes / 1024)} KB` : `${Math.ceil((10 * bytes) / 2 ** 20) / 10} MB`);
/** Files up to this sum go in the request itself, which spares each an upload. */
const INLINE_BYTES = 1_500_000;

/** The files' bytes, by id. */
const blobs = new Map();

/** Takes a copy, since the file may change on disk, and gives it an id, since names repeat. */
async function held(file) {
  const most = FACTS.upload_bytes ?? ROOM;
  if (file.size > most) {
    const limit = Math.floor((10 * most) / 2 ** 20) / 10;
    throw new Trouble(`${file.name} is too large: it has ${megabytes(file.size)}, and this server takes ${limit} MB. Give only the pages that matter.`);
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Trouble(`${file.name} could not be read. If it is a folder, choose the files in it.`);
  });
  if (file.size === 0) throw new Trouble(`${file.name} is empty.`);
  const [id, blob] = [Math.random(), new Blob([bytes])];
  blobs.set(id, blob);
  await stow(id, blob);
  return { id, name: file.name, size: file.size, kind: kindOf(file.name, new Uint8Array(bytes)) };
}

/** Only to choose what is offered for it. The server goes by the content. */
function kindOf(name, bytes) {
  const opening = String.fromCharCode(...bytes.slice(0, 1024));
  if (opening.startsWith("PK")) return /\.doc[xm]$/i.test(name) ? "word" : "other";
  if (opening.includes("%PDF")) return "pdf";
  return /\.(txt|text|md|markdown|html?|tex|csv|rst)$/i.test(name) ? "text" : "other";
}

async function blobOf({ id, name }) {
  const blob = blobs.get(id) ?? (await stowed(id));
  if (!blob) throw new Trouble(`${name} could not be kept over the reload. Remove it, and add it again.`);
  blobs.set(id, blob);
  return blob;
}

function forgetAllBut(ids) {
  for (const id of blobs.keys()) if (!ids.includes(id) && blobs.delete(id)) stow(id, null);
}

async function areSame(...files) {
  const [first, second] = await Promise.all(files.map(async (own) => new Uint8Array(await (await blobOf(own)).arrayBuffer())));
  return first.length === second.length && first.every((byte, at) => byte === second[at]);
}

/** As a tool takes them. An upload is erased once it has been read, so each request makes its own. */
async function sendable(files, keys, room = FACTS.upload_bytes ? INLINE_BYTES : ROOM) {
  const all = [];
  for (const file of files) {
    const [blob, { name }] = [await blobOf(file), file];
    if (blob.size <= room) {
      room -= blob.size;
      all.push({ name, data: await base64Of(blob) });
      continue;
    }
    if (!FACTS.upload_bytes) throw new Trouble(`The files are too large together: this server takes about ${megabytes(ROOM)}. Remove a source.`);
    const { upload, url } = await post("uploads", { bytes: blob.size }, keys);
    await transfer(url, { method: "PUT", body: blob });
    all.push({ name, upload });
  }
  return all;
}

const erase = (sent) => Promise.allSettled(sent.filter((own) => own.upload).map((own) => fetch(`uploads/${own.upload}`, { method: "DELETE" })));

const base64Of = (blob) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    [reader.onload, reader.onerror] = [() => resolve(reader.result.slice(reader.result.indexOf(",") + 1)), reject];
    reader.readAsDataURL(blob);
  });

const bytesIn = (base64) => Uint8Array.from(atob(base64), (own) => own.charCodeAt(0));

/** Its text, if it can be edited here as it is. The server reads any other file. */
async function editable(file) {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(await file.arrayBuffer());
    return text.includes("\0") || text.startsWith("%PDF") ? null : text;
  } catch {
    return null;
  }
}

/** A text area drops a byte order mark and carriage returns, so these are noted and put back. */
const typed = (text) => text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
const habitsOf = (text) => ({ mark: text.startsWith("\ufeff") ? "\ufeff" : "", lineEnd: text.includes("\r\n") ? "\r\n" : "\n" });
const withHabits = (text, { mark, lineEnd }) => mark + text.replaceAll("\n", lineEnd);

/** `name`, or with a number in it, as in `report (2).txt`, if one of `files` has it. */
function freeName(name, files) {
  let free = name;
  for (let number = 2; files.some((own) => own.name === free); number++) free = name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
  return free;
}

function download(name, blob) {
  const address = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  elWith("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
