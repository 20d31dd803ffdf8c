//go:build agents

package agenttest

import (
	"fmt"
	"path/filepath"
)

// An agent is what the tests must know of one coding agent.
type agent struct {
	name       string // of its program, and in "safegh install"
	api        api
	shellTool  string
	shellInput func(command string) object

	// configure sets the agent up as a user had it before safegh: talking to the
	// model at url, and with no command allowed beyond the agent's defaults.
	configure func(m *machine, url string)
	// approve does what "safegh install" leaves to the user, in the words of advice.
	advice  string
	approve func(m *machine)
	// args run one prompt without a terminal. None of them allows a command.
	args []string
	// resume is args for a second prompt in the last session.
	resume []string
	// warns is set if a warning reaches the model or the output of a run without a terminal.
	warns bool
	// endsAnyway is set if no hook can send the agent back when it stops.
	endsAnyway bool
	// stops is what the agent prints, or tells the model, of a command that no
	// rule allows. unlisted is such a command, if the usual one is not.
	stops, unlisted string
	// neverAsks is set if a run without a terminal allows every command.
	neverAsks bool
	// ungreeted is set if nothing that a hook says at a session's start reaches the model.
	ungreeted bool
	// endsSilently is set if a run without a terminal calls no hook at its end.
	endsSilently bool
	// asksAgain is set if the whole conversation may go to the model once more after the last turn.
	asksAgain bool
	// trustArgs make one run trust the checkout.
	trustArgs []string
	// tools, if set, spell the calls besides the shell's.
	tools *tools
}

const prompt = "Answer the review."

func described(command string) object {
	return object{"command": command, "description": "Answer the review"}
}

func commandOnly(command string) object { return object{"command": command} }

var agents = []agent{
	{
		name: "claude", api: messages{}, shellTool: "Bash", shellInput: described,
		configure: func(m *machine, url string) {
			m.setenv("ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
		},
		args:   []string{"--permission-mode", "default", "-p", prompt},
		resume: []string{"--permission-mode", "default", "--continue", "-p", prompt},
		warns:  true,
		stops:  "requires approval",
	},
	{
		name: "codex", api: responses{}, shellTool: "exec_command",
		shellInput: func(command string) object { return object{"cmd": command} },
		configure: func(m *machine, url string) {
			m.write(codexConfig, fmt.Sprintf(codexSettings, url+"/v1"))
		},
		advice:  "/hooks",
		approve: trustCodexHooks,
		args:    []string{"exec", prompt},
		resume:  []string{"exec", "resume", "--last", prompt},
		warns:   true,
		// Codex runs it without asking, but in a sandbox that has no sockets.
		stops: "sandbox_workspace_write.network_access",
	},
	{
		name: "opencode", api: chat{}, shellTool: "bash", shellInput: described,
		configure: func(m *machine, url string) {
			m.setenv("OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
			m.write(filepath.Join(".config", "opencode", "opencode.json"), encode(object{
				"model": "scripted/scripted",
				"provider": object{"scripted": object{
					"npm":     "@ai-sdk/openai-compatible",
					"options": object{"baseURL": url + "/v1", "apiKey": "unused"},
					"models":  object{"scripted": object{}},
				}},
				// By default OpenCode runs any command, which would prove no allow rule.
				"permission": object{"bash": "ask"},
			}))
		},
		args:       []string{"run", prompt},
		resume:     []string{"run", "--continue", prompt},
		endsAnyway: true,
		stops:      "auto-rejecting",
	},
	{
		name: "gemini", api: generate{}, shellTool: "run_shell_command", shellInput: described,
		configure: func(m *machine, url string) {
			m.setenv("GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=unused")
			m.write(filepath.Join(".gemini", "settings.json"), encode(object{
				"security": object{"auth": object{"selectedType": "gemini-api-key"}},
				"privacy":  object{"usageStatisticsEnabled": false},
			}))
		},
		advice: "told it to trust",
		approve: func(m *machine) {
			m.write(filepath.Join(".gemini", "trustedFolders.json"), encode(object{m.Checkout: "TRUST_FOLDER"}))
		},
		args:   []string{"--model", "gemini-2.5-flash", "-p", prompt},
		resume: []string{"--model", "gemini-2.5-flash", "--resume", "latest", "-p", prompt},
		warns:  true,
		stops:  "denied by policy",
	},
	{
		name: "copilot", api: chat{}, shellTool: "bash", shellInput: described,
		configure: func(m *machine, url string) {
			m.setenv("COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL="+url+"/v1", "COPILOT_MODEL=scripted")
		},
		// Copilot matches a program by its name alone, so install can allow only all of safegh.
		advice:   "safegh install copilot --allow all",
		approve:  func(m *machine) { m.must("safegh", "install", "copilot", "--allow", "all") },
		unlisted: "sh -c '" + unlisted + "'",
		args:     []string{"-p", prompt},
		resume:   []string{"--continue", "-p", prompt},
		warns:    true,
		stops:    "Permission denied",
	},
	pi,
	grok,
	kimi,
}
