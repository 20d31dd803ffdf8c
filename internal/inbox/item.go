// Package inbox keeps the writes that wait for the user's answer, and the answers.
//
// Each [Item] is a file in the state folder. While it waits, its [Request] is a second file. A command in a
// sandbox can rewrite both, so what the user is shown is worked out afresh from the request that is then sent.
package inbox

import (
	"net/http"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/repo"
)

// The inbox's limits.
const (
	Lifetime    = 7 * 24 * time.Hour
	MaxBodySize = 1 << 20
	MaxWaiting  = 200
	maxAnswered = 500 // past it, the oldest answers are dropped
)

// A Status says where an item stands.
type Status string

// The statuses. Only an item that is waiting can be sent.
const (
	Waiting  Status = "waiting"
	Sending  Status = "sending"  // it is approved, and GitHub has not answered
	Sent     Status = "sent"     // GitHub confirmed it
	Failed   Status = "failed"   // GitHub rejected it, or it never left
	Unknown  Status = "unknown"  // it left, and no answer says whether it landed
	Rejected Status = "rejected" // the user said no, or its agent withdrew it
	Stopped  Status = "stopped"  // its target changed, so it was not sent
)

// An item that has been sending for this long has lost its approver. The gate gives up on GitHub sooner.
const sendingLimit = 2 * time.Minute

// An Item is one held write. It has neither the write's text nor a token.
type Item struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Expires time.Time `json:"expires"`
	Status  Status    `json:"status"`
	journal.Origin
	UID    *int      `json:"uid,omitempty"`    // of a broker's client
	Client string    `json:"client,omitempty"` // its name, if it came over a network
	Action string    `json:"action"`
	Kinds  kinds.Set `json:"kinds,omitempty"`
	Target string    `json:"target"`
	// Rule and Reason are those of the refusal. Rules has every rule that stands in the way.
	Rule   string   `json:"rule"`
	Reason string   `json:"reason"`
	Rules  []string `json:"rules"`
	// Later names the steps of the command that come after this write, and so were not run.
	Later []string `json:"later,omitempty"`
	// Key is the same for a repeat of the write by the same user.
	Key string `json:"key"`
	// Earlier says how the same write was last answered, if it was sent or rejected.
	Earlier string `json:"earlier,omitempty"`
	// State is what the write's targets were like when it was held, by a name for each fact.
	State map[string]string `json:"state,omitempty"`

	Answered time.Time `json:"answered,omitzero"`
	Detail   string    `json:"detail,omitempty"` // the user's reason, or what went wrong
	URL      string    `json:"url,omitempty"`
	ByAgent  bool      `json:"byAgent,omitempty"` // its own session rejected it
}

// A Request is what an item would send, and the setting in which it is checked again.
type Request struct {
	Method string      `json:"method"`
	URL    string      `json:"url"`
	Header http.Header `json:"header"`
	Body   []byte      `json:"body"`
	Setting
}

// A Setting is what a write's scope was made from, beside the user's policy.
type Setting struct {
	Checkout repo.Name `json:"checkout,omitzero"` // its origin
	Root     string    `json:"root,omitempty"`    // its folder, which may have a policy
	Allow    []string  `json:"allow,omitempty"`   // a broker's --allow
}

// An Answer ends an item's wait.
type Answer struct {
	Status      Status
	Detail, URL string
	ByAgent     bool
}

// Open reports whether the item's outcome is still to come.
func (it Item) Open() bool { return it.Status == Waiting || it.Status == Sending }

// Rejection says who rejected an item.
func Rejection(byAgent bool) string {
	if byAgent {
		return "withdrawn by its agent"
	}
	return "rejected by the user"
}

// verdict words the answer of an item that was rejected or may have been sent, and is empty for any other.
func (it Item) verdict() string {
	switch it.Status {
	case Sent:
		return strings.TrimSuffix(it.ID+" was sent: "+it.URL, ": ")
	case Unknown:
		return it.ID + " was sent, and may have landed"
	case Rejected:
		return strings.TrimSuffix(it.ID+" was "+Rejection(it.ByAgent)+": "+it.Detail, ": ")
	default:
		return ""
	}
}
