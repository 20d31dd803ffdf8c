package owners

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
)

// GitHub shows classic protection in two views. Every token can read refUpdateRule,
// but it holds only what is enforced on the viewer, so a login on a bypass list sees
// less. branchProtectionRule holds all of it, but an App's token may not read it.
const classicQuery = `query SafeghProtection($owner: String!, $name: String!, $ref: String!) {
	repository(owner: $owner, name: $name) { ref(qualifiedName: $ref) {
		refUpdateRule {
			allowsDeletions allowsForcePushes viewerCanPush requiredApprovingReviewCount requiredStatusCheckContexts
		}
		branchProtectionRule {
			allowsDeletions allowsForcePushes lockBranch restrictsPushes
			requiresApprovingReviews requiresStatusChecks requiresDeployments
		}
	} }
}`

var errRuleHidden = errors.New("it has classic protection, which this token cannot read in full")

// An enforcedRule is a refUpdateRule.
type enforcedRule struct {
	AllowsDeletions, AllowsForcePushes, ViewerCanPush bool
	RequiredApprovingReviewCount                      int
	RequiredStatusCheckContexts                       []string
}

func (r *enforcedRule) protection() Protection {
	if r == nil {
		return Protection{}
	}
	return Protection{
		Push:    !r.ViewerCanPush || r.RequiredApprovingReviewCount > 0 || len(r.RequiredStatusCheckContexts) > 0,
		Rewrite: !r.AllowsForcePushes,
		Delete:  !r.AllowsDeletions,
	}
}

// A wholeRule is a branchProtectionRule.
type wholeRule struct {
	AllowsDeletions, AllowsForcePushes        bool
	LockBranch, RestrictsPushes               bool
	RequiresStatusChecks, RequiresDeployments bool
	// This means that a pull request is required, even one with no approvals.
	RequiresApprovingReviews bool
}

func (r *wholeRule) protection() Protection {
	closed := r.LockBranch || r.RestrictsPushes
	checkedFirst := r.RequiresApprovingReviews || r.RequiresStatusChecks || r.RequiresDeployments
	return Protection{Push: closed || checkedFirst, Rewrite: !r.AllowsForcePushes, Delete: !r.AllowsDeletions}
}

// classic reads a branch's classic protection.
// A rule that is there, but hidden from this token, counts as forbidding all.
func (r *Resolver) classic(ctx context.Context, name Name, branch string) (Protection, error) {
	variables := map[string]any{"owner": name.Owner, "name": name.Repo, "ref": "refs/heads/" + branch}
	answer, err := r.graphQL(ctx, classicQuery, variables)
	if barred(err) {
		if _, byREST := r.classicByREST(ctx, name, branch); byREST == nil { // the branch has no such rule
			return Protection{}, nil
		}
	}
	if err != nil {
		return Protection{}, err
	}
	var repository *struct {
		Ref struct {
			Enforced *enforcedRule `json:"refUpdateRule"`
			Whole    *wholeRule    `json:"branchProtectionRule"`
		}
	}
	if json.Unmarshal(answer.Data["repository"], &repository) != nil {
		return Protection{}, errNoAnswer
	}
	withheld := false
	for _, e := range answer.Errors {
		if !slices.Contains(e.Path, "branchProtectionRule") {
			return Protection{}, e.err()
		}
		withheld = true
	}
	if repository == nil {
		return Protection{}, errNotFound
	}

	ref := repository.Ref
	enforced := ref.Enforced.protection()
	switch {
	case ref.Whole != nil:
		return enforced.and(ref.Whole.protection()), nil
	case enforced.Push: // nothing that is hidden could forbid more
		return enforced, nil
	case ref.Enforced != nil:
		return Protection{Push: true}, errRuleHidden
	case withheld:
		return r.classicByREST(ctx, name, branch)
	}
	return Protection{}, nil
}

// classicByREST is for a token that sees neither view. REST still tells it whether there is a rule.
func (r *Resolver) classicByREST(ctx context.Context, name Name, branch string) (Protection, error) {
	var answer struct{ Protection struct{ Enabled bool } }
	path := fmt.Sprintf("repos/%s/branches/%s", name.FullName(), url.PathEscape(branch))
	if _, err := r.get(ctx, path, &answer); err != nil {
		return Protection{}, err
	}
	if answer.Protection.Enabled {
		return Protection{Push: true}, errRuleHidden
	}
	return Protection{}, nil
}
