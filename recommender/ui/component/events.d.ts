// What the reader can do. ui/event_types.py has the same, and says what each field means.

type Rating = 1 | 0 | -1 | "imported";

/** These change the library. */
type ChangeAction =
  | { type: "rate"; id: string; value: Rating; subject_key?: string }
  | { type: "save"; id: string; value: boolean; subject?: string }
  | { type: "save all"; value: boolean; papers: string[]; subjects?: Record<string, string> }
  | { type: "statuses"; value: Record<string, string> }
  | { type: "tags"; value: boolean; changes: [string, string[]][] }
  | { type: "note"; id: string; value: string; base: string }
  | { type: "interests"; value: string; base: string }
  | { type: "edit" | "group"; id: string; value: string | null }
  | { type: "follow" | "mute" | "swap"; id: string; value: boolean }
  | { type: "separate"; id: string; value: boolean; records: number[]; others: number[] };

/** These change only what is shown. */
type ViewAction =
  | { type: "look" }
  | { type: "return"; profile: number; collection: number }
  | { type: "only" | "topic"; value: string }
  | { type: "points"; value: number[] }
  | { type: "open" | "close"; list: string; context: string; id: string }
  | { type: "more"; list: string; context: string; value: number }
  | { type: "extend"; list: string; context: string; section: number; value: number }
  | { type: "reordered"; list: string; context: string };

/** Whose it is. */
type Owner = { profile: number; collection: number };

type Action = (ChangeAction & Owner & { isView?: undefined }) | (ViewAction & { isView: true });
type SentAction = Action & { uid: string; order: number };

type Setting = Extract<ChangeAction | ViewAction, { value: unknown }>;

/** The action of one type, among those that set a value. */
type ActionOf<Type extends Setting["type"], All = Setting> = All extends {
  type: infer Own;
}
  ? Type extends Own
    ? All
    : never
  : never;

/** Names the value that an action sets. */
type Address = { type: string; profile?: number; id?: string };

/** Typed text that is not stored yet. */
type Draft = ActionOf<"note" | "interests"> &
  Owner &
  Partial<Refusal> & { name?: string; isAutomatic?: boolean };
