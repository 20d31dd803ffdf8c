package owners

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/safegh/safegh/internal/repo"
)

// A Part is something in a repository that REST names by a number. The zero value is none.
type Part struct {
	Kind   PartKind
	Number string
}

// A PartKind says what a part's Number counts.
type PartKind int

// The kinds of part.
const (
	IssuePart         PartKind = iota + 1 // an issue, or a pull request taken as one
	PullRequestPart                       // a pull request
	IssueCommentPart                      // a comment on either
	ReviewCommentPart                     // a comment in a review thread
	ReviewPart                            // a review of the target's PullRequest
)

// path returns where REST has the part, below its repository.
func (p Part) path(pullRequest int) string {
	number := url.PathEscape(p.Number)
	switch p.Kind {
	case IssuePart:
		return "issues/" + number
	case PullRequestPart:
		return "pulls/" + number
	case IssueCommentPart:
		return "issues/comments/" + number
	case ReviewCommentPart:
		return "pulls/comments/" + number
	default:
		return fmt.Sprintf("pulls/%d/reviews/%s", pullRequest, number)
	}
}

// Authors says whose a place in a conversation is. A login is empty if the account is gone, and a bot's ends in [bot].
type Authors struct {
	// Writer wrote the issue, pull request, comment or review itself.
	Writer string
	// Opener opened the pull request that it is or is part of, from a branch of
	// HeadRepo. Both are empty for an issue, and HeadRepo for a fork that is gone.
	Opener   string
	HeadRepo Name
}

// What a lookup asks of a node for its [Authors]. The aliases keep ownerIn from taking a login for
// the owner, and keep apart two fields of one name of which only one can be null.
const (
	writerFields  = "author{__typename handle:login}"
	openerFields  = "number " + writerFields + " headRepository{fullName:nameWithOwner}"
	authorsFields = " ...on Issue{" + writerFields + "}" +
		" ...on PullRequest{" + openerFields + "}" +
		" ...on IssueComment{url " + writerFields + " commentedOn:pullRequest{" + openerFields + "}}" +
		" ...on PullRequestReview{" + writerFields + " pullRequest{" + openerFields + "}}" +
		" ...on PullRequestReviewComment{" + writerFields + " pullRequest{" + openerFields + "}}" +
		" ...on PullRequestReviewThread{pullRequest{" + openerFields + "}}"
)

// An actor is an author, as GraphQL shows one.
type actor struct {
	Type   string `json:"__typename"`
	Handle string
}

// login returns the name that REST gives the actor, and that GraphQL gives it as the viewer.
func (a actor) login() string {
	if a.Type == "Bot" {
		return a.Handle + "[bot]"
	}
	return a.Handle
}

// readAuthors fills in p from the answer to authorsFields.
func (p *Place) readAuthors(found *object, site Site) {
	p.Authors.Writer = found.Author.login()
	pullRequest := found.PullRequest
	switch found.Type {
	case "PullRequest":
		pullRequest = found
	case "IssueComment":
		pullRequest = found.CommentedOn
		p.Number = repo.NumberInLink(found.URL)
	}
	if pullRequest != nil {
		p.Authors.setOpener(site, pullRequest.Author.login(), pullRequest.HeadRepository.FullName)
	}
}

func (a *Authors) setOpener(site Site, login, headRepo string) {
	a.Opener = login
	if headRepo != "" {
		a.HeadRepo = repo.FromFullName(string(site), headRepo)
	}
}

// lookUpPart finds the issue or pull request of a target's Part. Only REST knows those numbers.
func (r *Resolver) lookUpPart(ctx context.Context, p *Place) error {
	var post restPost
	if _, err := r.get(ctx, repositoryPath(p.Target)+"/"+p.Target.Part.path(p.Target.PullRequest), &post); err != nil {
		return cause(err)
	}
	// The link is the one field that every kind of part has, and it shows where a transferred issue is now.
	name, err := repo.Parse(post.Link, string(r.site))
	if p.Number = repo.NumberInLink(post.Link); err != nil || p.Number == 0 {
		return errNotFound
	}
	p.Name = repo.FromFullName(string(r.site), name.FullName())
	if !p.Target.Authors {
		return nil
	}

	p.Authors.Writer = post.User.Login
	if post.Head == nil && strings.Contains(post.Link, fmt.Sprintf("/%s/pull/%d", name.FullName(), p.Number)) {
		if post, err = r.readPullRequest(ctx, Target{Kind: Repository, Key: name.FullName()}, p.Number); err != nil {
			return err
		}
	}
	if post.Head != nil {
		p.Authors.setOpener(r.site, post.User.Login, post.Head.Repo.FullName)
	}
	return nil
}

// CoversConversation reports whether the conversation that place is part of may be written, even if its
// repository may not. That is so if it has been allowed by its number, or if it is of a pull request that
// the checkout's work has opened. The place must have been looked up with its Authors.
func (s Scope) CoversConversation(place Place) bool {
	if place.Err != nil || place.Number == 0 {
		return false
	}
	return s.policy().AllowsConversation(place.Name, place.Number) || s.opened(place)
}

// opened reports whether the viewer opened place's pull request, from a repository of the
// checkout's owner, or from the viewer's own fork of a checkout that can only be read.
func (s Scope) opened(place Place) bool {
	if !s.IsViewer(place.Authors.Opener) {
		return false
	}
	if owner, confersOwner := s.Owner(); confersOwner {
		return owner.Covers(place.Authors.HeadRepo)
	}
	isClone := !s.Brokered && s.NoCheckout == nil && s.Live != nil && s.Live.Name.Covers(place.Name)
	return isClone && s.Viewer.Name.Covers(place.Authors.HeadRepo)
}

// IsViewer reports whether login is known to be the account that writes.
func (s Scope) IsViewer(login string) bool {
	return login != "" && strings.EqualFold(login, s.Viewer.Name.Owner)
}
