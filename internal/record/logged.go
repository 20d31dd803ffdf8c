package record

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/journal"
)

// ErrNoEntry says that the journal does not have an ID.
var ErrNoEntry = errors.New("the log has no entry")

// Logged is an entry of the journal, with its record.
type Logged struct {
	Entry  journal.Entry `json:"entry"`
	Record *Record       `json:"record,omitempty"`
	// Missing says why there is no record.
	Missing string `json:"missing,omitempty"`
}

// NoEntry returns [ErrNoEntry] for id.
func NoEntry(id string) error {
	return fmt.Errorf("%w %q; this lists the IDs: safegh log --jq '.[].id'", ErrNoEntry, id)
}

// Look returns the entry that has an ID, which may be typed in lower case.
func Look(id string, keep time.Duration) (*Logged, error) {
	entries, err := journal.Find(journal.Filter{IDs: []string{id, strings.ToUpper(id)}, Limit: 1})
	if err != nil {
		return nil, err
	} else if len(entries) == 0 {
		return nil, NoEntry(id)
	}
	logged := &Logged{Entry: entries[0]}
	if logged.Record, err = Get(logged.Entry, keep); err != nil {
		logged.Missing = err.Error()
	}
	return logged, nil
}
