// Files that come in and go out, and what is kept over a reload.

const megabytes = (bytes) => (bytes < 1e5 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

/** As a tool takes it, with its size, and an id since names repeat. `most` is the room in bytes that a request has left. */
async function packed(file, most) {
  if (file.size > most) {
    throw new Trouble(
      `${file.name} is too large: it has ${megabytes(file.size)}, and there is room for ${megabytes(Math.max(most, 0))}. ` +
        "Give only the pages that matter, or use the tribunal command, which takes larger files.",
    );
  }
  const address = await new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Trouble(`${file.name} could not be read. If it is a folder, choose the files in it.`));
    reader.readAsDataURL(new Blob([file]));
  });
  if (file.size === 0) throw new Trouble(`${file.name} is empty.`);
  return { id: Math.random(), name: file.name, size: file.size, data: address.slice(address.indexOf(",") + 1) };
}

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
const habitsOf = (text) => ({ mark: text.startsWith("\ufeff") ? "\ufeff" : "", lineEnd: text.includes("\r\n") ? "\r\n" : "\n" });
const withHabits = (text, { mark, lineEnd }) => mark + text.replaceAll("\n", lineEnd);

/** `name`, or with a number in it, as in `report (2).txt`, if one of `files` has it. */
function freeName(name, files) {
  let free = name;
  for (let number = 2; files.some((own) => own.name === free); number++) free = name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
  return free;
}

function download(name, type, content) {
  const address = URL.createObjectURL(new Blob([content], { type: `${type};charset=utf-8` }));
  elWith("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

/** A page that stands alone, with no script, and asks for nothing. */
function standalone(title, elements) {
  const page = document.implementation.createHTMLDocument(title);
  page.documentElement.lang = "en";
  page.head.prepend(
    elWith("meta", { charset: "utf-8" }),
    elWith("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    elWith("meta", { name: "referrer", content: "no-referrer" }),
  );
  page.body.append(el("main", "", elements));
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;
  const style = ["report-style", "page-style"].map((id) => document.getElementById(id).textContent).join("");
  // Added as text, since this page's own policy would object to them as elements.
  return `<!doctype html>${page.documentElement.outerHTML.replace("</head>", () => `${policy}<style>${style}</style></head>`)}`;
}

/** In the tab's own storage, which ends with it. What does not fit is left out, and `keep` says so. */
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
