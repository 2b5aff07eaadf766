// What Streamlit hands a component.

export interface Component<Data, Host = HTMLElement> {
  /** From Python. It holds no list or dictionary, so those come as JSON text. */
  data: Data;
  /** It lasts from one rerun of the page to the next, so a script keeps its state on it. */
  parentElement: Host;
  /** Reruns the page, which sees the value once. */
  setTriggerValue(name: string, value: unknown): void;
  /** Reruns the page, which keeps the value. */
  setStateValue(name: string, value: unknown): void;
}

/** The part of it that ui/components.py and a saved page both give to a `View`. */
export type ViewUpdate<Data> = Pick<Component<Data>, "data" | "setTriggerValue">;

/** The host of a script that only listens to the page. */
export type ListeningHost<State = object> = HTMLElement & { listeners: AbortController } & Partial<State>;
