package owners

import (
	"context"
	"fmt"
	"net/url"

	"github.com/safegh/safegh/internal/repo"
)

// A restRepository is a repository as REST shows it.
type restRepository struct {
	ID            int64
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
	Permissions   struct{ Admin, Maintain, Push, Triage, Pull bool }
}

// permission returns the viewer's as GraphQL names it. An App's token is shown none, not even to pull.
func (r restRepository) permission() string {
	switch may := r.Permissions; {
	case may.Admin:
		return "ADMIN"
	case may.Maintain:
		return "MAINTAIN"
	case may.Push:
		return "WRITE"
	case may.Triage:
		return "TRIAGE"
	case may.Pull:
		return "READ"
	}
	return ""
}

// A restPost is an issue, a pull request, a comment or a review as REST shows it.
type restPost struct {
	Link string `json:"html_url"`
	User struct{ Login string }
	// Head is set for a pull request that was read as one.
	Head *struct {
		Ref  string
		Repo restRepository
	}
}

// repositoryPath returns where REST has a target whose Kind is Repository or RepositoryID.
func repositoryPath(t Target) string {
	if t.Kind == RepositoryID {
		return "repositories/" + url.PathEscape(t.Key)
	}
	name := repo.FromFullName("", t.Key)
	return "repos/" + url.PathEscape(name.Owner) + "/" + url.PathEscape(name.Repo)
}

// lookUpPastGraphQL asks REST for a place that GraphQL has turned away. Where REST
// cannot say all that the target asks for, the place keeps its error.
func (r *Resolver) lookUpPastGraphQL(ctx context.Context, p *Place) {
	isRepository := p.Target.Kind == Repository || p.Target.Kind == RepositoryID
	var err error
	switch {
	case p.Target.Kind == Viewer:
		err = r.readViewer(ctx, p)
	case isRepository && !p.Target.Merge: // REST does not say whether a merge must go through a queue
		err = r.readRepository(ctx, p)
	default:
		return
	}
	losesSignOn := err != nil && signOnOf(err) == "" && signOnOf(p.Err) != ""
	if !losesSignOn {
		p.Err = err
	}
}

func (r *Resolver) readViewer(ctx context.Context, p *Place) error {
	var viewer struct{ Login string }
	if _, err := r.get(ctx, "user", &viewer); err != nil {
		return cause(err)
	}
	return p.setName(r.site, viewer.Login)
}

func (r *Resolver) readRepository(ctx context.Context, p *Place) error {
	var found restRepository
	if _, err := r.get(ctx, repositoryPath(p.Target), &found); err != nil {
		return cause(err)
	}
	p.databaseID, p.permission = found.ID, found.permission()
	if p.Target.Default {
		p.DefaultBranch = found.DefaultBranch
	}
	if p.Target.Head {
		pullRequest, err := r.readPullRequest(ctx, p.Target, p.Target.PullRequest)
		if err != nil {
			return err
		}
		p.Number = p.Target.PullRequest
		if err := p.setHead(r.site, pullRequest.Head.Repo.FullName, pullRequest.Head.Ref); err != nil {
			return err
		}
	}
	return p.setName(r.site, found.FullName)
}

// readPullRequest returns a post whose Head is set.
func (r *Resolver) readPullRequest(ctx context.Context, repository Target, number int) (restPost, error) {
	var post restPost
	if _, err := r.get(ctx, fmt.Sprintf("%s/pulls/%d", repositoryPath(repository), number), &post); err != nil {
		return post, cause(err)
	}
	if post.Head == nil {
		return post, errNotFound
	}
	return post, nil
}

func (p *Place) setName(site Site, fullName string) error {
	if fullName == "" {
		return errNotFound
	}
	p.Name = repo.FromFullName(string(site), fullName)
	return nil
}
