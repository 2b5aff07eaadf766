// Has the browser ask before a reload or a closed tab loses a tool that is being edited.

export default function ({ data, parentElement: host }) {
  host.listeners?.abort();
  const { signal } = (host.listeners = new AbortController());
  // The server has not heard of text in a field that has not been left yet.
  document.addEventListener("input", ({ target }) => {
    host.isTyping = Boolean(target.closest?.('[class*="st-key-form_"]')) && target.role !== "combobox" && target.type !== "checkbox";
  }, { signal });
  document.addEventListener("focusout", () => (host.isTyping = false), { signal });
  window.addEventListener("beforeunload", (event) => (data.isChanged || host.isTyping) && event.preventDefault(), { signal });
  return () => host.listeners.abort();
}
