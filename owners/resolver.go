package owners

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/google/go-github/v66/github"
)

const (
	lookupTimeout = 20 * time.Second
	// An answer is reused this long, which covers the writes of one command.
	cacheLifetime = time.Minute
)

// GitHub starts to work out a merge state when it is first asked for, and says
// UNKNOWN meanwhile. These are the pauses before it is asked again.
var mergeStatePauses = [...]time.Duration{
	time.Second / 4, time.Second / 4, time.Second / 2, time.Second, time.Second, time.Second,
}

// A Resolver looks things up on one site with one token. It is safe for concurrent use.
type Resolver struct {
	site   Site
	client *github.Client

	mu       sync.Mutex // guards the fields below, and is never held during a request
	cache    map[Target]*lookup
	since    time.Time
	forecast *forecast // until a write has taken it
}

// A lookup finds one target's place. Concurrent writes to that target share it.
type lookup struct {
	done  chan struct{}
	place Place // may be read once done is closed
}

// NewResolver returns a resolver that asks through client, which adds the token. The client
// must not pass through the gate: an ID that only a lookup returned has not been seen.
func NewResolver(site Site, client *http.Client) *Resolver {
	rest := github.NewClient(client)
	rest.BaseURL, _ = url.Parse(site.REST())
	return &Resolver{site: site, client: rest}
}

// Resolve returns each target's place, in order, within 20 seconds. The usual
// targets take one request together; a number or a rare type of node takes another.
func (r *Resolver) Resolve(ctx context.Context, targets []Target) []Place {
	return r.resolve(ctx, targets, nil)
}

func (r *Resolver) resolve(ctx context.Context, targets []Target, riders []*rider) []Place {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()

	own, shared := r.claim(distinct(targets))
	found := map[Target]*Place{}
	var asked []*Place
	for _, l := range own {
		place := l.place
		found[place.Target] = &place
		asked = append(asked, &place)
	}
	r.lookUp(ctx, asked, riders...)
	r.publish(own, found)

	// Another caller's lookup may have failed for a reason of its own, such as its deadline.
	var again []*Place
	for target, l := range shared {
		place, ok := l.await(ctx)
		if !ok {
			place = Place{Target: target}
			again = append(again, &place)
		}
		found[target] = &place
	}
	r.lookUp(ctx, again)
	r.awaitMergeStates(ctx, asked)

	places := make([]Place, len(targets))
	for i, target := range targets {
		places[i] = *found[target]
	}
	return places
}

// claim returns the lookups that the caller must make and publish, and those that are made or under way.
func (r *Resolver) claim(targets []Target) (own []*lookup, shared map[Target]*lookup) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.since) > cacheLifetime {
		r.cache, r.since = map[Target]*lookup{}, time.Now()
	}
	shared = map[Target]*lookup{}
	for _, target := range targets {
		if l := r.cache[target]; l != nil {
			shared[target] = l
			continue
		}
		l := &lookup{done: make(chan struct{}), place: Place{Target: target}}
		own = append(own, l)
		if !target.asksForState() {
			r.cache[target] = l
		}
	}
	return own, shared
}

// publish ends the lookups with what was found. A failure is not kept.
func (r *Resolver) publish(lookups []*lookup, found map[Target]*Place) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, l := range lookups {
		l.place = *found[l.place.Target]
		close(l.done)
		switch {
		case l.place.Err != nil:
			delete(r.cache, l.place.Target)
		case l.place.databaseID != 0:
			// GitHub redirects a write to a renamed repository to this number.
			byNumber := Target{Kind: RepositoryID, Key: strconv.FormatInt(l.place.databaseID, 10)}
			r.cache[byNumber] = &lookup{done: l.done, place: Place{Target: byNumber, Name: l.place.Name}}
		}
	}
}

// await returns the lookup's place, unless it failed or ctx ended first.
func (l *lookup) await(ctx context.Context) (Place, bool) {
	select {
	case <-l.done:
		return l.place, l.place.Err == nil
	case <-ctx.Done():
		return Place{}, false
	}
}

// awaitMergeStates looks up again those of places whose merge state is undecided, until none is or time is up.
func (r *Resolver) awaitMergeStates(ctx context.Context, places []*Place) {
	decided := func(p *Place) bool { return p.Obstacle != Undecided }
	for _, pause := range mergeStatePauses {
		places = slices.DeleteFunc(places, decided)
		if len(places) == 0 {
			return
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		fresh := make([]*Place, len(places))
		for i, p := range places {
			fresh[i] = &Place{Target: p.Target}
		}
		r.lookUp(ctx, fresh)
		for i, p := range fresh {
			if p.Err == nil { // otherwise the owner is still known, and the state still undecided
				*places[i] = *p
			}
		}
	}
}
