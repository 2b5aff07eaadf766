// Choosing a model, with a place for its key and a word on what leaves this computer.

import { buttons, fold, given, note } from "./items.js";

/** @import { Maybe } from "./items.js" */
/** @import { Session } from "./session.js" */
/** @import { Bound, Choice, Field, Item } from "./types.js" */

const MODEL_ID = /^(local(:.+)?|human|[a-z][a-z0-9-]*:.+)$/;

/**
 * @param {Session} session
 * @param {Field} field
 * @returns {Maybe[]}
 */
export function modelItems(session, field) {
  const { catalogue, model, host, trail, draft } = session;
  const plain = session.bind(field);
  const bound = trail.length
    ? withChoices(session, plain, "The same as the agent above")
    : withChoices(session, {
        ...plain,
        value: model.id,
        set: (id) => plain.set(!draft.base.model && id === catalogue.defaultModel ? undefined : id),
      });
  if (!catalogue.isOwner) return [bound, note("leaves", model.leaves)];
  /** @param {string} key */
  const saveKey = async (key) => {
    await host.server.call("key", { key });
    await host.reload();
    if (!session.model.id.startsWith("anthropic:")) plain.set(session.catalogue.defaultModel);
    host.say("key", { tone: "done", lines: ["The key is saved."] });
  };
  /** @param {string} typed */
  const useOther = async (typed) => {
    const id = typed.trim().replace(/^claude-/, "anthropic:claude-");
    if (!MODEL_ID.test(id)) throw new Error("Write it as anthropic:ID, ollama:ID or local:owner/repository.");
    plain.set(id);
  };
  /** @type {Maybe[]} */
  const key =
    catalogue.keySource === "environment"
      ? [note("key", "Claude's key comes from ANTHROPIC_API_KEY.")]
      : [
          { is: "entry", key: "key", label: "Claude API key", button: "Save key", isSecret: true, send: saveKey },
          note(
            "kept",
            `${catalogue.keySource ? "A key is saved. " : ""}It is kept on this computer, in a file that only you can read.`,
          ),
        ];
  const others = fold("Keys and other models", [
    ...(model.needsKey ? [] : key),
    !bound.isLocked && {
      is: "entry",
      key: "other",
      label: "A model that is not listed",
      button: "Use it",
      send: useOther,
    },
    buttons("servers", {
      label: "Add Ollama, OpenAI or another server",
      look: "link",
      act: () => host.ask({ go: "Settings" }),
    }),
  ]);
  return [bound, note("leaves", model.leaves), ...(model.needsKey ? key : []), others];
}

/**
 * A field for a further model gets its choices. Any other field stays as it is.
 * @param {Session} session
 * @param {Bound} bound
 * @returns {Item[]}
 */
export function otherModel(session, bound, without = bound.field.unset) {
  if (bound.field.type !== "model") return [bound];
  const leaves = typeof bound.value === "string" && session.modelCalled(bound.value).leaves;
  return given([withChoices(session, bound, without), note(`${bound.key} leaves`, leaves)]);
}

/**
 * @param {Session} session
 * @param {Bound} bound
 * @param {string} [unset] Without it, one must be chosen.
 * @returns {Bound}
 */
function withChoices(session, bound, unset) {
  const ids = new Set([
    ...session.catalogue.models.map(({ id }) => id),
    session.model.id,
    bound.value ?? session.model.id,
  ]);
  /** @type {Choice[]} */
  const choices = [...ids].map((id) => [id, session.modelCalled(String(id)).label]);
  return { ...bound, field: { ...bound.field, type: "choice", choices, unset, isRequired: !unset } };
}
