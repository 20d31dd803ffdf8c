package owners

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/safegh/safegh/internal/repo"
)

// An object is what a lookup's query learns of a target, but for its owner.
type object struct {
	Type   string `json:"__typename"`
	Number int

	// Of a repository.
	DatabaseID       int64
	ViewerPermission string
	DefaultBranchRef struct{ Name string }

	// Of a ref.
	Prefix, Name string

	// Of a pull request.
	State, MergeStateStatus string
	IsMergeQueueEnabled     bool
	HeadRefName             string
	HeadRepository          struct{ FullName string }

	// Of what is part of a conversation.
	URL         string
	Author      actor
	CommentedOn *object

	// PullRequest is the one that the target is part of, or the one that was asked of a repository.
	PullRequest *object
}

// read fills in p from the answer for its target, or returns what that answer lacks.
func (p *Place) read(answer json.RawMessage, site Site) error {
	var (
		found *object
		tree  any
	)
	if err := cmp.Or(json.Unmarshal(answer, &found), json.Unmarshal(answer, &tree)); err != nil {
		return fmt.Errorf("GitHub's answer cannot be read: %w", err)
	}
	if found == nil {
		return errNotFound
	}
	if owner := ownerIn(tree); owner != "" {
		p.Name = repo.FromFullName(string(site), owner)
	}
	p.Type = cmp.Or(p.Type, found.Type) // the second query for a node does not ask again
	p.permission = found.ViewerPermission
	p.databaseID = found.DatabaseID
	p.DefaultBranch = found.DefaultBranchRef.Name
	if found.Prefix == "refs/heads/" {
		p.Branch = found.Name
	}

	pullRequest := cmp.Or(found.PullRequest, found)
	p.Number = pullRequest.Number
	// GitHub rejects the merge of any other type of node.
	canBeMerged := p.Target.Kind != Node || p.Type == "PullRequest"
	if p.Target.Merge && canBeMerged {
		p.Obstacle = pullRequest.obstacle()
	}
	if p.Target.Authors {
		p.readAuthors(found, site)
	}
	if p.Target.Head {
		return p.setHead(site, pullRequest.HeadRepository.FullName, pullRequest.HeadRefName)
	}
	return nil
}

func (p *Place) setHead(site Site, fullName, branch string) error {
	if fullName == "" || branch == "" {
		return errors.New("GitHub names no head branch for it, as when a pull request's fork has been deleted")
	}
	p.Head = Branch{Repo: repo.FromFullName(string(site), fullName), Name: branch}
	return nil
}

// obstacle says what merging the pull request at once would bypass, or returns "".
func (o *object) obstacle() string {
	undecided := o.MergeStateStatus == "UNKNOWN" || o.MergeStateStatus == ""
	// GitHub never works out a state for these, and rejects their merge.
	over := o.State == "MERGED" || o.State == "CLOSED"
	switch {
	case undecided && over:
		return ""
	case o.IsMergeQueueEnabled:
		return "must go through a merge queue"
	case o.MergeStateStatus == "BLOCKED":
		return "is blocked by its base branch's rules"
	case o.MergeStateStatus == "BEHIND":
		return Behind
	case undecided:
		return Undecided
	}
	return ""
}

// ownerIn returns the "owner/repo" or login in a decoded answer. A query asks for
// one only at the end of the target's chain of parents, whose length depends on its type.
func ownerIn(value any) string {
	switch value := value.(type) {
	case []any:
		if len(value) > 0 {
			return ownerIn(value[0])
		}
	case map[string]any:
		for _, key := range []string{"nameWithOwner", "login"} {
			if name, ok := value[key].(string); ok {
				return name
			}
		}
		for _, parent := range value {
			if name := ownerIn(parent); name != "" {
				return name
			}
		}
	}
	return ""
}
