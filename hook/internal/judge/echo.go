package judge

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/hook/internal/agents"
	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/hookline"
	"github.com/safegh/safegh/internal/textfile"
	"github.com/safegh/safegh/internal/xdg"
)

// An arrival says whether an event has come before. An agent runs the entries of a checkout, the user and
// the administrator side by side, and some run other agents' entries too. The first to come claims the event.
//
// Each later one is still judged and can deny, since no file proves that the agent obeys the first.
// It is not counted, journaled, warned of or greeted.
type arrival int

const (
	first arrival = iota
	// An echo has been claimed by another entry, which also does whatever the event asks for.
	echo
	// A likelyEcho may also be the same call made again, so its work is saved like any other's.
	likelyEcho
)

// claimLifetime is how long a claim counts. An agent may run its entries one after the other.
const claimLifetime = 2 * deadline

// unnamed stands for the user's entry and the administrator's, which look the same to the hook.
const unnamed = "other"

// arrivalOf claims the event, unless that has been done. On any failure it counts as the first.
func arrivalOf(agent *agents.Agent, x *agents.Exchange, payload []byte) arrival {
	e, entry := x.Event, entryOf(x)
	if e.Session == agents.DoctorSession {
		return first
	}
	hasNamedEntry := e.Session != "" && (entry != unnamed || checkoutRegisters(agent, checkout.Root(e.Dir)))
	if hasNamedEntry {
		// A claim by the same entry is from an earlier call that looked the same.
		if holder := claim(claimPath(e.Agent, payload), entry); holder != "" && holder != entry {
			return echo
		}
	}
	isCountedOrGreeted := e.Kind == event.BeforeTool || e.Kind == event.SessionStart
	if entry == unnamed && isCountedOrGreeted && agent.RegisteredTwice() {
		// With the program in the name, safegh does not take what safegh-hook hands over for an echo.
		path := claimPath(e.Agent+"-"+filepath.Base(os.Args[0]), payload)
		// The second to come uses the claim up, so that a third is a new call.
		if claim(path, entry) != "" && os.Remove(path) == nil {
			return likelyEcho
		}
	}
	return first
}

func entryOf(x *agents.Exchange) string {
	switch {
	case x.Entry != "":
		return x.Entry
	case os.Getenv(hookline.Variable) == hookline.Project:
		return hookline.Project
	}
	return unnamed
}

func checkoutRegisters(agent *agents.Agent, root string) bool {
	return root != "" && slices.ContainsFunc(agent.ProjectFiles, func(name string) bool {
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return false
		}
		text, _ := textfile.ReadFile(path) // one that cannot be read registers nothing
		return bytes.Contains(text, []byte(hookline.Mark))
	})
}

func claimPath(prefix string, payload []byte) string {
	return filepath.Join(xdg.DataDir(), "claims", fmt.Sprintf("%s-%x", prefix, sha256.Sum256(payload)))
}

// claim returns the entry that holds the claim at path. If none does, it makes one for entry and returns "".
func claim(path, entry string) (holder string) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // or no claim is made
	dropOldClaims(filepath.Dir(path))
	if os.Symlink(entry, path) == nil { // which makes a name and its content in one step
		return ""
	}
	holder, _ = os.Readlink(path)
	return holder
}

func dropOldClaims(dir string) {
	claims, _ := os.ReadDir(dir)
	for _, claim := range claims {
		if info, err := claim.Info(); err == nil && time.Since(info.ModTime()).Abs() > claimLifetime {
			_ = os.Remove(filepath.Join(dir, claim.Name()))
		}
	}
}

func withoutWarning(d *decision.Decision) *decision.Decision {
	if d != nil && d.Verdict == decision.Warn {
		return nil
	}
	return d
}
