package review

import (
	"context"
	"slices"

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
}

// Gist returns the start of the body, on one printable line.
func (r Reviewer) Gist(limit int) string { return prose.Gist(r.Body, limit) }

// Digest reads it, each list to its end.
func (c *Client) Digest(ctx context.Context, ref Ref) (*Digest, error) {
	ref, err := c.numbered(ctx, ref)
	if err != nil {
		return nil, err
	}
	var (
		d         Digest
		verdicts  []verdict
		requested []string
		all       errgroup.Group
	)
	all.Go(func() (err error) { d.PullRequest, err = c.Load(ctx, ref); return err })
	all.Go(func() (err error) { d.Status, d.Checks, _, err = c.status(ctx, ref); return err })
	all.Go(func() (err error) { verdicts, err = c.verdicts(ctx, ref); return err })
	all.Go(func() (err error) { requested, err = c.requested(ctx, ref); return err })
	if err := all.Wait(); err != nil {
		return nil, err
	}
	d.Reviewers, d.Suppressed = reviewers(verdicts, requested, d.HeadRefOid), d.suppressed(verdicts)
	return &d, nil
}

// reviewers counts as GitHub does: a later comment does not take back an approval or a request for changes.
func reviewers(verdicts []verdict, requested []string, head string) []Reviewer {
	all := []Reviewer{}
	find := func(login string) *Reviewer {
		i := slices.IndexFunc(all, func(r Reviewer) bool { return sameLogin(r.Login, login) })
		if i < 0 {
			i, all = len(all), append(all, Reviewer{Login: login})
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
		}
	}
	for _, login := range requested {
		find(login).Requested = true
	}
	// What blocks comes first, in case not all are shown.
	order := []string{"CHANGES_REQUESTED", "", failed, "APPROVED", "DISMISSED", "COMMENTED"}
	slices.SortStableFunc(all, func(a, b Reviewer) int {
		return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
	})
	return all
}
