// What goes inside a picture's frame: a loop of three, a row, or a choice of routes.

/** @import { Box, Outline, Part, Plan, Rect } from "./types.js" */
/** @typedef {{ box: number, tall: number, gap: number, end: number, pad: number, isFull: boolean }} Sizes */
/**
 * Where the task goes in and the answer comes out, and the part that the agent's own tools hang from.
 * @typedef {{ entry: Rect, exits: Rect[], bottom: number, toolsFrom?: Rect }} Placed
 * @typedef {{ columns: number, place: (plan: Plan, inside: Rect) => Placed }} Shape
 */

const MOST_TOOLS_UNDER_A_STAGE = 3;

/** @param {Rect} rect */
export const middleX = ({ x, w }) => x + w / 2;
/** @param {Rect} rect */
export const middleY = ({ y, h }) => y + h / 2;

/**
 * @param {Outline} outline
 * @param {Sizes} sizes
 * @returns {Shape}
 */
export function shapeOf(outline, sizes) {
  const { boxes, back } = outline.diagram;
  const isLoop = boxes.map((box) => box.kind).join() === "thought,action,observation" && back?.[1] === boxes[0].label;
  if (isLoop) return { columns: 2, place: (plan, inside) => loop(outline, sizes, plan, inside) };
  if (boxes.length === 2 && boxes[1].each && boxes[1].pruned)
    return { columns: 2, place: (plan, inside) => routes(outline, sizes, plan, inside) };
  const length = boxes.reduce((sum, box) => sum + (box.each ? outline.members.length : 1), 0);
  const columns = Math.min(length, sizes.isFull || length <= 4 || length > 6 ? 4 : 3);
  return { columns: Math.max(columns, 1), place: (plan, inside) => row(outline, sizes, columns, plan, inside) };
}

/**
 * @param {Outline} outline
 * @param {number} index
 * @param {Rect} rect
 * @returns {Part}
 */
function boxPart({ diagram, editing }, index, rect) {
  const box = diagram.boxes[index];
  const notes = box.holds.flatMap((held) => editing?.notes[held] ?? []);
  return {
    ...rect,
    id: `box:${index}`,
    look: `${box.kind}${box.copies > 1 ? " several" : ""}`,
    title: box.label,
    notes,
  };
}

/**
 * @param {Outline} outline
 * @param {number} index
 * @param {Rect} rect
 * @returns {Part}
 */
function memberPart({ members }, index, rect) {
  return { ...rect, id: `member:${index}`, look: "member", title: members[index].title, notes: members[index].notes };
}

/** @type {(outline: Outline, sizes: Sizes, plan: Plan, inside: Rect) => Placed} */
function loop(outline, { tall, isFull }, plan, inside) {
  const w = Math.min(176, (inside.w - 36) / 2);
  const wide = isFull ? 232 : w + 8;
  const [reach, y] = [Math.min(inside.w / 2, 236), inside.y + tall + (isFull ? 76 : 40)];
  const h = isFull ? tall - 14 : tall;
  const thought = boxPart(outline, 0, { x: middleX(inside) - wide / 2, y: inside.y, w: wide, h: tall });
  const action = boxPart(outline, 1, { x: middleX(inside) + reach - w, y, w, h });
  const observation = boxPart(outline, 2, { x: middleX(inside) - reach, y, w, h });
  const [below, inset] = [thought.y + tall, wide / 5];
  plan.parts.push(thought, action, observation);
  plan.wires.push(
    curve([thought.x + wide - inset, below], [middleX(action), y], action.id),
    {
      points: [
        [action.x, middleY(action)],
        [observation.x + w, middleY(action)],
      ],
      hasArrow: true,
      to: observation.id,
    },
    curve([middleX(observation), y], [thought.x + inset, below], thought.id),
  );
  return { entry: thought, exits: [thought], bottom: y + h, toolsFrom: action };
}

/**
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {string} id
 * @returns {import("./types.js").Wire}
 */
function curve(from, to, id) {
  const lane = (from[1] + to[1]) / 2;
  return { points: [from, [from[0], lane], [to[0], lane], to], hasArrow: true, to: id };
}

/** @type {(outline: Outline, sizes: Sizes, plan: Plan, inside: Rect) => Placed} */
function routes(outline, { tall, isFull }, plan, inside) {
  const { members, editing } = outline;
  const h = members.length > 5 ? 32 : isFull ? tall - 4 : tall;
  const [pitch, w] = [h + (h > 32 ? 10 : 6), Math.min(270, inside.w * 0.52)];
  const x = inside.x + inside.w - w - 10;
  const height = Math.max(tall, members.length * pitch - (pitch - h));
  const router = boxPart(outline, 0, {
    x: inside.x,
    y: inside.y + (height - tall) / 2,
    w: Math.min(200, inside.w * 0.38),
    h: tall,
  });
  const fork = (router.x + router.w + x) / 2 - 4;
  const exits = members.map((_, index) => memberPart(outline, index, { x, y: inside.y + index * pitch, w, h }));
  plan.parts.push(router, ...exits);
  for (const route of exits) {
    const [from, to] = [middleY(router), middleY(route)];
    plan.wires.push({
      points: [
        [router.x + router.w, from],
        [fork, from],
        [fork, to],
        [x, to],
      ],
      hasArrow: true,
      to: route.id,
    });
  }
  if (!editing?.canAddMember) return { entry: router, exits, bottom: inside.y + height };
  plan.parts.push({ id: "add-member", look: "adding", title: "Add a route", x, y: inside.y + height + 10, w, h: 32 });
  return { entry: router, exits, bottom: inside.y + height + 42 };
}

/** @type {(outline: Outline, sizes: Sizes, columns: number, plan: Plan, inside: Rect) => Placed} */
function row(outline, { tall, gap }, columns, plan, inside) {
  const { boxes, back } = outline.diagram;
  const slot = (inside.w + gap) / columns;
  const w = Math.min(slot - gap, 220);
  const goesBack = Boolean(back) || outline.members.some((member) => member.backTo);
  const [top, pitch] = [inside.y + (goesBack ? 30 : 0), tall + (goesBack ? 58 : 34)];
  /** @type {Part[]} */
  const parts = [];
  const next = () => {
    const [line, column] = [Math.floor(parts.length / columns), parts.length % columns];
    return { x: inside.x + column * slot + (slot - gap - w) / 2, y: top + line * pitch, w, h: tall };
  };
  for (const [index, box] of boxes.entries()) {
    if (!box.each) parts.push(boxPart(outline, index, next()));
    for (const place of box.each ? outline.members.keys() : [])
      parts.push({ ...memberPart(outline, place, next()), number: place + 1 });
  }
  plan.parts.push(...parts);
  for (const [index, part] of parts.slice(1).entries()) plan.wires.push(onward(parts[index], part));
  /** @param {(box: Box) => boolean} isMeant */
  const partOf = (isMeant) => parts.find((part) => part.id === `box:${boxes.findIndex(isMeant)}`);
  const [from, to] = (back ?? []).map((label) => partOf((box) => box.label === label));
  if (from && to) plan.wires.push({ points: backward(from, to, 0), look: "dashed", hasArrow: true });
  const stages = parts.filter((part) => part.number);
  sendBacks(outline, stages, plan);
  const last = parts[parts.length - 1];
  const below =
    parts.length > columns
      ? []
      : stages.map((stage, index) => toolsUnder(stage, outline.members[index].tools ?? [], plan));
  return {
    entry: parts[0],
    exits: [last],
    bottom: Math.max(last.y + tall, ...below),
    toolsFrom: parts.length > columns ? undefined : partOf((box) => box.holds.includes("tools")),
  };
}

/**
 * @param {Part} from
 * @param {Part} to
 * @returns {import("./types.js").Wire}
 */
function onward(from, to) {
  const [lane, side, y] = [from.y + from.h + 14, to.x - 14, middleY(to)];
  /** @type {[number, number][]} */
  const points =
    from.y === to.y
      ? [
          [from.x + from.w, y],
          [to.x, y],
        ]
      : [
          [middleX(from), from.y + from.h],
          [middleX(from), lane],
          [side, lane],
          [side, y],
          [to.x, y],
        ];
  return { points, hasArrow: true, to: to.id };
}

/**
 * Along a lane above the row, and to an earlier row by way of the gap on the target's right.
 * @param {Rect} from
 * @param {Part} to
 * @param {number} shift Keeps several apart.
 * @returns {[number, number][]}
 */
function backward(from, to, shift) {
  const [lane, upper, x] = [from.y - 22 - shift, to.y - 22 - shift, to.x + to.w - 12 - shift];
  const side = to.x + to.w + 8 + shift;
  /** @type {[number, number][]} */
  const climb =
    from.y === to.y
      ? []
      : [
          [side, lane],
          [side, upper],
        ];
  return [
    [middleX(from), from.y],
    [middleX(from), lane],
    ...climb,
    [x, upper],
    [x, to.y - (to.look.includes("several") ? 9 : 0)],
  ];
}

/**
 * @param {Outline} outline
 * @param {Part[]} stages
 * @param {Plan} plan
 */
function sendBacks({ members }, stages, plan) {
  let drawn = 0;
  for (const [index, { backTo, times = 1 }] of members.entries()) {
    const [from, to] = [stages[index], stages[(backTo ?? 0) - 1]];
    if (!from || !to || from === to) continue;
    const shift = 3 * (drawn++ % 3);
    const title = times === 1 ? "May send back" : `Sends back ×${times}`;
    plan.wires.push({ points: backward(from, to, shift), look: "dashed sent-back", hasArrow: true });
    plan.parts.push({
      id: `back:${index}`,
      opens: from.id,
      look: "pill small sent-back",
      title,
      keepsTo: "middle",
      x: from.x - 10,
      y: from.y - 33 - shift,
      w: from.w,
      h: 22,
    });
  }
}

/**
 * Returns how far down they reach.
 * @param {Part} stage
 * @param {string[]} tools
 * @param {Plan} plan
 */
function toolsUnder(stage, tools, plan) {
  const more = tools.length - MOST_TOOLS_UNDER_A_STAGE;
  const titles = more > 1 ? [...tools.slice(0, MOST_TOOLS_UNDER_A_STAGE), `and ${more} more`] : tools;
  let y = stage.y + stage.h;
  for (const [index, title] of titles.entries()) {
    const top = y + (index ? 6 : 22);
    plan.wires.push({
      points: [
        [middleX(stage), y],
        [middleX(stage), top],
      ],
    });
    plan.parts.push({
      id: `${stage.id}:tool:${index}`,
      opens: stage.id,
      look: "tool small",
      title,
      x: stage.x,
      y: top,
      w: stage.w,
      h: 30,
    });
    y = top + 30;
  }
  return y;
}
