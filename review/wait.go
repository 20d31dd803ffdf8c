package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/review/internal/prose"
)

const (
	firstPause = time.Second
	maxPause   = 30 * time.Second
	// Checks take a moment to appear after a push, so only after this long are there none.
	checksGrace = 20 * time.Second
	// Failed reads in a row that end a wait.
	maxFailures = 5
	// Looks that are spent on reading the rules or the workflows again, before the wait goes on without them.
	maxRereads = 3
	// A read that is under way when the time is up gets this much more.
	readGrace = 10 * time.Second
)

// A Goal is what to wait for.
type Goal struct {
	Checks  bool   // all have finished, whether or not they passed
	Review  bool   // someone else has reviewed the current head
	Request string // "copilot", a login or ORG/TEAM: who is asked for that review
	Timeout time.Duration

	Decision bool // with Review: the base branch's rules wait for no more approvals
	FailFast bool // a check that has failed ends the wait, as does an awaited review that asks for changes
	Green    bool // the wait ends with [ErrNotGreen] unless every check has passed, and no review asks for changes
}

// A TimeoutError is a wait that ran out.
type TimeoutError struct {
	Limited bool // GitHub's rate limit outlasts the wait, so nothing more should be asked of it
	Silent  bool // the last read got no answer, so another would only take more time

	missing string // what was still awaited
}

func (e *TimeoutError) Error() string { return "the wait ran out: " + e.missing }

// Wait returns when the goal is met, or when the pull request is no longer open.
// Its pauses grow, and it outlasts a rate limit or a few failed reads.
// A wait for checks that cannot be read ends with [ErrNotGreen], whatever the goal.
func (c *Client) Wait(ctx context.Context, ref Ref, goal Goal) error {
	start := time.Now()
	deadline := start.Add(goal.Timeout)
	reading, cancel := context.WithDeadline(ctx, deadline.Add(readGrace))
	defer cancel()
	w := &watch{Client: c, ref: ref, goal: goal, deadline: deadline}
	w.noChecksAfter = start.Add(min(checksGrace, goal.Timeout/2))
	for pause, failures := firstPause, 0; ; pause = min(pause*3/2, maxPause) {
		missing, err := w.look(reading)
		wait, limited := limitWait(err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil && missing == "":
			return w.judge()
		case err == nil:
			failures = 0
		case limited:
			missing = err.Error()
			if wait > time.Until(deadline) {
				return &TimeoutError{missing: missing, Limited: true}
			}
		default:
			failures++
			if failures == maxFailures || !isPassing(err) || errors.As(err, new(requestError)) {
				return err
			}
			missing = err.Error()
		}
		if !time.Now().Before(deadline) {
			return &TimeoutError{missing: missing, Silent: errors.As(err, new(silence))}
		}
		c.tell("%s", missing)
		if err := sleep(ctx, min(max(pause, wait), time.Until(deadline))); err != nil {
			return err
		}
	}
}

// A watch is one wait.
type watch struct {
	*Client
	ref           Ref
	goal          Goal
	deadline      time.Time
	noChecksAfter time.Time
	lookedAt      time.Time // when the latest look began
	head          string
	asked         bool   // for a review of head
	superseded    string // the review that was the latest when this wait asked for another

	rules   checkRules
	rereads int
	seen    sight // by the latest look
}

// look returns what is still missing, or "".
func (w *watch) look(ctx context.Context) (string, error) {
	w.lookedAt = time.Now()
	ref, err := w.numbered(ctx, w.ref)
	if err != nil {
		return "", err
	}
	w.ref = ref
	if err := w.readChecks(ctx); err != nil {
		return "", err
	}
	status := w.seen.Status
	if status.State != "OPEN" {
		w.head = status.HeadRefOid
		return "", w.readLastReviews(ctx)
	}
	if status.Lags() {
		w.head = status.HeadRefOid
		return "the pull request does not yet show the last push", nil
	}
	if w.head != "" && w.head != status.HeadRefOid {
		w.asked, w.noChecksAfter = false, time.Now().Add(checksGrace)
	}
	w.head = status.HeadRefOid

	if w.goal.FailFast && slices.ContainsFunc(w.seen.checks, Check.hasFailed) {
		return "", w.readLastReviews(ctx)
	}

	var missing []string
	if lack := w.missingChecks(); w.goal.Checks && lack != "" {
		missing = append(missing, lack)
	}
	if w.goal.Review {
		reviewed, err := w.lookForReview(ctx)
		w.seen.reviewed = reviewed
		switch {
		case err != nil:
			return "", err
		case reviewed && w.goal.FailFast && len(w.seen.objections()) > 0:
			return "", nil
		case reviewed && w.goal.Decision && status.needsApproval():
			missing = append(missing, "it still needs an approving review")
		case reviewed:
		case w.goal.Request != "":
			missing = append(missing, "the head has no review by "+w.goal.Request)
		default:
			missing = append(missing, "the head has no review")
		}
	}
	return strings.Join(missing, ", and "), nil
}

// readChecks begins a look. A wait for a review alone has no use for workflows and rules.
func (w *watch) readChecks(ctx context.Context) error {
	head, err := w.readHead(ctx, w.ref)
	if err != nil {
		return err
	}
	w.seen = sight{Status: head.Status}
	if w.goal.Checks || w.goal.FailFast {
		w.seen.checks, w.seen.unread, err = w.checksOf(ctx, w.ref, head, &w.rules)
		w.seen.Status = head.Status
	}
	return err
}

// readLastReviews is for a wait that ends early. It asks for no review.
func (w *watch) readLastReviews(ctx context.Context) error {
	if !w.goal.Review || !w.goal.Green {
		return nil
	}
	latest, err := w.latestReview(ctx)
	w.seen.reviewed = latest != nil && latest.state != failed
	return err
}

// missingChecks says why the checks have not finished, or returns "".
func (w *watch) missingChecks() string {
	checks, unread := w.seen.checks, w.seen.unread
	if pending := filter(checks, Check.isPending); len(pending) > 0 {
		return fmt.Sprintf("%d of %d checks are pending: %s", len(pending), len(checks), nameChecks(pending))
	}
	mayReread := w.rereads < maxRereads && time.Now().Before(w.deadline)
	if i := slices.IndexFunc(unread, Unread.isPassing); i >= 0 && mayReread {
		w.rereads++
		return unread[i].sentence()
	}
	mayStart := len(checks) == 0 && !slices.ContainsFunc(unread, Unread.isOfChecks)
	if mayStart && time.Now().Before(w.noChecksAfter) {
		return "no check has started"
	}
	return ""
}

// lookForReview reports whether the awaited review is there, and asks for it if need be.
func (w *watch) lookForReview(ctx context.Context) (bool, error) {
	latest, err := w.latestReview(ctx)
	reviewed := latest != nil && latest.state != failed
	// Anybody's review may be the latest, which does not show that a team has answered.
	answered := reviewed && !w.forTeam()
	if err != nil || w.goal.Request == "" || answered {
		return reviewed, err
	}
	if !w.asked {
		if err := w.request(ctx, latest); err != nil {
			return false, err
		}
		w.asked = true
	}
	if latest == nil || latest.url == w.superseded {
		return false, nil
	}
	// Who is on a team is not known, but a member's review takes it off the list.
	if listed, err := w.isListed(ctx, w.forTeam()); listed || err != nil || reviewed {
		return reviewed && !listed, err
	}
	again := printable.Command("safegh", "api", "--hostname", w.ref.Repo.Host, w.requestsPath(),
		"-f", "reviewers[]="+copilot+"[bot]", "--silent")
	return false, fmt.Errorf("the head has no review: %s This asks again: %s", prose.Gist(latest.body, 200), again)
}

func (w *watch) forTeam() bool { return strings.Contains(w.goal.Request, "/") }

// latestReview returns the last review of the head by whoever is awaited, or nil.
func (w *watch) latestReview(ctx context.Context) (*verdict, error) {
	verdicts, err := w.verdicts(ctx, w.ref)
	w.seen.verdicts = verdicts
	for _, v := range slices.Backward(verdicts) {
		awaited := sameLogin(v.author, w.goal.Request)
		if w.goal.Request == "" || w.forTeam() {
			awaited = !v.own && v.state != failed
		}
		if awaited && v.commit == w.head && v.state != "DISMISSED" {
			return &v, err
		}
	}
	return nil, err
}
