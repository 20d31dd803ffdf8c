package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/safegh/safegh/internal/printable"
)

// Failures is why the checks on a pull request's head fail.
type Failures struct {
	Ref
	Status
	// Failing has the failures that explain most first: those of required checks, and one job of each matrix.
	Failing []Failure
	// Pending and Passed count the other checks that were asked for.
	Pending, Passed int
	Unread          []Unread
}

// A Failure is a failing check, with what it has reported. Its texts are other people's.
type Failure struct {
	Check
	Summary     string       `json:"summary"` // an app's report, or a commit status's description
	Steps       []string     `json:"steps"`   // the names of those that failed
	Annotations []Annotation `json:"annotations"`
	Log         []LogLine    `json:"log"`
	// LogCommand prints the whole log, and RerunCommand runs the workflow's failed jobs again.
	// Only Actions has them, and they work once the workflow has ended.
	LogCommand   string   `json:"logCommand"`
	RerunCommand string   `json:"rerunCommand"`
	Unread       []Unread `json:"unread"`
}

// FailureOptions say how much [Client.Failures] reads.
type FailureOptions struct {
	// Check keeps the checks of this name, or if there are none, those whose names hold it in any letter case.
	Check string
	// Lines is the most that is kept of each log. It is 40 if it is 0.
	Lines int
	// Explain is how many failures are looked into, or 0 for all. The others are only listed.
	Explain int
}

const (
	defaultLogLines = 40
	failuresAtOnce  = 4
)

// Failures reads why the checks on a pull request's head fail. What cannot be read is named, and is no error.
func (c *Client) Failures(ctx context.Context, ref Ref, opts FailureOptions) (*Failures, error) {
	ref, err := c.numbered(ctx, ref)
	if err != nil {
		return nil, err
	}
	status, checks, unread, err := c.status(ctx, ref)
	if err != nil {
		return nil, err
	}
	asked := checksNamed(checks, opts.Check)
	if opts.Check != "" && len(asked) == 0 && len(unread) == 0 {
		list := printable.Command("safegh", "pr", "checks", fmt.Sprint(ref.Number), "-R", ref.Repo.String())
		return nil, fmt.Errorf("no check of %s has %q in its name; this lists them: %s", ref, opts.Check, list)
	}

	all := &Failures{Ref: ref, Status: status, Failing: []Failure{}, Unread: append([]Unread{}, unread...)}
	for _, check := range asked {
		switch check.State {
		case Failed:
			all.Failing = append(all.Failing, newFailure(ref.Repo, check))
		case Pending:
			all.Pending++
		default:
			all.Passed++
		}
	}
	sortFailures(all.Failing)

	reader := c.newFailureReader(ctx, ref.Repo, status.HeadRefOid, cmp.Or(max(opts.Lines, 0), defaultLogLines))
	var group errgroup.Group
	group.SetLimit(failuresAtOnce)
	for i := range all.Failing {
		if opts.Explain == 0 || i < opts.Explain {
			group.Go(func() error {
				reader.explain(ctx, &all.Failing[i])
				return ctx.Err()
			})
		}
	}
	return all, group.Wait()
}

func checksNamed(checks []Check, name string) []Check {
	if exact := filter(checks, func(c Check) bool { return c.Name == name }); name != "" && len(exact) > 0 {
		return exact
	}
	return filter(checks, func(c Check) bool { return strings.Contains(strings.ToLower(c.Name), strings.ToLower(name)) })
}

func (c Check) isJob() bool { return c.ofActions && c.checkRunID != 0 }

func newFailure(name Repo, check Check) Failure {
	f := Failure{Check: check, Steps: []string{}, Annotations: []Annotation{}, Log: []LogLine{}, Unread: []Unread{}}
	if check.isJob() {
		job, run := fmt.Sprint(check.checkRunID), fmt.Sprint(check.workflowRunID)
		f.LogCommand = printable.Command("safegh", "run", "view", "--job", job, "--log", "-R", name.String())
		f.RerunCommand = printable.Command("safegh", "run", "rerun", run, "--failed", "-R", name.String())
	}
	return f
}

// sortFailures puts last the checks that never ran to their end, as when a matrix stops at its first failure.
// Before them come the further jobs of each matrix, which tend to repeat its first.
func sortFailures(failures []Failure) {
	const (
		optional = 1 << iota
		repeated
		unfinished
	)
	weights, seen := map[Check]int{}, map[string]bool{}
	for _, f := range failures {
		matrix, _, _ := strings.Cut(f.Name, " (")
		switch {
		case f.Outcome != outcomeFailed && f.Outcome != outcomeTimedOut:
			weights[f.Check] = unfinished
		case seen[matrix]:
			weights[f.Check] = repeated
		default:
			seen[matrix] = true
		}
		if !f.Required {
			weights[f.Check] += optional
		}
	}
	slices.SortStableFunc(failures, func(a, b Failure) int { return cmp.Compare(weights[a.Check], weights[b.Check]) })
}
