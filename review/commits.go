package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/review/internal/cited"
)

// LoadToReply is [Client.Load] for a reply whose text is known. It looks for the
// commits that the text names meanwhile, which saves [Client.Reply] a round trip.
func (c *Client) LoadToReply(ctx context.Context, ref Ref, body string) (*PullRequest, error) {
	hasCommit := map[string]bool{}
	var lookUp sync.WaitGroup
	lookUp.Go(func() {
		commits := cited.Commits(body)
		objects, _ := findAll(ctx, c, ref.Repo, objectLookUp, commits) // what is not found now is asked for again
		for i, object := range objects {
			hasCommit[commits[i]] = object.Type == "Commit"
		}
	})
	pr, err := c.Load(ctx, ref)
	lookUp.Wait()
	if err == nil {
		pr.hasCommit = hasCommit
	}
	return pr, err
}

// checkTexts returns the first text that would be refused, and why: for what the
// gate sees in it, or for naming a commit that GitHub does not have. A pull
// request's commits are found in its base repository, even if they come from a fork.
func (c *Client) checkTexts(ctx context.Context, pr *PullRequest, texts []string) (int, error) {
	var all []string
	named := make([][]string, len(texts))
	for i, text := range texts {
		refusal := c.guard.Screen(pr.Repo, text)
		// A lone text that the user could approve goes on to the gate, which holds it.
		isForTheUser := refusal != nil && refusal.Verdict == decision.Ask && len(texts) == 1
		if refusal != nil && !isForTheUser {
			return i, refusal
		}
		named[i] = slices.DeleteFunc(cited.Commits(text), func(commit string) bool { return pr.hasCommit[commit] })
		all = append(all, named[i]...)
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	objects, err := findAll(ctx, c, pr.Repo, objectLookUp, all)
	if err != nil {
		return 0, fmt.Errorf("checking the commits that the text names: %w", err)
	}
	for i := range texts {
		missing := slices.DeleteFunc(named[i], func(commit string) bool {
			at, _ := slices.BinarySearch(all, commit)
			return objects[at].Type == "Commit"
		})
		if len(missing) == 0 {
			continue
		}
		if refusal := c.guard.Enforce(pr.Repo, unknownCommit(pr, missing)); refusal != nil {
			return i, refusal
		}
	}
	return 0, nil
}

func unknownCommit(pr *PullRequest, missing []string) *decision.Decision {
	return decision.Refuse(decision.UnknownCommit,
		fmt.Sprintf("the text names %s, which is no commit of %s on GitHub", strings.Join(missing, ", "), pr.Repo),
	).Offer(
		decision.Way{
			Says:    "A commit that is only local passes after git push. This lists the pushed ones",
			Command: pr.command("view", "--json", "commits", "--jq", ".commits[].oid"),
		},
		decision.Way{
			Says: "Another repository's commit passes as owner/repo@hash, and any other hex text inside a code block.",
		},
	)
}
