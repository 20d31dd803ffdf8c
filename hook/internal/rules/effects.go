package rules

import (
	"time"

	"github.com/safegh/safegh/internal/decision"
)

// Effects are what a judgement asks its caller to do. No rule does any of it, so judging alone changes nothing.
type Effects struct {
	// Count asks for the call to be counted against the cap of the worktree at this path, unless it is empty.
	Count string
	// ResetCount asks for the session's calls to be counted from zero again.
	ResetCount bool
	// EndTurn asks for this turn to be closed, so that its logs are asked for only once.
	EndTurn *Turn
	// Locks are the lock files to release, or to report as unreadable.
	Locks []Lock
	// Save is to be done unless the call is denied. [Judgement.Unsaved] answers if it fails.
	Save *Saving
	// Memory is to be stored only if the call goes ahead.
	Memory Memory
}

// A Turn is the agent's work between a prompt and a stop.
type Turn struct {
	Since time.Time // zero if the hook did not see it begin
}

// A Lock is a lock file that is past its time, or that cannot be understood.
type Lock struct {
	Path string
	// Text is what it held. If it holds something else by now, its holder has taken it anew.
	Text []byte
	// Holder says who took it, when and for how long.
	Holder string
	// Err says why it must be left as it is. Then only Path is set.
	Err error
}

// A Memory is what later calls of a session need to know of this one.
type Memory struct {
	Guarded string // the worktree whose mode the session has met, if that is news
	// DryRuns are the keys of the rsync transfers whose dry run the agent is shown. They belong in [DryRunScope].
	DryRuns []string
	// Changed holds the paths that matter to a log, and that this call changes.
	Changed []string
	// BeginTurn is set if a turn begins with this event.
	BeginTurn bool
}

// An Outcome is what came of carrying out the [Effects] other than Memory.
type Outcome struct {
	Calls    int   // that the session has made, with this one
	CountErr error // why the call could not be counted
	// TurnEnded is set if this call closed the turn, and no other was first.
	TurnEnded bool
	// LockReports say what became of each lock.
	LockReports []string
}

// After returns the answer to the event once its effects have been carried out, or nil for no opinion.
func (j Judgement) After(outcome Outcome) *decision.Decision {
	c := j.call
	switch {
	case j.Effects.Count != "":
		overCap := c.decisionOn(decision.CallCap, c.overCap(outcome))
		return c.withPolicyFault(stricter(overCap, j.ruled))
	case j.Effects.EndTurn != nil && !outcome.TurnEnded:
		return nil // or the agent would be sent back for ever
	case len(outcome.LockReports) > 0:
		return c.decisionOn(decision.StaleLock, found(outcome.LockReports[0], outcome.LockReports[1:]...))
	}
	return j.Decision
}
