// What the Python side sends to the components. events.d.ts has what they send back.

/** Text in pieces: plain, raising, lowering, a formula, or a label. See ui/widgets/segments.py. */
type Segment = string | { up: string } | { down: string } | { math: MathTree } | { part: string };
type MathTree = [tag: string, ...children: (string | MathTree)[]];

type Refusal = { fault: string; stored?: string };

/** All components get these. See ui/widgets/components.py. */
interface SharedData {
  profile: number;
  collection: number;
  answers: Record<string, Refusal | null>;
  /** When the events were last applied. */
  stamp: number;
}

interface Component<Data extends SharedData = SharedData> {
  data: Data;
  receive(data: Data): void;
  draw(): void;
  listen?(signal: AbortSignal): void;
  setStateValue?: Call["setStateValue"];
  listeners?: AbortController;
}

/** Streamlit makes one for each answer from the server. */
interface Call<Data extends SharedData = SharedData> {
  parentElement: ShadowRoot & { component?: Component<Data> };
  data: Data;
  setStateValue(name: string, value: unknown): void;
}

type Thumb = 1 | 0 | -1;
type Linked = { title: Segment[]; url: string };
type Version = { records: number[]; title: string; about: string };
type Tools = {
  authors: [name: string, followedAs: string][];
  bibtex: string;
  facts: [name: string, text: string][];
};
type ScorePart = [name: string, value: number];

interface Details {
  terms: ScorePart[];
  others: ScorePart[];
  total: number | null;
  resembles: Linked[];
}

/** The parts of a card that a mute can change. */
interface Reasons {
  title: Segment[];
  snippet: Segment[];
  abstract: Segment[];
  why?: string;
  /** The paper's own sentence on the reader's subject. */
  answer?: Segment[];
  isMatch?: boolean;
}

/** See ui/widgets/cards.py. */
interface CardData extends Reasons {
  id: string;
  name: string;
  url: string;
  pdf: string;
  code: string;
  authors: string;
  institutions: string;
  badges: [text: string, kind: string][];
  rank?: number;
  match?: number;
  /** By how many places. */
  rose?: number;
  /** The name of its subject, and the key under which a thumb counts. */
  subject?: string;
  subjectKey?: string;
  /** The number of its section. */
  section?: number;
  /** In the schedule: where it is, and what tells a paper's talk from its poster. */
  board?: string;
  key?: string;
  editable?: boolean;
  twins?: Linked[];
  versions?: Version[];
}

/** A subject in the inbox or on the reading list, or a session in the schedule. */
interface SectionData {
  number: number;
  heading: string;
  remark: string;
  /** The label of the button that extends it to the `next` length, if it has further cards. */
  more?: string;
  next?: number;
  warning?: string;
}

interface ListData extends SharedData {
  name: string;
  /** A new one starts the list afresh. */
  context: string;
  revision: number;
  /** 0 for keywords only, 1 where the best papers are embedded, and 2 where all are. */
  byMeaning: number;
  cards: CardData[];
  /** Since a mute, for cards that the screen may still hold. */
  reasons: Record<string, Reasons>;
  ratings: Record<string, Rating>;
  saved: string[];
  muted: string[];
  follows: string[];
  /** Of the open cards. */
  tools: Record<string, Tools>;
  details: Record<string, Details> | null;

  /** The line above the list. */
  summary?: string;
  /** There are further cards. */
  more?: boolean;
  /** Count places from the top. */
  numbered?: boolean;
  /** Always take the server's order. */
  fixed?: boolean;
  /** One line for each paper, with its rating in words. */
  table?: boolean;
  /** Scroll to a new list. */
  reveal?: boolean;
  /** Offer the way back to the reader's own list. */
  back?: boolean;
  /** Each card is in one of these. */
  sections?: SectionData[];
  /** When a backup last replaced the library. */
  restoredAt: number;
  /** No profile ranked it, so nothing can be muted. */
  impersonal?: boolean;

  /** On the reading list: the papers' marks, all that pass its filters, and the tags in use. */
  listings?: Record<string, { status: string; tags: string[]; note?: string }>;
  matched?: string[];
  tags?: string[];

  /** Among picks: the liked papers to save with them, and what each subject got. */
  liked?: string[];
  shares?: string;
}

/** See ui/widgets/chips.py. */
interface Chip {
  event: "edit" | "group";
  key: string;
  name: string;
  role: string;
  passages: string[];
  origin?: string;
  confirmation?: string;
  typed?: string;
  written?: string;
  original?: string;
  change?: "" | "corrected" | "translated" | "reworded";
  isSubject: boolean;
  isRemoved?: boolean;
  isAlone?: boolean;
  whyEmpty?: string;
  subject?: string;
  likes?: number;
  progress?: string;
  state?: string;
  stateHelp?: string;
  hint?: string;
}

/** A passage that is no subject. */
interface LeftOut {
  key: string;
  name: string;
  text: string;
  /** What the reader can make of it. */
  adds: "subject" | "filter" | "";
  isOffered: boolean;
}
