package rules

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/session"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/realpath"
)

// ClockSlack is how far a file system's clock can lag the process's: a tick.
const ClockSlack = 20 * time.Millisecond

// A logRule is a [policy.Log] in one worktree.
type logRule struct {
	file   string
	covers []string
	setIn  string
	paths  resolver
}

func (c *call) logRules() []logRule {
	root := guard.Root(c.Dir)
	inRoot := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(root, path)
	}
	rules := make([]logRule, len(c.policy.Logs))
	for i, log := range c.policy.Logs {
		rules[i].paths, rules[i].setIn = c.paths, log.SetIn
		rules[i].file = c.paths.target(inRoot(log.File))
		for _, pattern := range log.Covers {
			rules[i].covers = append(rules[i].covers, c.paths.entry(inRoot(pattern)))
		}
	}
	return rules
}

func whosePolicy(file string) string {
	if file == policy.FloorPath {
		return "The administrator's policy"
	}
	return "The user's policy"
}

func (r logRule) covering(path string) bool {
	return !r.isLog(path) && slices.ContainsFunc(r.covers, func(pattern string) bool {
		return r.paths.covers(pattern, path)
	})
}

func (r logRule) isLog(path string) bool { return r.paths.Same(path, r.file) }

// watchLogs notes when the turn began, and which of the paths that matter to a log this call changes.
func (c *call) watchLogs() {
	if len(c.policy.Logs) == 0 {
		return
	}
	rules, state := c.logRules(), session.Read(c.Event)
	var changed []string
	for _, ch := range c.changes() {
		matters := func(r logRule) bool {
			if r.isLog(ch.actual) {
				return !slices.ContainsFunc(state.Changed, r.isLog)
			}
			// One path is enough to say that a rule's log is owed.
			return r.covering(ch.actual) && !slices.ContainsFunc(slices.Concat(state.Changed, changed), r.covering)
		}
		if slices.ContainsFunc(rules, matters) {
			changed = append(changed, ch.actual)
		}
	}
	c.effects.Memory.Changed = changed
	// What changed before a prompt, with no tool call behind it, is the user's own work.
	c.effects.Memory.BeginTurn = c.Kind == event.Prompt || state.Since.IsZero()
}

// missingLog finds an agent that stops after changing what a log covers, and not
// the log. Changes count if a tool call named them, or if git shows them and they are new.
func missingLog(c *call) *finding {
	if len(c.policy.Logs) == 0 {
		return nil
	}
	state := session.Read(c.Event)
	c.effects.EndTurn = &Turn{Since: state.Since}
	if c.Continued {
		return nil
	}
	changed := state.Changed
	if c.root != "" && !state.Since.IsZero() {
		for _, path := range checkout.ChangedSince(c.ctx, guard.Root(c.Dir), state.Base) {
			if modified(path).After(state.Since) {
				changed = append(changed, path)
			}
		}
	}
	for _, r := range c.logRules() {
		isNewer := realpath.Exists(r.file) && !state.Since.IsZero() && modified(r.file).After(state.Since.Add(ClockSlack))
		written := isNewer || slices.ContainsFunc(changed, r.isLog)
		if i := slices.IndexFunc(changed, r.covering); i >= 0 && !written {
			return found(show(changed[i])+" has changed in this turn, and its log, "+r.file+", has not",
				whosePolicy(r.setIn)+", in "+r.setIn+", asks for an entry there on what changed and why. "+
					"This is asked only once.")
		}
	}
	return nil
}

// modified goes by the folder for a file that has been deleted.
func modified(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return modified(filepath.Dir(path))
	}
	return info.ModTime()
}
