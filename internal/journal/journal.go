// Package journal records every write, refusal and unknown outcome as JSON Lines.
//
// A write has two lines with one ID: the first, with an unknown outcome, is
// stored before the write is sent, and the second replaces it. So a write that
// outlives its process is still on record.
package journal

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/kinds"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	version = 1

	// When the current file passes maxSize it replaces the older one. That is
	// 100,000 writes, each with two lines of 670 bytes.
	currentFile = "journal.jsonl"
	olderFile   = "journal.1.jsonl"
	maxSize     = 128 << 20
	maxField    = 500 // characters
)

var appending = lock.Waiter{Patience: 5 * time.Second}

// An Outcome is what became of a write.
type Outcome string

// The outcomes.
const (
	Sent       Outcome = "sent"       // GitHub confirmed it
	Failed     Outcome = "failed"     // GitHub rejected it, or it never left
	Unknown    Outcome = "unknown"    // it left, and no answer says whether it landed
	Redirected Outcome = "redirected" // GitHub pointed elsewhere; the next hop has its own entry
	Refused    Outcome = "refused"    // a rule stopped it
	Warned     Outcome = "warned"     // a rule applied and let it go on
	Cleaned    Outcome = "cleaned"    // safegh removed what an agent had left behind
	Saved      Outcome = "saved"      // the hook kept a copy of uncommitted work
	Undone     Outcome = "undone"     // an undo took something back without a write to GitHub
)

// An Entry is one line of the journal. It never holds a body or a token.
type Entry struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Outcome Outcome   `json:"outcome"`
	Action  string    `json:"action"` // a mutation's name, or a method and path
	Target  string    `json:"target"`
	Rule    string    `json:"rule"`
	URL     string    `json:"url"`
	Detail  string    `json:"detail"`
	UID     *int      `json:"uid,omitempty"` // of a broker's client
	// Client is the name of a broker's client that came over a network. Its UID is -1.
	Client string `json:"client,omitempty"`
	// Writes is how many mutations the request held, if more than one.
	Writes int `json:"writes,omitempty"`
	// Kinds are those of the write, if it is one.
	Kinds kinds.Set `json:"kinds,omitempty"`
	Origin
	// Change says in one line what the write changed.
	Change string `json:"change,omitempty"`
	// Undoes has the IDs of the entries that the write takes back.
	Undoes IDs `json:"undoes,omitempty"`
	// Step names the part of those entries that it takes back, unless that is the whole.
	Step string `json:"step,omitempty"`
	// Held is the ID in the inbox under which a refused write waits, or from which an approved one came.
	Held string `json:"held,omitempty"`
	// BrokerID is the ID of the same write in the journal of the broker that it went through.
	BrokerID string `json:"brokerId,omitempty"`
}

// Sender names a broker's client for people, and is empty if there is none.
func Sender(uid *int, client string) string {
	switch {
	case client != "":
		return "client " + client
	case uid != nil:
		return fmt.Sprint("uid ", *uid)
	}
	return ""
}

// IDs are those of several entries, with spaces between. A slice would keep programs from comparing entries.
type IDs string

// JoinIDs returns ids as one value.
func JoinIDs(ids ...string) IDs { return IDs(strings.Join(ids, " ")) }

// List returns each ID.
func (ids IDs) List() []string { return strings.Fields(string(ids)) }

// MarshalJSON gives an array.
func (ids IDs) MarshalJSON() ([]byte, error) { return json.Marshal(ids.List()) }

// UnmarshalJSON takes an array.
func (ids *IDs) UnmarshalJSON(text []byte) error {
	var list []string
	err := json.Unmarshal(text, &list)
	*ids = JoinIDs(list...)
	return err
}

// An Origin is where an entry came from, as the caller says. It serves people, and never the policy.
type Origin struct {
	Session string `json:"session,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Dir     string `json:"dir,omitempty"`
	Branch  string `json:"branch,omitempty"`
}

// Append is [AppendWithin] for a caller that has no deadline.
func Append(e *Entry) error { return AppendWithin(context.Background(), e) }

// AppendWithin stores e, first giving it an ID and a time if it has none. Appending it again
// replaces it. If another process holds the journal, it gives up after 5 seconds or when
// ctx ends. If none does, e is stored even though ctx has ended.
func AppendWithin(ctx context.Context, e *Entry) error {
	if e.ID == "" {
		e.Version, e.ID, e.Time = version, rand.Text()[:12], time.Now().UTC().Truncate(time.Millisecond)
	}
	fields := []*string{&e.Action, &e.Target, &e.URL, &e.Detail, &e.Change, &e.Session, &e.Agent, &e.Dir, &e.Branch}
	for _, field := range fields {
		*field = printable.Excerpt(secrets.Mask(*field), maxField)
	}
	line, err := json.Marshal(e)
	if err == nil {
		err = appendLine(ctx, append(line, '\n'))
	}
	if err != nil {
		return fmt.Errorf("the log cannot be written: %w", err)
	}
	return nil
}

func appendLine(ctx context.Context, line []byte) error {
	path, err := xdg.StateFile(currentFile)
	if err != nil {
		return err
	}
	held, err := appending.Take(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer held.Close()

	if info, err := os.Stat(path); err == nil && info.Size() > maxSize {
		if err := os.Rename(path, statePath(olderFile)); err != nil {
			return err
		}
	}
	f, err := xdg.OpenPlain(path, os.O_RDWR|os.O_APPEND|os.O_CREATE)
	if err != nil {
		return err
	}
	defer f.Close()
	if endsMidLine(f) {
		line = append([]byte{'\n'}, line...)
	}
	if _, err := f.Write(line); err != nil {
		return err
	}
	return f.Close()
}

// endsMidLine finds the torn line that a full disk leaves, which must not swallow the next one.
func endsMidLine(f *os.File) bool {
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return false
	}
	var last [1]byte
	_, err = f.ReadAt(last[:], info.Size()-1)
	return err != nil || last[0] != '\n'
}
