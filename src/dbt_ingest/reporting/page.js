// The page reads the same without this: it adds the filter, the copy buttons and the page's age.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// A plain word is found anywhere. One with * or ? must match a whole name, as in dbt's selectors.
const asPattern = (word) => {
  const source = word.replace(/[\\^$.+()[\]{}|]/g, "\\$&").replaceAll("*", "\\S*").replaceAll("?", "\\S");
  return new RegExp(/[*?]/.test(word) ? `(^| )${source}( |$)` : source);
};

const search = document.querySelector("search");
if (search) {
  const input = search.querySelector("input");
  const chips = all("button", search);
  const filter = () => {
    const patterns = input.value.toLowerCase().split(/\s+/).map(asPattern);
    const kinds = chips.filter((chip) => chip.ariaPressed === "true").map((chip) => chip.dataset.kind);
    for (const section of all("section")) {
      let shown = 0;
      for (const model of all(".model", section)) {
        const text = model.dataset.text.toLowerCase();
        const hasKind = !kinds.length || model.dataset.kinds.split(",").some((kind) => kinds.includes(kind));
        model.hidden = !(hasKind && patterns.every((pattern) => pattern.test(text)));
        shown += !model.hidden;
        for (const line of all(`#overview [data-for="${model.id}"]`)) line.hidden = model.hidden;
      }
      section.hidden = !shown;
      section.querySelector(".count").textContent = shown;
    }
    const nothing = all("section").every((section) => section.hidden);
    document.getElementById("nothing").textContent = nothing ? "No model matches." : "";
  };
  input.addEventListener("input", filter);
  // After Back, the browser puts the text in again without an input event, just after it shows the page.
  addEventListener("pageshow", () => setTimeout(filter));
  for (const chip of chips) {
    chip.addEventListener("click", () => {
      chip.ariaPressed = chip.ariaPressed !== "true";
      filter();
    });
  }
  search.hidden = false;
}

for (const button of all(".command button")) {
  const code = button.previousElementSibling;
  button.hidden = false;
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // plain http has no clipboard
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

// A job that stopped writing the page would otherwise leave a green one up for good.
const hours = Math.floor((Date.now() - Date.parse(document.querySelector("time").dateTime)) / 3.6e6);
if (hours >= 24) {
  document.getElementById("age").textContent = `· this page is ${hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`} old`;
}
