package hookline_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/safegh/safegh/internal/hookline"
)

func TestALineForAnAgentThatAnOlderSafeghLacks(t *testing.T) {
	line := hookline.Line("get it", "newcomer", "Stop")
	if got := hookline.Arguments(line); !slices.Equal(got, []string{"newcomer", "Stop"}) {
		t.Errorf("the arguments are %q", got)
	}
	for _, c := range []struct {
		name, agents, hook, prints string
		code                       int
	}{
		{name: "an answer", agents: "claude, newcomer", hook: "echo denied", prints: "denied\n"},
		{name: "a failure blocks", agents: "claude, newcomer", hook: "exit 1", code: 2},
		{name: "an older safegh warns", agents: "claude", hook: "exit 2", prints: "get it\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			script := "#!/bin/sh\n[ $2 = --help ] && exec echo " + c.agents + "\n" + c.hook + "\n"
			for name, text := range map[string]string{"safegh": script, "safegh-hook": "#!/bin/sh\n" + c.hook + "\n"} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.Command("sh", "-c", line)
			cmd.Env = []string{"PATH=" + dir + ":/usr/bin:/bin"}
			out, _ := cmd.Output()
			if code := cmd.ProcessState.ExitCode(); string(out) != c.prints || code != c.code {
				t.Errorf("it printed %q and ended with %d, want %q and %d", out, code, c.prints, c.code)
			}
		})
	}
}
