// Package agenttest runs real coding agents against safegh's installer and hook.
//
// Each agent gets a scratch home, a scripted model API and a fake GitHub, in a
// network namespace that has only loopback. The tests are behind the build tag
// "agents" because they need Linux and the packages that package.json pins:
//
//	make test-agents
//	make test-agents AGENT=codex
//
// The home folder, the checkout and safegh have a space and a non-ASCII letter in their paths.
// The tests show that:
//
//   - A raw `gh pr comment` is denied, the reason reaches the model, and `safegh pr reply`
//     lands without a prompt (in Copilot CLI, under `--allow all`).
//   - A stale lock is released at the start, a careful warning blocks nothing, and a missing
//     log entry sends the agent back once (in OpenCode it is only logged).
//   - The call cap denies, and the session's next prompt resets it.
//   - The model is shown AGENTS.md and the fact-check skill, which in Claude Code is offered
//     only tools that read.
//   - The model is told of safegh at the start, where it can be. In Claude Code, Codex, OpenCode
//     and Pi a script's gh meets the gate, and an allow rule's twin spares the prompt.
//   - A rule that forbids a gh command stops the same safegh command (not in Copilot CLI, Pi
//     or Kimi Code).
//   - In Pi, Grok and Kimi Code, reads, edits and MCP tools are judged.
//   - In the Linux sandboxes of Claude Code and Codex, a write and a reply land, a foreign
//     write is refused, and no guard mode can be set.
//   - Under --contain the hook is called when the session ends. In Claude Code a script runs
//     under the rlimit, its plain gh meets the gate, the user's earlier prefix still runs,
//     and the sweep reports what the script left.
package agenttest
