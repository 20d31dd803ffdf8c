package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/seen"
)

const (
	stateSize = 100_000
	// The same time, give or take the noise of a median.
	maxStateRatio = 1.10
)

func init() {
	register("state", "a call with no stored state, and with 100,000 journal lines and as many seen IDs", measureState)
}

func measureState(b *bench) error {
	full := filepath.Join(b.Home, "full-state")
	if err := fillState(full); err != nil {
		return err
	}
	b.row("command", "empty", "full", "ratio")
	for _, args := range []string{"pr view 7", "pr comment 7 --body Rebased.", "log --limit 1"} {
		in := func(state string) *exec.Cmd {
			cmd := b.Command(b.safegh, strings.Fields(args)...)
			cmd.Env = append(cmd.Env, "XDG_STATE_HOME="+state)
			return cmd
		}
		// The empty side holds only what these runs put there.
		results, err := b.compare(
			func() *exec.Cmd { return in(filepath.Join(b.Home, "empty-state")) },
			func() *exec.Cmd { return in(full) },
		)
		if err != nil {
			return err
		}
		name, _, _ := strings.Cut(args, " --")
		ratio := results[1].time.Seconds() / results[0].time.Seconds()
		b.row(name, results[0].milliseconds(), results[1].milliseconds(), against("%.2f", ratio, maxStateRatio))
	}
	return nil
}

// fillState writes through the product's own stores, which take their folder from the environment.
func fillState(dir string) error {
	defer os.Setenv("XDG_STATE_HOME", os.Getenv("XDG_STATE_HOME"))
	if err := os.Setenv("XDG_STATE_HOME", dir); err != nil {
		return err
	}
	ids := make([]string, stateSize)
	for i := range ids {
		ids[i] = fmt.Sprint("IC_kwDOKbknBc", i)
		url := fmt.Sprint("https://github.com/acme/widgets/pull/7#issuecomment-", i)
		entry := journal.Entry{Outcome: journal.Sent, Action: "addComment", Target: "acme/widgets#7", URL: url}
		if err := journal.Append(&entry); err != nil {
			return err
		}
	}
	return seen.Add(fakegithub.Host, ids, time.Now())
}
