package login

import (
	"context"
	"sync"
	"time"
)

// gh renews an expiring token when it is asked for one in its last 10 minutes.
const askAgainAfter = 5 * time.Minute

// A Kept is a site's token, for a process that may outlive it. It is safe for concurrent use.
type Kept struct {
	site Site

	mu    sync.Mutex
	token string
	asked time.Time
}

// Keep returns the site's token as [Site.Token] does, to be kept.
func (s Site) Keep(ctx context.Context) (*Kept, error) {
	token, err := s.Token(ctx)
	return &Kept{site: s, token: token, asked: wallClock()}, err
}

// wallClock returns the time by the clock that runs on while the machine sleeps.
func wallClock() time.Time { return time.Now().Round(0) }

// Token returns the present token, or the last one if gh cannot say.
func (k *Kept) Token() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.asked) > askAgainAfter {
		if token, err := k.site.Token(context.Background()); err == nil {
			k.token = token
		}
		k.asked = wallClock()
	}
	return k.token
}
