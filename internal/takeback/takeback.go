// Package takeback is what the sides of `safegh undo` agree on: which entries of the journal
// a request means, what has been taken back already, and the plan that comes of it.
package takeback

import (
	"time"

	"github.com/safegh/safegh/internal/journal"
)

// A Request picks what to take back. One with no IDs, session or time means the caller's last entry.
type Request struct {
	IDs     []string  `json:"ids,omitempty"`
	Session string    `json:"session,omitempty"`
	Since   time.Time `json:"since,omitzero"`
	// NewerThan, if set, is the time that the caller's last entry must be after.
	NewerThan time.Time `json:"newer_than,omitzero"`

	Caller journal.Origin `json:"caller"`
	// OwnOnly leaves out what is not the caller's.
	OwnOnly bool `json:"own_only,omitempty"`
	// Anyones has the last entry of all stand for the caller's.
	Anyones bool `json:"anyones,omitempty"`
	// Agreed has the keys of the steps to carry out. Without any, nothing is changed.
	Agreed []string `json:"agreed,omitempty"`
	// Journal is what [ReadJournal] has returned in this process, if anything. It spares
	// a plan another reading. Steps are carried out only by what the journal says under undo's lock.
	Journal []journal.Entry `json:"-"`
}

// A Plan is the steps that a request comes to, newest first, and what became of them.
type Plan struct {
	Steps []Step `json:"steps"`
	// Matched has the IDs of the entries that the request picked, and Others those of them that OwnOnly left out.
	Matched []string `json:"matched,omitempty"`
	Others  []string `json:"others,omitempty"`
}

// A Step takes back one change, which several writes may have made.
type Step struct {
	Key     string    `json:"key"`
	Entries []string  `json:"entries"` // newest first
	Time    time.Time `json:"time"`
	Where   string    `json:"where"`
	Says    string    `json:"says"`
	// Text is the one that will return, if the step brings one back.
	Text      string    `json:"text,omitempty"`
	Exactness Exactness `json:"exactness"`
	Status    Status    `json:"status"`
	// Reason says why the step is skipped, has failed or is not needed. A refusal's has several lines.
	Reason string `json:"reason,omitempty"`
	URL    string `json:"url,omitempty"`
	// Logged is the entry of the step's own write, once that has been to the gate.
	Logged *journal.Entry `json:"logged,omitempty"`
}

// Exactness says how much of a write a step takes back.
type Exactness string

// The degrees.
const (
	Exact      Exactness = "exact"
	Partial    Exactness = "partial" // a trace stays, or something like the original takes its place
	Impossible Exactness = "impossible"
)

// A Status is where a step stands.
type Status string

// The statuses. The last two come only of carrying a step out.
const (
	Ready    Status = "ready"
	Needless Status = "needless" // all is as the step would leave it
	Skipped  Status = "skipped"
	Failed   Status = "failed"
	Done     Status = "done"
	Unknown  Status = "unknown" // it was sent, and may have landed
)

// With returns the step with a status, and the reason for it.
func (s Step) With(status Status, reason string) Step {
	s.Status, s.Reason = status, reason
	return s
}
