package owners

import (
	"context"
	"fmt"
	"net/url"

	"golang.org/x/sync/errgroup"

	"github.com/safegh/safegh/internal/login"
)

// Protection is what a branch's rules forbid, whether or not the viewer could bypass them.
type Protection struct {
	Push, Rewrite, Delete bool
}

// and returns what either forbids. A branch that takes no direct push is not to be replaced or removed either.
func (p Protection) and(other Protection) Protection {
	push := p.Push || other.Push
	return Protection{
		Push:    push,
		Rewrite: push || p.Rewrite || other.Rewrite,
		Delete:  push || p.Delete || other.Delete,
	}
}

// Protection reads a branch's live rules, within 20 seconds: rulesets and classic protection,
// which GitHub keeps apart. An error means that they may forbid more than is returned.
func (r *Resolver) Protection(ctx context.Context, name Name, branch string) (Protection, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	var (
		rulesets, classic Protection
		both              errgroup.Group
	)
	both.Go(func() (err error) {
		rulesets, err = r.rulesets(ctx, name, branch)
		return err
	})
	both.Go(func() (err error) {
		classic, err = r.classic(ctx, name, branch)
		return err
	})
	err := both.Wait()
	return rulesets.and(classic), cause(err)
}

func (r *Resolver) rulesets(ctx context.Context, name Name, branch string) (Protection, error) {
	var p Protection
	path := fmt.Sprintf("repos/%s/rules/branches/%s", name.FullName(), url.PathEscape(branch))
	for page := 1; page != 0; {
		// go-github's own method reads one page, and fails on a type of rule that it does not know.
		var rules []struct{ Type string }
		resp, err := r.get(ctx, fmt.Sprintf("%s?per_page=100&page=%d", path, page), &rules)
		if login.LacksRulesets(r.site, err) {
			return p, nil
		}
		if err != nil {
			return p, err
		}
		for _, rule := range rules {
			switch rule.Type {
			case "update", "pull_request", "merge_queue",
				"required_status_checks", "required_deployments", "workflows", "code_scanning":
				p.Push = true
			case "non_fast_forward":
				p.Rewrite = true
			case "deletion":
				p.Delete = true
			}
		}
		page = resp.NextPage
	}
	return p, nil
}
