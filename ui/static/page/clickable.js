// A long list or grid as one element, since hundreds of Streamlit's widgets would be slow.

export class View {
  constructor(host) {
    this.root = host.querySelector(".clickable");
    this.root.onclick = ({ target }) => {
      const request = target.closest("[data-request]")?.dataset.request;
      if (request) this.send("request", request);
    };
  }

  update({ data, setTriggerValue }) {
    this.send = setTriggerValue;
    if (data.html === this.html) return;
    const focused = this.root.getRootNode().activeElement?.dataset.request;
    this.root.innerHTML = this.html = data.html; // Made by ui/widgets/clickable.py, which escapes every text.
    [...this.root.querySelectorAll("[data-request]")].find((control) => control.dataset.request === focused)?.focus();
  }

  destroy() {}
}
