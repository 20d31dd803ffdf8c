package review

import (
	"cmp"

	"github.com/shurcooL/githubv4"
)

// authored is embedded in the query for a comment or a review, and tells who wrote it.
type authored struct {
	Author struct {
		Login string
		Type  string `graphql:"__typename"`
	}
	AuthorAssociation githubv4.CommentAuthorAssociation
	ViewerDidAuthor   bool
}

// login is "ghost" for a deleted account, as on the page.
func (a authored) login() string { return cmp.Or(a.Author.Login, "ghost") }

func (a authored) isBot() bool { return a.Author.Type == "Bot" }

// isStranger reports whether the author is someone else with no role in the repository. To have
// contributed is no role. GitHub gives a bot none, but an app speaks only where it has been let in.
func (a authored) isStranger() bool {
	switch a.AuthorAssociation {
	case githubv4.CommentAuthorAssociationOwner, githubv4.CommentAuthorAssociationMember,
		githubv4.CommentAuthorAssociationCollaborator:
		return false
	}
	return !a.isBot() && !a.ViewerDidAuthor
}
