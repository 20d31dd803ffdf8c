package gate

import (
	"maps"
	"sync"
	"time"
)

const maxRecent = 10_000

// A Recent is a set whose members expire. It is safe for concurrent use.
type Recent struct {
	Lifetime time.Duration

	mu    sync.Mutex
	until map[string]time.Time
}

// Add makes key a member for the set's lifetime. A full set starts afresh.
func (r *Recent) Add(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(r.until, func(_ string, until time.Time) bool { return now.After(until) })
	if r.until == nil || len(r.until) >= maxRecent {
		r.until = map[string]time.Time{}
	}
	r.until[key] = now.Add(r.Lifetime)
}

// Has reports whether key is a member.
func (r *Recent) Has(key string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Now().Before(r.until[key])
}
