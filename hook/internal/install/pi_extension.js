// The user's copy of this file and a project's may both be loaded, and must tell the hook the same.
const shared = (globalThis[Symbol.for("safegh")] ??= { sentBack: false });

const about = (context) => ({ session_id: context.sessionManager.getSessionId(), cwd: context.cwd });

// Other events than a tool call never block.
async function forward(name, context, fields) {
  if (config.events.includes(name)) return call(name, { ...about(context), ...fields }).catch(() => {});
}

// Pi's file tools take these spellings of a path too.
function withPlainPath(input) {
  if (typeof input?.path !== "string") return input;
  const path = input.path.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, " ").replace(/^@/, "");
  return { ...input, path: path.startsWith("file://") ? decodeURIComponent(new URL(path).pathname) : path };
}

export default function (pi) {
  let start; // the answer to the session's start
  const warnings = new Map();

  pi.on("tool_call", async (event, context) => {
    const fields = { ...about(context), tool_name: event.toolName, tool_input: withPlainPath(event.input) };
    const answer = await call("tool_call", fields).catch((error) => ({
      block: true,
      reason: `safegh: refused (hook-error): ${config.program} could not judge this call: ${error.message}\n` +
        "  The user can check the set-up with: safegh doctor",
    }));
    if (answer?.block) return answer;
    if (answer) warnings.set(event.toolCallId, answer.context);
  });
  pi.on("tool_result", ({ toolCallId, content }) => {
    const text = warnings.get(toolCallId);
    if (warnings.delete(toolCallId)) return { content: [...content, { type: "text", text }] };
  });

  pi.on("session_start", async (_, context) => {
    start = await forward("session_start", context);
  });
  pi.on("input", async ({ source }, context) => {
    shared.sentBack = false;
    if (source !== "extension") await forward("input", context);
  });
  pi.on("before_agent_start", ({ systemPrompt }) => {
    if (start?.context) return { systemPrompt: `${systemPrompt}\n\n${start.context}` };
  });

  // The link is on PATH only while the model works, so that the user's own commands get the real gh.
  let ownPath;
  pi.on("agent_start", () => {
    if (start?.path) process.env.PATH = `${start.path}:${(ownPath ??= process.env.PATH)}`;
  });
  pi.on("agent_settled", () => {
    if (ownPath !== undefined) process.env.PATH = ownPath;
    ownPath = undefined;
  });

  pi.on("agent_before_settle", async (event, context) => {
    if (event.outcome !== "completed" || event.continue) return;
    const answer = await forward("agent_before_settle", context, { stop_hook_active: shared.sentBack });
    if (!answer?.block) return;
    shared.sentBack = true;
    const message = { type: "custom_message", customType: "safegh", content: answer.reason, display: true };
    return { entries: [...event.entries, message], continue: true };
  });
  pi.on("session_shutdown", async (event, context) => {
    await forward("session_shutdown", context, { reason: event.reason === "quit" ? "exit" : "resume" });
  });
}
