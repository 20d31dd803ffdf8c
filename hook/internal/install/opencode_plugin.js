// OpenCode blocks a tool call if this throws, and shows the message to the model.
async function guard(event) {
  const answer = await call("tool.execute.before", event).catch((error) => ({
    reason: `safegh: refused (hook-error): ${config.program} could not judge this call: ${error.message}\n` +
      "  The user can check the set-up with: safegh doctor",
  }));
  if (answer) throw new Error(answer.reason);
}

// Other events never block.
async function forward(name, event) {
  if (config.events.includes(name)) return call(name, event).catch(() => {});
}

export default {
  id: "safegh",

  // OpenCode 1
  async server({ directory }) {
    const sessions = new Set();
    const about = (sessionID) => {
      if (sessionID) sessions.add(sessionID);
      return { sessionID, directory };
    };
    // The answer to a session's start. A resumed session has no such event, and starts when it is first needed.
    const starts = new Map();
    const start = (sessionID) => {
      if (sessionID && !starts.has(sessionID)) starts.set(sessionID, forward("session.created", about(sessionID)));
      return starts.get(sessionID);
    };
    return {
      async "experimental.chat.system.transform"({ sessionID }, { system }) {
        const context = (await start(sessionID))?.context;
        // Some models take only one system message.
        if (context) system.push([system.pop(), context].filter(Boolean).join("\n\n"));
      },
      async "shell.env"({ sessionID }, { env }) {
        const path = (await start(sessionID))?.path;
        if (path) env.PATH = [path, env.PATH ?? process.env.PATH].filter(Boolean).join(":");
      },
      "tool.execute.before": ({ tool, sessionID, callID }, { args }) => guard({ ...about(sessionID), tool, callID, args }),
      "chat.message": ({ sessionID }) => forward("chat.message", about(sessionID)),
      async event({ event: { type, properties } }) {
        const sessionID = properties?.sessionID ?? properties?.info?.id;
        if (type === "session.created") await start(sessionID);
        else if (config.events.includes(type)) await forward(type, about(sessionID));
      },
      async dispose() {
        await Promise.all([...sessions].map((sessionID) => forward("dispose", { sessionID, directory })));
      },
    };
  },

  // OpenCode 2
  async setup(context) {
    await context.tool?.hook?.("execute.before", ({ tool, sessionID, id, input }) =>
      guard({ sessionID, directory: context.location?.directory, tool, callID: id, args: input }));
  },
};
