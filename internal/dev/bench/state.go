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
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/record"
	"github.com/safegh/safegh/internal/seen"
)

const (
	stateSize = 100_000
	// The same time, give or take the noise of a median.
	maxStateRatio = 1.10
	maxSearch     = 1000.0 // milliseconds

	// The writes are spread over this time, and shared in turn among these sessions.
	stateAge      = 29 * 24 * time.Hour
	stateSessions = 500
)

func init() {
	register("state", "a call with no stored state, and with 100,000 each of writes, records and seen IDs", measureState)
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
	return measureSearches(b, full)
}

// measureSearches times the readings that go through the whole journal.
func measureSearches(b *bench, state string) error {
	b.row("")
	b.row("search", "milliseconds")
	for _, args := range []string{
		"log --session " + sessionName(0) + " --limit 1000", "log --summary --since 8h", "log show " + entryID(0),
	} {
		results, err := b.compare(func() *exec.Cmd {
			cmd := b.Command(b.safegh, strings.Fields(args)...)
			cmd.Env = append(cmd.Env, "XDG_STATE_HOME="+state)
			return cmd
		})
		if err != nil {
			return err
		}
		b.row(strings.Join(strings.Fields(args)[:2], " "), against("%.0f", results[0].time.Seconds()*1000, maxSearch))
	}
	return nil
}

func sessionName(n int) string { return fmt.Sprintf("3f2b8c1e-7a4d-4e9b-a6c5-%012d", n) }

func entryID(n int) string { return fmt.Sprintf("E%011d", n) }

// storeWrite stores what the gate does for the nth comment: two lines of the journal, and a record.
func storeWrite(n int, id string, at time.Time) error {
	const where, text = "acme/widgets#7", "Rebased on main, and guarded the nil case."
	entry := journal.Entry{
		Version: 1, ID: entryID(n), Time: at, Action: "addComment", Target: where, Kinds: kinds.Comment,
		Outcome: journal.Unknown, Detail: "safegh ended before GitHub answered",
		Origin: journal.Origin{
			Session: sessionName(n % stateSessions), Agent: "claude", Dir: "/home/mona/widgets", Branch: "feature/x",
		},
	}
	if err := journal.Append(&entry); err != nil {
		return err
	}
	entry.Outcome, entry.Detail, entry.Change = journal.Sent, "", "comment: "+text
	entry.URL = fmt.Sprint("https://github.com/acme/widgets/pull/7#issuecomment-", n)
	if err := journal.Append(&entry); err != nil {
		return err
	}
	return record.Put(&record.Record{
		ID: entry.ID, Time: at, Site: fakegithub.Host,
		Texts:   []record.Text{{Field: "body", After: text}},
		Changes: []record.Change{{Subject: id, Where: where, Aspect: record.Posted, After: text}},
	}, 2*stateAge)
}

// fillState writes through the product's own stores, which take their folder from the environment.
func fillState(dir string) error {
	defer os.Setenv("XDG_STATE_HOME", os.Getenv("XDG_STATE_HOME"))
	if err := os.Setenv("XDG_STATE_HOME", dir); err != nil {
		return err
	}
	start := time.Now().UTC().Add(-stateAge)
	ids := make([]string, stateSize)
	for i := range ids {
		ids[i] = fmt.Sprint("IC_kwDOKbknBc", i)
		at := start.Add(stateAge / stateSize * time.Duration(i))
		if err := storeWrite(i, ids[i], at); err != nil {
			return err
		}
	}
	return seen.Add(fakegithub.Host, ids, time.Now())
}
