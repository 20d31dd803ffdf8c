package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/safegh/safegh/internal/login"
)

// rulesLimit is the time for reading a branch's rules. It is short, since the checks can be shown without them.
const rulesLimit = 10 * time.Second

// A requirement is a check that a branch's rules ask for.
type requirement struct {
	Context string `json:"context"`
	AppID   int64  `json:"integration_id"` // of the one app whose check counts, or 0
}

// checkRules are the checks that a branch requires, whether or not the viewer could bypass them.
type checkRules struct {
	branch   string
	required []requirement
	unread   []Unread
}

// readCheckRules reads rulesets and classic protection, which GitHub keeps apart.
func (c *Client) readCheckRules(ctx context.Context, name Repo, branch string) checkRules {
	ctx, cancel := context.WithTimeout(ctx, rulesLimit)
	defer cancel()
	var (
		contexts   []string
		classicErr error
		classic    sync.WaitGroup
	)
	classic.Go(func() { contexts, classicErr = c.requiredClassically(ctx, name, branch) })
	required, rulesetsErr := c.requiredByRulesets(ctx, name, branch)
	classic.Wait()

	rules := checkRules{branch: branch, required: required}
	for _, context := range contexts {
		rules.required = append(rules.required, requirement{Context: context})
	}
	if err := cmp.Or(rulesetsErr, classicErr); err != nil {
		rules.unread = []Unread{{What: unreadRequired, Why: err.Error(), mayPass: isPassing(err)}}
	}
	return rules
}

func (c *Client) requiredByRulesets(ctx context.Context, name Repo, branch string) (all []requirement, _ error) {
	path := fmt.Sprintf("repos/%s/rules/branches/%s", name.FullName(), url.PathEscape(branch))
	for page := 1; page != 0; {
		// go-github's own method reads one page, and fails on a type of rule that it does not know.
		var rules []struct {
			Parameters struct {
				Required []requirement `json:"required_status_checks"`
			}
		}
		req, err := c.rest.NewRequest(http.MethodGet, fmt.Sprintf("%s?per_page=100&page=%d", path, page), nil)
		if err != nil {
			return all, err
		}
		resp, err := c.rest.Do(ctx, req, &rules)
		if login.LacksRulesets(c.site, err) {
			return nil, nil
		}
		if err != nil {
			return all, plain(err)
		}
		for _, rule := range rules {
			all = append(all, rule.Parameters.Required...)
		}
		page = resp.NextPage
	}
	return all, nil
}

// refUpdateRule holds only what is enforced on the viewer, so a login that may bypass sees less.
// branchProtectionRule holds all of it, but not every token may read it.
const classicQuery = `query($owner: String!, $name: String!, $ref: String!) {
	repository(owner: $owner, name: $name) { ref(qualifiedName: $ref) {
		refUpdateRule { requiredStatusCheckContexts }
		branchProtectionRule { requiresStatusChecks requiredStatusCheckContexts }
	} }
}`

func (c *Client) requiredClassically(ctx context.Context, name Repo, branch string) ([]string, error) {
	type rule struct {
		RequiresStatusChecks        bool
		RequiredStatusCheckContexts []string
	}
	type repository struct {
		Ref struct{ RefUpdateRule, BranchProtectionRule *rule }
	}
	variables := map[string]any{"ref": "refs/heads/" + branch}
	answer, problems, err := queryInPart[repository](ctx, c, name, classicQuery, variables)
	enforced, whole := answer.Ref.RefUpdateRule, answer.Ref.BranchProtectionRule
	switch {
	case err != nil:
		return nil, err
	case whole != nil && !whole.RequiresStatusChecks:
		return nil, nil
	case whole != nil:
		return whole.RequiredStatusCheckContexts, nil
	case enforced != nil && len(enforced.RequiredStatusCheckContexts) > 0:
		return enforced.RequiredStatusCheckContexts, nil
	case enforced == nil && len(problems) == 0:
		return nil, nil
	}
	return c.requiredInSummary(ctx, name, branch)
}

// requiredInSummary is for a token that sees neither view whole. REST tells any reader of a branch its checks.
func (c *Client) requiredInSummary(ctx context.Context, name Repo, branch string) ([]string, error) {
	var answer struct {
		Protection struct {
			Enabled bool
			Checks  *struct{ Contexts []string } `json:"required_status_checks"`
		}
	}
	path := fmt.Sprintf("repos/%s/branches/%s", name.FullName(), url.PathEscape(branch))
	err := c.send(ctx, http.MethodGet, path, nil, &answer)
	switch protection := answer.Protection; {
	case err != nil:
		return nil, fmt.Errorf(`%w, for the branch's protection, which takes the permission "Contents: read"`, err)
	case !protection.Enabled:
		return nil, nil
	case protection.Checks == nil:
		return nil, errors.New(`the branch's protection is hidden; the token needs the permission "Administration: read"`)
	default:
		return protection.Checks.Contexts, nil
	}
}

// markRequired marks the checks that meet a requirement, and returns one for each that none meets.
func markRequired(checks []Check, required []requirement) (unreported []Check) {
	byContext := map[string][]*Check{}
	for i, c := range checks {
		byContext[c.context] = append(byContext[c.context], &checks[i])
	}
	isListed := map[string]bool{}
	for _, r := range required {
		meeting := slices.DeleteFunc(slices.Clone(byContext[r.Context]), r.wantsOtherApp)
		for _, c := range meeting {
			c.Required = true
		}
		if len(meeting) == 0 && !isListed[r.Context] {
			c := newCheck(r.Context, results["EXPECTED"], "")
			c.Required, isListed[r.Context] = true, true
			unreported = append(unreported, c)
		}
	}
	return unreported
}

func (r requirement) wantsOtherApp(c *Check) bool {
	bothAreKnown := r.AppID != 0 && c.appID != 0
	return bothAreKnown && r.AppID != c.appID
}
