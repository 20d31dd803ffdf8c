package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/go-github/v66/github"

	"github.com/safegh/safegh/review/internal/cited"
)

const maxClaims = 500

// The verdicts on a claim.
const (
	Verified   = "verified"
	Incorrect  = "incorrect"
	Unresolved = "unresolved" // it could not be checked
)

// A Claim is one thing that a description cites.
type Claim struct {
	Kind     string // commit, number or path
	Text     string
	Verdict  string
	Evidence string
}

// A factCheck is the checking of one description.
type factCheck struct {
	*Client
	ref        Ref
	head, base string
	files      func() ([]*github.CommitFile, error)
	tree       func() *github.Tree
	// giveUp ends every later lookup.
	giveUp context.CancelCauseFunc
}

// A ruling is a verdict with its evidence. The zero value is for what turns out to be no claim.
type ruling struct{ verdict, evidence string }

func verified(evidence string) ruling   { return ruling{verdict: Verified, evidence: evidence} }
func incorrect(evidence string) ruling  { return ruling{verdict: Incorrect, evidence: evidence} }
func unresolved(evidence string) ruling { return ruling{verdict: Unresolved, evidence: evidence} }

// Claims checks that each commit, number and path in the description exists. It does not judge what is said of them.
func (c *Client) Claims(ctx context.Context, ref Ref) ([]Claim, error) {
	ref, err := c.numbered(ctx, ref)
	if err != nil {
		return nil, err
	}
	pr, err := queryPullRequest[struct {
		Body, HeadRefOid, BaseRefOid string
		Author                       struct{ Login string }
	}](ctx, c, ref, map[string]any{})
	if err != nil {
		return nil, err
	}
	citations := cited.In(pr.Body, ref.Repo)
	if len(citations) > maxClaims {
		return nil, fmt.Errorf("the description cites more than the limit of %d things", maxClaims)
	}
	// These bots copy in the notes of the project that they update.
	if sameLogin(pr.Author.Login, "dependabot") || sameLogin(pr.Author.Login, "renovate") {
		for i := range citations {
			citations[i].Doubt = "it may be from another project's notes"
		}
	}
	f := &factCheck{Client: c, ref: ref, head: pr.HeadRefOid, base: pr.BaseRefOid}
	return f.check(ctx, citations)
}

func (f *factCheck) check(ctx context.Context, citations []cited.Citation) ([]Claim, error) {
	ctx, f.giveUp = context.WithCancelCause(ctx)
	defer f.giveUp(nil)
	f.files = sync.OnceValues(func() ([]*github.CommitFile, error) {
		files, err := f.changedFiles(ctx, f.ref)
		return files, f.heed(err)
	})
	f.tree = sync.OnceValue(func() *github.Tree {
		tree, _, err := f.rest.Git.GetTree(ctx, f.ref.Repo.Owner, f.ref.Repo.Repo, f.head, true)
		if f.heed(err) != nil { // it only widens the search, so none is as good as a part
			return &github.Tree{Truncated: github.Bool(true)}
		}
		return tree
	})
	claims := []Claim{}
	for len(citations) > 0 { // one request for each kind of thing in each repository
		first := citations[0]
		alike := func(c cited.Citation) bool { return c.Kind == first.Kind && c.Repo == first.Repo }
		claims = append(claims, f.checkAlike(ctx, filter(citations, alike))...)
		citations = slices.DeleteFunc(citations, alike)
	}
	return claims, context.Cause(ctx)
}

// heed returns a lookup's error. Any other failure leaves one claim unresolved,
// but a silence ends the check, since each further claim could take as long.
func (f *factCheck) heed(err error) error {
	if quiet, ok := errors.AsType[silence](err); ok {
		f.giveUp(quiet)
	}
	return err
}

// checkAlike checks citations of one kind in one repository.
func (f *factCheck) checkAlike(ctx context.Context, group []cited.Citation) []Claim {
	answers, err := f.lookUp(ctx, group)
	var claims []Claim
	for i, c := range group {
		var r ruling
		if f.heed(err) != nil {
			r = unresolved(fmt.Sprintf("%s cannot be read: %v", c.Repo, err))
		} else {
			r = f.judge(ctx, c, answers[i])
		}
		if r.verdict == Incorrect && c.Doubt != "" {
			r = unresolved(r.evidence + ", but " + c.Doubt)
		}
		if r != (ruling{}) {
			claims = append(claims, Claim{Kind: string(c.Kind), Text: c.Text, Verdict: r.verdict, Evidence: r.evidence})
		}
	}
	return claims
}

func (f *factCheck) lookUp(ctx context.Context, group []cited.Citation) ([]found, error) {
	var (
		numbers     []int
		expressions []string // as git rev-parse takes them
	)
	for _, c := range group {
		switch c.Kind {
		case cited.Number:
			number, _ := strconv.Atoi(c.Key)
			numbers = append(numbers, number)
		case cited.Commit:
			expressions = append(expressions, c.Key)
		case cited.Path:
			expressions = append(expressions, f.revision(c)+":"+strings.TrimSuffix(c.Key, "/"))
		}
	}
	if numbers != nil {
		return findAll(ctx, f.Client, group[0].Repo, numberLookUp, numbers)
	}
	return findAll(ctx, f.Client, group[0].Repo, objectLookUp, expressions)
}

// revision returns where a path is looked for.
func (f *factCheck) revision(c cited.Citation) string { return cmp.Or(c.At, f.head) }

func (f *factCheck) judge(ctx context.Context, c cited.Citation, answer found) ruling {
	switch c.Kind {
	case cited.Number:
		return f.judgeNumber(ctx, c, answer)
	case cited.Commit:
		return judgeCommit(c, answer)
	}
	return f.judgePath(ctx, c, answer)
}

func judgeCommit(c cited.Citation, answer found) ruling {
	switch answer.Type {
	case "Commit":
		return verified("a commit: " + answer.MessageHeadline)
	case "":
		return incorrect(fmt.Sprintf("%s has no such commit", c.Repo))
	}
	return verified("a " + strings.ToLower(answer.Type) + ", and not a commit")
}

func short(revision string) string {
	if cited.IsHash(revision) {
		return revision[:7]
	}
	return revision
}

func (f *factCheck) judgeNumber(ctx context.Context, c cited.Citation, answer found) ruling {
	if answer.Type == "" { // discussions are numbered with them
		number, _ := strconv.Atoi(c.Key)
		discussions, err := findAll(ctx, f.Client, c.Repo, discussionLookUp, []int{number})
		if f.heed(err) != nil {
			return unresolved("it is no issue or pull request, and discussions cannot be read: " + err.Error())
		}
		if answer = discussions[0]; answer.Title == "" {
			return incorrect(fmt.Sprintf("%s has no issue or pull request %s", c.Repo, c.Key))
		}
	}
	what := "a discussion"
	switch answer.Type {
	case "Issue":
		what = "an issue"
	case "PullRequest":
		what = "a pull request, " + strings.ToLower(answer.State)
	}
	if c.Called != "" && c.Called != answer.Type {
		return incorrect("it is " + what + ": " + answer.Title)
	}
	return verified(what + ": " + answer.Title)
}
