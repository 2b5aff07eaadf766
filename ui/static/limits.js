// The limits' fields, for ui/limit_fields.py. A field's `defaultValue` is the last value that it was given or has sent.

const DIRECTIONS = { ArrowUp: 1, ArrowDown: -1 };

export default function ({ data, parentElement: host, setStateValue }) {
  const root = host.querySelector(".limits");
  const { shown, fitting } = JSON.parse(data.limits);
  const isOtherForm = root.form !== data.form;
  root.form = data.form;
  root.edits = (root.edits ?? []).filter((edit) => edit.number > data.taken);
  for (const edit of root.edits) if (edit.form === data.form) Object.assign(shown, edit.limits);

  function send(field, value) {
    const limit = value ?? fitting[field.name];
    if (String(limit) !== field.defaultValue) {
      const number = (root.edits.at(-1)?.number ?? data.taken) + 1;
      root.edits = [...root.edits, { number, form: data.form, limits: { [field.name]: value } }];
      setStateValue("edits", root.edits);
    }
    fill(field, limit);
    sayWhatIsRefused(root);
  }

  function step(field, direction) {
    const next = Number((Number(field.value || field.defaultValue) + direction * field.dataset.by).toFixed(6));
    if (next >= field.min && next <= field.max) send(field, asAllowed(field, next));
  }

  for (const field of root.querySelectorAll("input")) {
    const limit = shown[field.name] ?? fitting[field.name];
    const isBeingTyped = field.matches(":focus") && field.value !== field.defaultValue;
    if (isOtherForm || (String(limit) !== field.defaultValue && !isBeingTyped)) fill(field, limit);
    field.placeholder = fitting[field.name];
    field.onchange = () => {
      if (field.matches(":out-of-range")) sayWhatIsRefused(root);
      else send(field, field.value ? asAllowed(field, field.valueAsNumber) : null);
    };
    field.onkeydown = (event) => {
      if (!(event.key in DIRECTIONS)) return;
      event.preventDefault();
      step(field, DIRECTIONS[event.key]);
    };
    field.onwheel = () => field.blur(); // Scrolling the form would change the number.
    for (const button of field.closest(".limit-field").querySelectorAll("button")) button.onclick = () => step(field, button.value);
  }
  sayWhatIsRefused(root);
}

const fill = (field, limit) => (field.value = field.defaultValue = limit);

const asAllowed = (field, number) => (field.step === "any" ? number : Math.trunc(number));

function sayWhatIsRefused(root) {
  const field = root.querySelector("input:out-of-range");
  const [least, most] = [field?.min, field?.max].map((bound) => Number(bound).toLocaleString("en"));
  const words = field ? `${field.labels[0].textContent} must be from ${least} to ${most}.` : "";
  const alert = root.querySelector('[role="alert"]');
  if (alert.textContent !== words) alert.textContent = words;
}
