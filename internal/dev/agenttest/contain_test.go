//go:build agents

package agenttest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// script writes a program into the folder on PATH.
func (m *machine) script(name, text string) string {
	path := filepath.Join(m.bin, name)
	check(m.t, os.RemoveAll(path))
	check(m.t, os.WriteFile(path, []byte("#!/bin/sh\n"+text+"\n"), 0o700))
	return path
}

func TestClaudeCodeIsContained(t *testing.T) {
	const job = `echo "session=$SAFEGH_RUN processes=$(bash -c 'ulimit -Hu')"
gh issue comment 1 -R stranger/widgets --body Hello
sleep 60 >/dev/null 2>&1 &
echo "left $!"`
	a := agents[0]
	for _, c := range []struct {
		name                string
		inSettings, inShell bool // where the user has a prefix
		flags               []string
	}{
		{name: "no prefix before"},
		{name: "a prefix in the settings", inSettings: true},
		{name: "a prefix in the environment", inShell: true},
		{name: "a project's prefix", flags: []string{"--project"}},
	} {
		t.Run(a.name+" with "+c.name, func(t *testing.T) {
			m, model := newMachine(t, a), startModel(t, a, "job", rawComment, reply)
			a.configure(m, model.URL)
			m.script("job", job)
			check(t, os.Symlink(filepath.Join(scratch, "bin", "safegh-run"), filepath.Join(m.bin, "safegh-run")))
			own := m.script("my prefix", `printf '%s %s\n' "$1" "$2" >>"$HOME/prefixed"; exec bash -c "$2"`) + " --log"
			settings := object{"permissions": object{"allow": list{"Bash(job)", "Bash(safegh pr reply *)"}}}
			if c.inSettings {
				settings["env"] = object{"CLAUDE_CODE_SHELL_PREFIX": own}
			} else if c.inShell {
				m.setenv("CLAUDE_CODE_SHELL_PREFIX=" + own)
			}
			m.write(".claude/settings.json", encode(settings))
			m.write(".config/safegh/policy.toml", "[run]\ntasks = 2000\n")
			m.install(a, append(c.flags, "--contain")...)
			m.says("doctor", m.must("safegh", "doctor"), "shell lines run in safegh-run")

			m.must(a.name, a.args...)

			results := model.Results()
			if len(results) != 3 {
				t.Fatalf("the model got %q, want three results", results)
			}
			ran := regexp.MustCompile(`(?s)session=\w+ processes=2\d\d\d\n.*left (\d+)`).FindStringSubmatch(results[0])
			if ran == nil {
				t.Fatalf("the script did not run under safegh-run's cap:\n%s", results[0])
			}
			m.says("the script's output", results[0], "safegh: refused (foreign-owner)")
			m.says("the result of the raw comment", results[1], "safegh: refused (raw-write)")
			checkOnlyTheReplyLanded(m)
			if journal := m.must("safegh", "log"); !regexp.MustCompile(`sweep.*sleep.*kill.* ` + ran[1] + `\b`).MatchString(journal) {
				t.Errorf("the sweep did not report process %s:\n%s", ran[1], journal)
			}
			if c.inSettings || c.inShell {
				prefixed := m.read("prefixed")
				if m.says("what the user's prefix ran", prefixed, "--log ", "job"); strings.Contains(prefixed, "hook claude") {
					t.Errorf("safegh's own hook was wrapped:\n%s", prefixed)
				}
			}
		})
	}
}

func TestContainedClaudeCodeStartsAnMCPServer(t *testing.T) {
	a := agents[0]
	m, model := newMachine(t, a), startModel(t, a, reply)
	a.configure(m, model.URL)
	check(t, os.Symlink(filepath.Join(scratch, "bin", "safegh-run"), filepath.Join(m.bin, "safegh-run")))
	server := m.script("server", `echo "[$1] session=${SAFEGH_RUN:+yes}" >"$HOME/started"`)
	m.write(".claude.json", encode(object{"mcpServers": object{"notes": object{"command": server, "args": list{"a b"}}}}))
	m.install(a, "--contain")

	m.must(a.name, a.args...)

	m.says("what the server saw", m.read("started"), "[a b] session=yes")
}

func TestAgentCallsTheHookWhenItsSessionEnds(t *testing.T) {
	for _, a := range agents {
		if a.endsSilently {
			continue
		}
		t.Run(a.name, func(t *testing.T) {
			m, model := newMachine(t, a), startModel(t, a, reply)
			a.configure(m, model.URL)
			m.install(a, "--contain")
			m.script("safegh-hook", `"`+filepath.Join(scratch, "bin", "safegh-hook")+`" "$@" && echo "$*" >>"$HOME/calls"`)

			m.must(a.name, a.args...)

			if calls := m.read("calls"); !regexp.MustCompile(`(?i)\w+ (SessionEnd|dispose|session_shutdown)\n`).MatchString(calls) {
				t.Errorf("the end of the session is not among the calls:\n%s", calls)
			}
			checkOnlyTheReplyLanded(m)
		})
	}
}
