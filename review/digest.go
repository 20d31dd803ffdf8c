package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/safegh/safegh/review/internal/prose"
)

// A Digest is what stands between a pull request and its merge.
type Digest struct {
	*PullRequest
	Status
	Checks     []Check
	Reviewers  []Reviewer
	Suppressed []Finding // newest first

	Verdict      Readiness
	Conversation Conversation
	Closes       []Issue // what merging will close
	Unread       []Unread

	committedAt time.Time // of the head
	route       mergeRoute
	refusal     *Decision // that the guard would give a merge
}

// A Reviewer is someone who has reviewed, or has been asked to.
type Reviewer struct {
	Login string `json:"login"`
	// Verdict is APPROVED, CHANGES_REQUESTED, DISMISSED or COMMENTED. It is
	// FAILED if Copilot could not review, and empty before any review.
	Verdict    string `json:"verdict"`
	Body       string `json:"body"`   // of the review that gave the verdict
	Commit     string `json:"commit"` // that the verdict is on
	CoversHead bool   `json:"coversHead"`
	Requested  bool   `json:"requested"`
	// Assessment is the verdict in the text of Copilot's review, such as "Needs a closer look".
	Assessment string `json:"assessment"`
	// IsStranger is set if the reviewer is another person, who has no role in the repository.
	IsStranger bool `json:"isStranger"`
}

// Gist returns the start of the body, on one printable line.
func (r Reviewer) Gist(limit int) string { return prose.Gist(r.Body, limit) }

// What a digest may leave unread, besides checks.
const (
	unreadRequests     = "review requests"
	unreadConversation = "conversation"
	unreadClosing      = "closing issues"
	unreadRoute        = "merge settings"
)

// Digest reads it, each list to its end. It fails without the pull request's state,
// threads or reviews. Any other part that cannot be read is named in Unread.
func (c *Client) Digest(ctx context.Context, ref Ref) (*Digest, error) {
	ref, err := c.numbered(ctx, ref)
	if err != nil {
		return nil, err
	}
	var (
		d         Digest
		reviews   []verdict
		requested []string
		comments  commentList
		all       errgroup.Group
	)
	all.Go(func() (err error) { d.PullRequest, err = c.Load(ctx, ref); return err })
	all.Go(func() (err error) { d.Status, d.Checks, d.Unread, err = c.status(ctx, ref); return err })
	all.Go(func() (err error) { reviews, err = c.reviews(ctx, ref); return err })
	extras := []struct {
		what string
		read func() error
	}{
		{what: unreadRequests, read: func() (err error) { requested, err = c.requested(ctx, ref); return err }},
		{what: unreadConversation, read: func() (err error) { comments, err = c.conversation(ctx, ref); return err }},
		{what: unreadClosing, read: func() (err error) { d.Closes, err = c.closingIssues(ctx, ref); return err }},
		{what: unreadRoute, read: func() (err error) { d.route, err = c.mergeRoute(ctx, ref); return err }},
	}
	failures := make([]error, len(extras))
	for i, extra := range extras {
		all.Go(func() error { failures[i] = extra.read(); return nil })
	}
	if err := all.Wait(); err != nil {
		return nil, err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, ctx.Err()
	}
	d.Unread = append([]Unread{}, d.Unread...) // a list in JSON, even if it is empty
	for i, err := range failures {
		if err != nil {
			why := strings.TrimPrefix(err.Error(), fmt.Sprintf("reading %s: ", ref))
			d.Unread = append(d.Unread, Unread{What: extras[i].what, Why: why})
		}
	}
	verdicts := judging(reviews)
	d.Reviewers, d.Suppressed = reviewers(verdicts, requested, d.HeadRefOid), d.suppressed(verdicts)
	d.Conversation, d.committedAt = comments.with(reviews), comments.committedAt
	d.Verdict = d.readiness()
	if screen, ok := c.guard.(mergeScreen); ok && d.Verdict.CanMerge {
		d.refusal = screen.ScreenMerge(ctx, d.Repo, d.Number)
		d.Verdict = d.readiness()
	}
	return &d, nil
}

// reviewers counts as GitHub does: a later comment does not take back an approval or a request for changes.
func reviewers(verdicts []verdict, requested []string, head string) []Reviewer {
	all := []Reviewer{}
	places := map[string]int{}
	find := func(login string) *Reviewer {
		i, isKnown := places[normalLogin(login)]
		if !isKnown {
			i, all = len(all), append(all, Reviewer{Login: login})
			places[normalLogin(login)] = i
		}
		return &all[i]
	}
	for _, v := range verdicts {
		r := find(v.author)
		onlyComments := v.state == "COMMENTED" || v.state == failed
		hasDecided := r.Verdict == "APPROVED" || r.Verdict == "CHANGES_REQUESTED"
		if !onlyComments || !hasDecided {
			r.Verdict, r.Body, r.Commit = v.state, v.body, v.commit
			r.CoversHead = v.commit == head && v.state != failed
			r.Assessment, r.IsStranger = v.assessment(), v.said.IsStranger
		}
	}
	for _, login := range requested {
		find(login).Requested = true
	}
	// What blocks comes first, in case not all are shown.
	order := []string{"CHANGES_REQUESTED", "", failed, "APPROVED", "DISMISSED", "COMMENTED"}
	slices.SortStableFunc(all, func(a, b Reviewer) int {
		byVerdict := slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
		return cmp.Or(strangersLast(a.IsStranger, b.IsStranger), byVerdict)
	})
	return all
}

// strangersLast compares two authors, by whether each is a stranger.
func strangersLast(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
