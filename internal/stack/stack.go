// Package stack tells, from a branch's pull requests, whether its work has merged. It does no I/O.
//
// The gate and the hook each ask GitHub for a branch's [PullRequestFields], and give the answer to [Merged].
package stack

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/route"
)

// The usual names of branches that go on after they have been merged.
const longLived = "{main,master,trunk,dev,devel,develop,development,next,stable,canary,beta,integration," +
	"qa,uat,stage,staging,preprod,prod,production,gh-pages,release,release-*,release/**,releases/**}"

// LongLived reports whether a branch's name says that it outlives its pull requests.
func LongLived(branch string) bool { return route.Match(longLived, strings.ToLower(branch)) }

// Newest holds the arguments of a GraphQL list of pull requests that give them as this package takes them.
const Newest = "first:20,orderBy:{field:CREATED_AT,direction:DESC}"

// PullRequestFields selects a [PullRequest] in GraphQL.
const PullRequestFields = "number state baseRefName headRefOid " +
	"baseRepository{nameWithOwner} headRepository{nameWithOwner}"

// A PullRequest is one whose head is the branch in question.
type PullRequest struct {
	Number                         int
	State, BaseRefName, HeadRefOid string
	BaseRepository, HeadRepository struct{ NameWithOwner string }
}

// Merged returns the pull request that ended a branch's work, given the branch's own, newest first.
// There is none while another is open, or if the branch has merged repeatedly, as a long-lived one does.
func Merged(own []PullRequest) (PullRequest, bool) {
	isOpen := func(pr PullRequest) bool { return pr.State == "OPEN" }
	merged := slices.DeleteFunc(slices.Clone(own), func(pr PullRequest) bool { return pr.State != "MERGED" })
	if len(merged) != 1 || slices.ContainsFunc(own, isOpen) {
		return PullRequest{}, false
	}
	return merged[0], true
}
