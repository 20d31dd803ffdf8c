// Package owners answers who owns the target of a write, what protects a
// branch, and whether the target may be written.
//
// A [Resolver] turns each [Target] into a [Place] by asking GitHub. Nothing is
// ever read out of a node ID: GitHub ignores the repository number inside it.
// A [Scope] then judges the places against the checkout and the policy.
package owners

import (
	"fmt"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/repo"
)

type (
	// A Name is a repository's Host, Owner and Repo. With no Repo, it names the owner.
	Name = repo.Name
	// A Site is one installation of GitHub, by its host name, such as "github.com".
	Site = login.Site
	// A Policy says what may be written besides the checkout owner's repositories.
	// The zero value holds the defaults, and its Allow method opens more targets.
	Policy = policy.Policy
	// A Decision is a refusal: its Rule, its Reason and its Hints on how to go on.
	Decision = decision.Decision
)

// ParseName reads a repository or an owner as a policy spells it: OWNER, OWNER/REPO,
// either of them after HOST/, or a URL. The host is github.com unless it is given.
func ParseName(s string) (Name, error) { return repo.ParsePattern(s, repo.PublicHost) }

// A Target is something that a write names.
type Target struct {
	Kind Kind
	Key  string
	// Merge asks for a pull request's merge state too. For a target that is a
	// repository, PullRequest says which one.
	Merge       bool
	PullRequest int
	// Head asks for the head branch of the pull request, which is named as for Merge.
	Head bool
	// Default asks for the default branch of a target whose Kind is Repository or RepositoryID.
	Default bool
	// Part narrows a target whose Kind is Repository or RepositoryID to one numbered thing in it. Its
	// place has the Number of the issue or pull request that this belongs to. It goes with none of the above,
	// except that PullRequest says whose review it is.
	Part Part
	// Authors asks who wrote a node or a Part, and who opened its pull request.
	Authors bool
}

// asksForState reports whether t asks for more than its owner, and so for something that can change at any moment.
func (t Target) asksForState() bool { return t.Merge || t.Head || t.Default }

// A Kind says how a target's Key names it.
type Kind int

// The ways to name a target.
const (
	Node         Kind = iota // a node ID
	Repository               // "owner/repo"
	RepositoryID             // a repository's number
	Owner                    // a login
	OwnerID                  // an organisation's number
	UserID                   // a user's number
	Gist                     // a gist's name
	Viewer                   // the token's own account; Key is empty
)

func (t Target) String() string {
	switch t.Kind {
	case RepositoryID:
		return "repository " + t.Key
	case OwnerID:
		return "organisation " + t.Key
	case UserID:
		return "user " + t.Key
	case Gist:
		return "gist " + t.Key
	case Viewer:
		return "the token's account"
	}
	return t.Key
}

// A Place is where a target lives now.
type Place struct {
	Target Target
	Name   Name   // empty for a type that has no path to an owner, or if Err is set
	Err    error  // why the owner, or what else the target asks for, could not be established
	Type   string // the GraphQL type of a node
	Number int    // of the issue or pull request that it is, or is part of
	Branch string // if it is a branch
	// Obstacle says what a merge at once would bypass. It is set only if Target.Merge is.
	Obstacle string
	// Head is the pull request's head, which may be in another owner's fork. It is set only if Target.Head is.
	Head Branch
	// DefaultBranch is set only if Target.Default is. An empty repository has none.
	DefaultBranch string
	// Authors is set only if Target.Authors is.
	Authors Authors

	permission string // the viewer's, on a repository; "" if GitHub reports none
	databaseID int64  // of a repository that was looked up by name
}

// The obstacles that callers tell apart.
const (
	// Behind is the obstacle that waiting does not remove.
	Behind = "is behind its base branch"
	// Undecided means that GitHub did not say within a few seconds whether anything is in the way.
	Undecided = "has a merge state that GitHub has not yet worked out"
)

func (p Place) String() string {
	switch {
	case p.Name.Owner == "":
		return p.Target.String()
	case p.Number != 0:
		return fmt.Sprintf("%s#%d", p.Name, p.Number)
	}
	return p.Name.String()
}
