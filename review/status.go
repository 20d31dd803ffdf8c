package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Status is where a pull request stands, apart from its threads and reviews.
type Status struct {
	Title, URL, HeadRefOid, BaseRefName string
	// These hold GitHub's own words, such as OPEN, CONFLICTING, BEHIND and REVIEW_REQUIRED.
	State, Mergeable, MergeStateStatus, ReviewDecision string
	IsDraft                                            bool

	// HeadRef is the head branch, in the shape of GitHub's answer.
	//
	// Deprecated: Use [Status.BranchTip].
	HeadRef struct{ Target struct{ Oid string } }
}

// statusFields selects a [Status].
const statusFields = `title url headRefOid baseRefName state mergeable mergeStateStatus reviewDecision isDraft
	headRef { target { oid } }`

// BranchTip returns the commit that the head branch is at, or "" if the branch is gone.
func (s Status) BranchTip() string { return s.HeadRef.Target.Oid }

// Lags reports whether the branch has a push that the pull request does not show yet, as it may not for some seconds.
func (s Status) Lags() bool {
	return s.State == "OPEN" && s.BranchTip() != "" && s.BranchTip() != s.HeadRefOid
}

func (s Status) needsApproval() bool { return s.ReviewDecision == "REVIEW_REQUIRED" }

// An Unread is something that could not be read, and so is not known to be fine.
type Unread struct {
	What string `json:"what"`
	Why  string `json:"why"` // with the missing permission, if that is known

	mayPass bool // a later read may succeed
}

// What [Client.status] may leave unread.
const (
	unreadChecks    = "checks"           // some or all of them
	unreadWorkflows = "queued workflows" // and any other that has no job to show
	unreadRequired  = "required checks"  // so one that has not reported may be missing from the list
)

// unreadFor names the permission that a token needs for the read, if GitHub has denied it.
func unreadFor(what string, cause error, permission string) Unread {
	unread := Unread{What: what, Why: cause.Error(), mayPass: isPassing(cause)}
	if problem, ok := errors.AsType[queryProblem](cause); ok && problem.isDenial() {
		unread.Why += "; the token needs " + permission
	}
	return unread
}

// status reads where a pull request stands, and the checks on its head.
// Checks or rules that GitHub withholds are named as unread, and are no error.
func (c *Client) status(ctx context.Context, ref Ref) (Status, []Check, []Unread, error) {
	head, err := c.readHead(ctx, ref)
	if err != nil {
		return Status{}, nil, nil, err
	}
	checks, unread, err := c.checksOf(ctx, ref, head, new(checkRules))
	return head.Status, checks, unread, err
}

// checksOf returns the checks that have reported on a head, and those that are still to come.
// It reads the base branch's rules into rules, unless they are there. It may bring head up to date.
func (c *Client) checksOf(
	ctx context.Context, ref Ref, head *headReport, rules *checkRules,
) ([]Check, []Unread, error) {
	suites, unreadSuites, err := c.readSuites(ctx, ref, head.HeadRefOid)
	if err != nil {
		return nil, nil, err
	}
	if jobless := endedWithoutJobs(head.checks, suites); len(jobless) > 0 {
		// They may have run between the two reads. Only their jobs are taken, as the rest is newer than the suites.
		later, err := c.readHead(ctx, ref)
		if err != nil {
			return nil, nil, err
		}
		if later.HeadRefOid != head.HeadRefOid {
			*head = *later
			return c.checksOf(ctx, ref, head, rules)
		}
		head.addJobs(later, jobless)
	}
	isCurrent := rules.branch == head.BaseRefName && !slices.ContainsFunc(rules.unread, Unread.isPassing)
	if !isCurrent {
		*rules = c.readCheckRules(ctx, ref.Repo, head.BaseRefName)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil, nil, fmt.Errorf("reading %s: %w", ref, ctx.Err())
	}

	checks := listChecks(head.checks, suites)
	unreported := markRequired(checks, rules.required)
	// A check that cannot be read may well have reported.
	if head.State == "OPEN" && len(head.unread) == 0 {
		checks = append(checks, unreported...)
	}
	return checks, slices.Concat(head.unread, unreadSuites, rules.unread), nil
}

func (u Unread) isPassing() bool { return u.mayPass }
