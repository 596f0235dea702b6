// What the pages call the models that check a question.

const NAMES = { reader: "DistilBERT", qanet: "QANet" };

/** A quiz that was stored before there were two readers names none. */
export const readerName = (name) => NAMES[name] ?? "The reader";
