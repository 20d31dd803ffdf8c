package merging

import (
	"fmt"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/stack"
	"github.com/safegh/safegh/owners"
)

// A branch is GitHub's answer to branchFields. Its name is empty if there is no such branch.
type branch struct {
	Name   string
	Target struct{ Oid string }
	Own    struct{ Nodes []ownPullRequest } `json:"associatedPullRequests"`
}

// An ownPullRequest is one whose head is the branch.
type ownPullRequest struct {
	stack.PullRequest
	BaseRef branch
}

// branchFields selects a branch, and the one below it in its stack.
var branchFields = withOwnPullRequests("baseRef{" + withOwnPullRequests("") + "}")

func withOwnPullRequests(more string) string {
	const format = "name target{oid} associatedPullRequests(%s){nodes{%s %s}}"
	return fmt.Sprintf(format, stack.Newest, stack.PullRequestFields, more)
}

// A repository is what the rules need to know of a branch's.
type repository struct {
	DefaultBranchRef struct{ Name string }
}

const repositoryFields = "defaultBranchRef{name}"

// A namedBranch is GitHub's answer to ofBranch.
type namedBranch struct {
	repository
	Ref branch
}

// ofBranch asks about a branch of the repository that a target is, or is in, and for more of that repository.
func ofBranch(target owners.Target, name, more string) owners.Question {
	var about owners.Subject
	switch target.Kind {
	case owners.Node:
		about.Node = target.Key
	case owners.RepositoryID:
		about.Node = write.LegacyID("Repository", target.Key)
	default:
		about.Repository = target.Key
	}
	ref := fmt.Sprintf("ref(qualifiedName:%s){%s}", owners.Quote("refs/heads/"+name), branchFields)
	return owners.Question{About: about, Of: owners.Home, Fields: repositoryFields + " " + ref + " " + more}
}

// ended returns the pull request that has merged all there is on b, unless b is meant to go on.
func (r repository) ended(b branch) (stack.PullRequest, bool) {
	if b.Name == r.DefaultBranchRef.Name || stack.LongLived(b.Name) {
		return stack.PullRequest{}, false
	}
	var own []stack.PullRequest
	for _, pr := range b.Own.Nodes {
		own = append(own, pr.PullRequest)
	}
	merged, ok := stack.Merged(own)
	return merged, ok && merged.HeadRefOid == b.Target.Oid
}

// successor returns the base for the pull requests that are stacked on b: the nearest
// branch below it that goes on, or else the default branch.
func (r repository) successor(b branch) string {
	for _, pr := range b.Own.Nodes {
		if pr.BaseRepository != pr.HeadRepository || pr.BaseRef.Name == "" {
			continue
		}
		if _, isOver := r.ended(pr.BaseRef); isOver {
			return r.successor(pr.BaseRef)
		}
		return pr.BaseRef.Name
	}
	return r.DefaultBranchRef.Name
}
