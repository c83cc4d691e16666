declare const katex: typeof import("katex").default;
