package gate

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/seen"
	"github.com/safegh/safegh/internal/xdg"
)

// A Store is where a gate keeps its journal and the IDs that it has seen.
type Store interface {
	Append(ctx context.Context, e *journal.Entry) error
	// See notes that site has returned ids. A failure shows in Unseen.
	See(site login.Site, ids []string, now time.Time)
	// Unseen returns those of ids that site has not returned lately.
	Unseen(site login.Site, ids []string, now time.Time) ([]string, error)
	// Mend says how to bring a store back that has failed with err.
	Mend(err error) string
}

// A StateFolder is the [Store] in the user's state folder. Its zero value is ready.
type StateFolder struct {
	mu       sync.Mutex
	unstored error // why seen IDs could not be stored
}

// Append writes to the journal.
func (*StateFolder) Append(ctx context.Context, e *journal.Entry) error {
	return journal.AppendWithin(ctx, e)
}

// See keeps a failure for later, since reads go on.
func (s *StateFolder) See(site login.Site, ids []string, now time.Time) {
	if err := seen.Add(string(site), ids, now); err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unstored = err
	}
}

// Unseen fails if an ID is missing that may have been returned and not stored.
func (s *StateFolder) Unseen(site login.Site, ids []string, now time.Time) ([]string, error) {
	missing, err := seen.Missing(string(site), ids, now)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return missing, s.unstored
}

// Mend tells a lock that is held from a folder that cannot be written.
func (*StateFolder) Mend(err error) string {
	if errors.Is(err, lock.ErrHeld) {
		return "Nothing was sent. Writes resume once that safegh has been continued or ended."
	}
	return "Writes resume once " + xdg.StateDir() + " is writable and has room. " + agentenv.WritableHint()
}
