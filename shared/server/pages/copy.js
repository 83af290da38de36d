"use strict";
// Gives each block of configuration a button that copies it.
for (const block of document.querySelectorAll("pre")) {
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP a browser keeps its clipboard to itself.
      getSelection().selectAllChildren(block);
      button.textContent = "Selected: now press Ctrl-C";
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  block.after(button);
}
