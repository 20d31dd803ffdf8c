// Package duplicate stops a text from being posted twice to one place.
//
// GitHub has no idempotency key. So each post is noted on disk before it is sent, and only a write that
// matches a note costs a request: it reads the place back, and is a duplicate if the first post stands there.
package duplicate

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/lock"
)

const (
	// How long a post counts: one that GitHub confirmed, and one whose outcome is unknown.
	window      = 10 * time.Minute
	doubtWindow = 24 * time.Hour
	// How long it may take to show: after GitHub confirmed it, and after its outcome was found to be unknown.
	listingDelay = 2 * time.Second
	lateness     = 15 * time.Second
	// How long a post that is in flight is waited for.
	patience = 10 * time.Second

	flightPause   = 100 * time.Millisecond
	readBackPause = time.Second
)

// Checks returns the rule's check, which keeps its notes in a folder below stateDir.
func Checks(stateDir string) []gate.Check {
	claim := func(ctx context.Context, c *gate.Case, source gate.Source) gate.Claim {
		posts := postsOf(c)
		if len(posts) == 0 {
			return gate.Claim{}
		}
		// A broker and a safegh in front of it may share a state folder, and each sees the same write.
		folder := "posts.v1"
		if c.Scope.Brokered {
			folder = "broker-posts.v1"
		}
		j := judge{Case: c, client: source.Client(), flight: newFlight(store{filepath.Join(stateDir, folder)}, c.DryRun)}
		return gate.Claim{Findings: j.findings(ctx, posts), Settle: j.flight.settle}
	}
	return []gate.Check{{Claim: claim}}
}

// A judge decides on the posts of one write.
type judge struct {
	*gate.Case
	client *http.Client
	flight *flight
}

func (j judge) findings(ctx context.Context, posts []post) (found []gate.Finding) {
	byMark := map[mark]post{}
	var marks []mark
	for _, p := range posts {
		m := p.mark()
		if _, repeated := byMark[m]; repeated {
			reason := fmt.Sprintf("the request holds the same %s twice for %s", p.noun, p.place)
			found = append(found, p.finding(reason, "It passes with one of the two left out."))
			continue
		}
		byMark[m], marks = p, append(marks, m)
	}
	// In one order, two writes cannot each wait for the other.
	slices.SortFunc(marks, func(a, b mark) int { return strings.Compare(a.Key, b.Key) })
	for _, m := range marks {
		more := j.onPost(ctx, byMark[m], m)
		found = append(found, more...)
		if len(more) > 0 && j.refuses(byMark[m]) {
			break
		}
	}
	return found
}

// refuses reports whether a finding would stop the write. If it would not, nothing is waited for.
func (j judge) refuses(p post) bool {
	return j.Scope.Policy.Verdict(decision.Duplicate, p.place.Name) < decision.Warn
}

func (j judge) onPost(ctx context.Context, p post, m mark) []gate.Finding {
	earlier, err := j.claim(ctx, m, j.refuses(p))
	isFlying := func(n note) bool { return n.State == flying && n.mark == m }
	switch {
	case !j.Applies(decision.Duplicate, p.place.Name):
		return nil
	case errors.Is(err, errInFlight) || slices.ContainsFunc(earlier, isFlying):
		return []gate.Finding{p.inFlight()}
	case err != nil:
		return []gate.Finding{p.notNoted(err, j.flight.store.folder)}
	case len(earlier) == 0:
		return nil
	}

	first, err := j.readBack(ctx, p, m, earlier)
	switch {
	case err != nil:
		return []gate.Finding{p.notReadBack(err)}
	case first == nil || first.answered:
		return nil
	}
	reason := fmt.Sprintf("the same %s has already been posted to %s: %s", p.noun, p.place, first.url)
	return []gate.Finding{p.finding(reason, "That one stands, so there is nothing left to send. A different text passes.")}
}

// claim waits for a while if the post is in flight, since what became of that one decides.
func (j judge) claim(ctx context.Context, m mark, exclusive bool) ([]note, error) {
	giveUp := time.Now().Add(patience)
	for {
		earlier, err := j.flight.claim(ctx, m, exclusive)
		if !errors.Is(err, errInFlight) || time.Now().After(giveUp) || sleep(ctx, flightPause) != nil {
			return earlier, err
		}
	}
}

// readBack returns the post that the earlier notes tell of, or nil once it is sure not to be there.
func (j judge) readBack(ctx context.Context, p post, m mark, earlier []note) (*original, error) {
	since, wait := time.Now(), time.Duration(0)
	for _, n := range earlier {
		began := n.At
		if n.State == lost {
			began = began.Add(-doubtWindow)
		}
		if began.Before(since) {
			since = began
		}
		mayBeElsewhere := n.State == sent && n.mark != m
		if j.refuses(p) && !mayBeElsewhere {
			wait = max(wait, min(time.Until(n.ShownBy), lateness))
		}
	}
	shownBy := time.Now().Add(wait)
	for {
		left := time.Until(shownBy)
		first, err := reader{client: j.client, site: j.Write.Site}.find(ctx, p, since)
		if first != nil || err != nil || left <= 0 {
			return first, err
		}
		if err := sleep(ctx, min(left, readBackPause)); err != nil {
			return nil, err
		}
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p post) finding(reason, advice string) gate.Finding {
	grant := decision.ByGrant("The user can let it through", p.place.Name.String(), "--rule", decision.Duplicate)
	refusal := decision.Refuse(decision.Duplicate, reason, advice).Offer(grant)
	return gate.Finding{Decision: refusal, Target: p.place.Name, Subject: p.place.String()}
}

func (p post) inFlight() gate.Finding {
	return p.finding(fmt.Sprintf("another safegh is sending the same %s to %s", p.noun, p.place),
		"It may have been stopped. Once it has ended, the same command passes if nothing was posted.")
}

func (p post) notNoted(err error, folder string) gate.Finding {
	advice := "The same command passes once " + folder + " is writable and has room. " + agentenv.WritableHint()
	if errors.Is(err, lock.ErrHeld) {
		advice = "The same command passes once that safegh has been continued or ended."
	}
	return p.finding(fmt.Sprintf("the %s cannot be compared with earlier ones: %v", p.noun, err), advice)
}

func (p post) notReadBack(err error) gate.Finding {
	reason := fmt.Sprintf("the same %s may have been posted to %s, which could not be read back: %v", p.noun, p.place, err)
	return p.finding(reason, "Nothing was sent, so the same command is safe to run again.")
}
