package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/settings"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func scratchHome(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasSuffix(name, "_HOME") || strings.HasSuffix(name, "_DIR") {
			t.Setenv(name, "") // it may move an agent's folder, or safegh's
		}
	}
}

// installFor returns the file that holds the hook afterwards.
func installFor(t *testing.T, a Agent, program string) *settings.File {
	t.Helper()
	plan, err := settings.NewPlan(a.Name)
	check(t, err)
	a.Install(plan, Target{Program: program})
	if _, err = plan.Apply(); err != nil || plan.Problems() != nil {
		t.Fatal(err, plan.Problems())
	}
	return plan.File(filepath.Join(a.Home(), a.UserFiles[0]))
}

func installKinds(t *testing.T, kinds ...event.Kind) {
	old := installedKinds
	installedKinds = kinds
	t.Cleanup(func() { installedKinds = old })
}

var everyKind = []event.Kind{event.BeforeTool, event.Prompt, event.SessionStart, event.Stop, event.SessionEnd}

func TestEveryAgentHasASetup(t *testing.T) {
	for _, a := range Agents() {
		if a.setup == nil {
			t.Errorf("%s has none", a.Name)
		}
	}
}

func TestALaterInstallAddsNewKindsOfEventAndFollowsTheProgram(t *testing.T) {
	for _, a := range Agents() {
		t.Run(a.Name, func(t *testing.T) {
			scratchHome(t)
			installKinds(t, event.BeforeTool)
			before := installFor(t, a, "/old/safegh").Text()
			if agents.CountHooks(before) == 0 {
				t.Errorf("the self-grant rule would not see the hook in\n%s", before)
			}
			installKinds(t, everyKind...)
			if missing := a.Installations(Target{})[0].Missing; !slices.Equal(missing, slices.Concat(a.Events[event.Prompt:]...)) {
				t.Errorf("%v are missing, want the events of the four new kinds", missing)
			}
			const program = `/it's "new"/é $x/safegh`
			after := installFor(t, a, program).Text()
			var events []string
			for _, r := range a.Installations(Target{})[0].found {
				if events = append(events, r.event); r.words[0] != program {
					t.Errorf("%s runs %q", r.event, r.words)
				}
			}
			if want := slices.Concat(a.Events[:]...); !slices.Equal(slices.Sorted(slices.Values(events)), slices.Sorted(slices.Values(want))) {
				t.Errorf("registered for %v, want %v", events, want)
			}
			for _, failClosed := range []string{"onFailure", "fail_closed", "failClosed"} {
				if strings.Count(after, failClosed) != strings.Count(before, failClosed) {
					t.Errorf("a failure would block more than tool calls:\n%s", after)
				}
			}
		})
	}
}

func TestOpenCodePlugin(t *testing.T) {
	node, err := exec.LookPath("node")
	if err != nil {
		t.Skip("the plugin needs node to run")
	}
	const driver = `
		const hooks = await (await import(process.argv[1])).default.server({ directory: "/w" });
		const outcome = await hooks["tool.execute.before"]({ tool: "bash", sessionID: "s", callID: "1" }, { args: { command: "é" } })
			.then(() => "runs", (error) => error.message);
		await hooks["chat.message"]({ sessionID: "s" });
		for (const type of ["session.created", "file.edited", "session.idle"]) await hooks.event({ event: { type, properties: { sessionID: "s" } } });
		await hooks.dispose();
		console.log(outcome);`
	for _, c := range []struct {
		name, script, outcome string
		events                []string
	}{
		{name: "no opinion", script: "exit 0", outcome: "runs"},
		{name: "denial", script: `echo '{"decision":"deny","reason":"why"}'`, outcome: "why"},
		{name: "failure", script: "echo broken >&2; exit 2", outcome: "could not judge this call: it ended with 2: broken"},
		{name: "garbage", script: "echo '{'", outcome: "could not judge"},
		{name: "timeout", script: "exec sleep 30", outcome: "no answer in 1000 ms"},
		{name: "missing", outcome: "ENOENT"},
		{name: "other events never block", script: "exit 1", outcome: "could not judge",
			events: []string{"chat.message", "session.created", "session.idle", "dispose"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			program, module := filepath.Join(dir, "it's $a safegh"), filepath.Join(dir, "plugin.mjs")
			config := pluginConfig{Program: program, Timeout: 1000, Events: append([]string{"tool.execute.before"}, c.events...)}
			check(t, os.WriteFile(module, []byte(openCodePlugin.source(config)), 0o600))
			if c.script != "" {
				check(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"$* $(cat)\" >>calls\n"+c.script+"\n"), 0o700))
			}
			cmd := exec.Command(node, "--input-type=module", "-e", driver, module)
			cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH")}
			if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), c.outcome) {
				t.Fatalf("got %s (%v), want %s", out, err, c.outcome)
			}
			if c.script == "" {
				return
			}
			calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
			var events []string
			for line := range strings.Lines(string(calls)) {
				name, payload, _ := strings.Cut(strings.TrimPrefix(line, "hook opencode "), " ")
				x, err := agents.OpenCode.Read(name, []byte(payload))
				if e := x.Event; err != nil || e.Session != "s" || e.Dir != "/w" || (e.Call.Shell == "é") != (e.Kind == event.BeforeTool) {
					t.Errorf("%s was read as %+v, %v", line, e, err)
				}
				events = append(events, name)
			}
			if !slices.Equal(events, config.Events) {
				t.Errorf("called for %v, want %v", events, config.Events)
			}
		})
	}
}
