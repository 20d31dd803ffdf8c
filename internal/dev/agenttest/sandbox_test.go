//go:build agents

package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A realSandbox is an agent's own, switched on by a user whose gh works in it.
type realSandbox struct {
	needs    []string // programs
	switchOn func(*machine)
	settings string // the file that install opens it in
	key      string
}

var realSandboxes = map[string]realSandbox{
	"claude": {
		needs: []string{"bwrap", "socat"}, settings: ".claude/settings.json", key: "sandbox.filesystem.allowWrite",
		switchOn: func(m *machine) {
			m.write(".claude/settings.json", encode(object{
				"permissions": object{"allow": list{"Bash(safegh *)"}}, // nobody is there to answer a prompt
				"sandbox": object{
					"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false,
					"network": object{"allowedDomains": list{"api.github.com"}},
				},
			}))
		},
	},
	"codex": {
		settings: codexConfig, key: "sandbox_workspace_write.writable_roots",
		switchOn: func(m *machine) {
			// The test's home folder is in /tmp.
			m.write(codexConfig, m.read(codexConfig)+"\n[sandbox_workspace_write]\nnetwork_access = true\nexclude_slash_tmp = true\n")
		},
	},
}

// inRealSandboxes runs test for each agent that has one, with safegh installed and GitHub behind a proxy.
func inRealSandboxes(t *testing.T, test func(agent, realSandbox, *machine, *model)) {
	for _, a := range agents {
		box, has := realSandboxes[a.name]
		if !has {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			for _, program := range box.needs {
				if _, err := exec.LookPath(program); err != nil {
					t.Fatalf("the sandbox needs bubblewrap and socat: %v", err)
				}
			}
			m, model := newMachine(t, a), startModel(t, a)
			proxy, err := m.GitHub.StartProxy()
			check(t, err)
			short, err := os.MkdirTemp(scratch, "") // for the sandbox's own sockets
			check(t, err)
			m.write(".config/gh/config.yml", "version: \"1\"\n")
			m.setenv("HTTPS_PROXY="+proxy.URL, "NO_PROXY=127.0.0.1", "SSL_CERT_FILE="+proxy.CAFile, "TMPDIR="+short)
			a.configure(m, model.URL)
			box.switchOn(m)
			m.install(a)
			test(a, box, m, model)
		})
	}
}

func TestSafeghWorksInsideTheSandbox(t *testing.T) {
	inRealSandboxes(t, func(a agent, _ realSandbox, m *machine, model *model) {
		m.says("doctor", m.must("safegh", "doctor"), "its sandbox can write the state folder")
		model.Then("safegh issue close 1", reply, "safegh issue close 1 --repo stranger/widgets", "safegh guard careful")

		m.must(a.name, a.args...)

		results := model.Results()
		if len(results) != 4 {
			m.t.Fatalf("the model got %q, want four results", results)
		}
		m.says("the result of the write", results[0], "Closed issue")
		m.says("the result of the reply", results[1], "/pull/7#discussion_r")
		m.says("the result of the foreign write", results[2], "safegh: refused (foreign-owner)")
		m.says("the result of setting a mode", results[3], "the mode is unchanged", "read-only file system")
		if writes := m.GitHub.Writes(); len(writes) != 2 {
			m.t.Errorf("GitHub got %+v, want the close and the reply", writes)
		}
		m.says("the log", m.must("safegh", "log"), "closeIssue", "addPullRequestReviewThreadReply", "foreign-owner")
	})
}

// That both fail also shows that neither is taken out of the sandbox.
func TestAClosedSandboxNamesItsSetting(t *testing.T) {
	inRealSandboxes(t, func(a agent, box realSandbox, m *machine, model *model) {
		m.write(box.settings, strings.Replace(m.read(box.settings), ".local/state/safegh", ".config/gh", 1))
		model.Then("safegh issue close 1", reply)

		m.must(a.name, a.args...)

		results := model.Results()
		if writes := m.GitHub.Writes(); len(results) != 2 || len(writes) > 0 {
			m.t.Fatalf("the model got %q and GitHub %+v, want two results and no write", results, writes)
		}
		for _, result := range results {
			m.says("the result", result, "refused (bad-state)", box.key, filepath.Base(box.settings), "safegh install "+a.name)
		}
	})
}
