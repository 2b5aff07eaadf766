// Keeps Streamlit's fields from losing a character as it is typed.

export default function ({ parentElement: host }) {
  host.listeners?.abort();
  const { signal } = (host.listeners = new AbortController());

  // A number field drops a comma, which would make $5 of "0,05".
  document.addEventListener("beforeinput", (event) => {
    const { target: field, data: typed } = event;
    if (field.type !== "number" || !typed?.includes(",")) return;
    const isDecimal = field.ariaLabel?.includes("$") || /^-?0?,/.test(field.value + typed);
    if (!isDecimal) return;
    event.preventDefault();
    document.execCommand("insertText", false, typed.replace(",", "."));
  }, { signal });

  // Typing scrolls a hidden caret into sight. A list closes at any scrolling, and clears what was typed.
  let filteredAt = -Infinity;
  document.addEventListener("input", ({ target }) => target.role === "combobox" && (filteredAt = performance.now()), { signal });
  const isFromTyping = () => performance.now() - filteredAt < 300;
  window.addEventListener("scroll", (event) => isFromTyping() && event.stopImmediatePropagation(), { capture: true, signal });
  return () => host.listeners.abort();
}
