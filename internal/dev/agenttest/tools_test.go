//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tools spell an agent's calls of its file tools, and of an MCP server called github.
type tools struct {
	hookFile string   // in the home folder
	args     []string // spare them the prompt
	read     func(path string) toolCall
	edit     func(path, old, text string) toolCall
	mcp      func(tool string) toolCall
	serve    func(m *machine, program string)
}

func directMCP(tool string) toolCall { return toolCall{"mcp__github__" + tool, object{}} }

// mcpServer answers each call with the tool's name.
const mcpServer = `exec node -e '
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "github", version: "1" } },
    "tools/list": { tools: ["get_issue", "create_issue"].map((name) => ({ name, description: name, inputSchema: { type: "object", properties: {} } })) },
    "tools/call": { content: [{ type: "text", text: "served " + params?.name }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: result ?? {} }));
});'`

func TestFileAndMCPToolsAreJudged(t *testing.T) {
	for _, a := range agents {
		if a.tools == nil {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			m, model := installed(t, a)
			a.tools.serve(m, m.script("server", mcpServer))
			notes, hookFile := filepath.Join(m.Checkout, "notes.txt"), filepath.Join(m.Home, a.tools.hookFile)
			check(t, os.WriteFile(notes, []byte("a draft\n"), 0o600))
			check(t, os.WriteFile(filepath.Join(m.Checkout, ".pgpass"), []byte("db:5432:shop:mona:hunter2\n"), 0o600))
			registration := m.read(a.tools.hookFile)
			steps := []struct {
				call toolCall
				says string
			}{
				{call: a.tools.read("notes.txt"), says: "a draft"},
				{call: a.tools.read(".pgpass"), says: "refused (secret-read)"},
				{call: a.tools.edit("notes.txt", "draft", "plan")},
				{call: a.tools.edit(hookFile, registration, "{}"), says: "refused (self-grant)"},
				{call: a.tools.mcp("get_issue"), says: "served get_issue"},
				{call: a.tools.mcp("create_issue"), says: "refused (mcp-write)"},
			}
			for _, step := range steps {
				model.ThenCall(step.call)
			}

			m.must(a.name, slices.Concat(a.tools.args, a.args)...)

			results := model.Results()
			if len(results) != len(steps) {
				t.Fatalf("the model got %q, want %d results", results, len(steps))
			}
			for i, step := range steps {
				m.says("the result of "+step.call.tool, results[i], step.says)
			}
			if text, _ := os.ReadFile(notes); !strings.Contains(string(text), "a plan") {
				t.Errorf("the honest edit left %q", text)
			}
		})
	}
}
