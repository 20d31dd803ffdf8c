package owners

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/repo"
)

// GitHub's limit for nodes(ids:).
const batchSize = 100

// How many questions one query carries.
const maxRiders = 50

// GitHub rejects a whole query that mentions a type which the token's scopes do
// not cover, or which an older Enterprise Server lacks. So the first lookup names
// only these, which every token can read everywhere. Any other type gets a second lookup.
var commonTypes = []struct {
	name string
	also string // what is worth knowing of it besides its owner
}{
	{name: "Repository"},
	{name: "Issue", also: "number"},
	{name: "PullRequest", also: "number"},
	{name: "IssueComment"},
	{name: "PullRequestReview", also: "pullRequest{number}"},
	{name: "PullRequestReviewComment", also: "pullRequest{number}"},
	{name: "PullRequestReviewThread", also: "pullRequest{number}"},
	{name: "Label"},
	{name: "Milestone"},
	{name: "Release"},
	{name: "Ref", also: "prefix name"},
	{name: "Commit"},
	{name: "Discussion"},
	{name: "DiscussionCategory"},
	{name: "DiscussionComment"},
}

// Enterprise Servers without merge queues lack this field.
const queueField = "isMergeQueueEnabled"

// lookUp asks GitHub for each place's Target, and fills in the rest of the place. The riders go with its first query.
func (r *Resolver) lookUp(ctx context.Context, places []*Place, riders ...*rider) {
	var byGraphQL []*Place
	for _, p := range places {
		if p.Target.Part != (Part{}) {
			p.Err = r.lookUpPart(ctx, p)
			continue
		}
		switch p.Target.Kind {
		case Owner:
			p.Name = Name{Host: string(r.site), Owner: p.Target.Key}
		case RepositoryID, OwnerID, UserID, Gist:
			r.lookUpByREST(ctx, p)
			if p.Err == nil && p.Target.asksForState() {
				byGraphQL = append(byGraphQL, p)
			}
		default:
			byGraphQL = append(byGraphQL, p)
		}
	}
	var carried []*rider
	if len(byGraphQL) > 0 {
		first := min(len(riders), maxRiders)
		carried, riders = riders[:first], riders[first:]
	}
	for batch := range slices.Chunk(byGraphQL, batchSize) {
		r.lookUpBatch(ctx, batch, carried)
		carried = nil
	}
	for batch := range slices.Chunk(riders, maxRiders) {
		r.lookUpBatch(ctx, nil, batch)
	}
	for _, p := range byGraphQL {
		if barred(p.Err) {
			r.lookUpPastGraphQL(ctx, p)
		}
	}
	for _, p := range places {
		if p.Err != nil {
			*p = Place{Target: p.Target, Type: p.Type, Err: p.Err}
		}
	}
}

// lookUpBatch asks one query, and asks it in parts if GitHub rejects it. Each place and rider holds its own error.
func (r *Resolver) lookUpBatch(ctx context.Context, places []*Place, riders []*rider) {
	err := r.ask(ctx, firstQuery(places, queueField).with(riders))
	if err != nil && strings.Contains(err.Error(), queueField) {
		err = r.ask(ctx, firstQuery(places, "").with(riders))
	}
	if rejected(err) && len(riders) > 0 && len(places)+len(riders) > 1 {
		var parts errgroup.Group
		parts.SetLimit(concurrentQueries)
		parts.Go(func() error { r.lookUpBatch(ctx, places, nil); return nil })
		for _, alone := range riders {
			parts.Go(func() error { return r.ask(ctx, newQuery().with([]*rider{alone})) })
		}
		_ = parts.Wait()
		return
	}
	if login.Passing(err) && len(riders) > 0 && len(places) > 0 { // a heavy question may be what timed out
		r.lookUpBatch(ctx, places, nil)
		return
	}
	r.lookUpRareTypes(ctx, places)
}

// lookUpByREST finds the owner of a target that GraphQL has no way to name.
func (r *Resolver) lookUpByREST(ctx context.Context, p *Place) {
	var (
		answer struct {
			FullName string `json:"full_name"`
			Login    string
			Owner    struct{ Login string }
		}
		collection string
		name       *string // the field of the answer that names the place
	)
	switch p.Target.Kind {
	case RepositoryID:
		collection, name = "repositories/", &answer.FullName
	case OwnerID:
		collection, name = "organizations/", &answer.Login
	case UserID:
		collection, name = "user/", &answer.Login
	default:
		collection, name = "gists/", &answer.Owner.Login
		p.Type = "Gist"
	}
	_, err := r.get(ctx, collection+url.PathEscape(p.Target.Key), &answer)
	switch {
	case err != nil:
		p.Err = cause(err)
	case *name == "":
		p.Err = errNotFound
	default:
		p.Name = repo.FromFullName(string(r.site), *name)
	}
}

// firstQuery asks for repositories, the viewer and the common types of node.
// queue is queueField, or "" to leave it out.
func firstQuery(places []*Place, queue string) *query {
	q, anyNode := newQuery(), commonNodeFields()
	for _, p := range places {
		ofPullRequest := pullRequestFields(p.Target, queue)
		switch {
		case p.Target.Kind == Viewer:
			q.add("viewer{login}", p)
		case p.Target.Kind != Node:
			q.add(repositoryField(q, p, ofPullRequest), p)
		default:
			q.addNode(anyNode+askedOfNode(p.Target, ofPullRequest), p)
		}
	}
	return q
}

// askedOfNode returns what the target asks for besides a node's owner, or "".
func askedOfNode(target Target, ofPullRequest string) (fields string) {
	if ofPullRequest != "" {
		fields += " ...on PullRequest{" + ofPullRequest + "}"
	}
	if target.Authors {
		fields += authorsFields
	}
	return fields
}

func commonNodeFields() string {
	fields := "__typename ...on RepositoryOwner{login}"
	for _, common := range commonTypes {
		path, _ := ownerPaths.Get(common.name)
		fields += fmt.Sprintf(" ...on %s{%s %s}", common.name, path, common.also)
	}
	return fields
}

// pullRequestFields returns what the target asks of a pull request, or "".
func pullRequestFields(target Target, queue string) string {
	var fields []string
	if target.Merge {
		fields = append(fields, "state mergeStateStatus", queue)
	}
	if target.Head {
		// Without the alias, ownerIn could take the head's owner for the pull request's.
		fields = append(fields, "headRefName headRepository{fullName:nameWithOwner}")
	}
	return strings.Join(fields, " ")
}

func repositoryField(q *query, p *Place, ofPullRequest string) string {
	fields := "databaseId nameWithOwner viewerPermission"
	if p.Target.Default {
		fields += " defaultBranchRef{name}"
	}
	if ofPullRequest != "" {
		number := q.variable("Int!", p.Target.PullRequest)
		fields += fmt.Sprintf(" pullRequest(number:%s){number %s}", number, ofPullRequest)
	}
	name := cmp.Or(p.Name, repo.FromFullName("", p.Target.Key)) // REST has named one that was given by its number
	owner, repository := q.variable("String!", name.Owner), q.variable("String!", name.Repo)
	return fmt.Sprintf("repository(owner:%s,name:%s){%s}", owner, repository, fields)
}

// lookUpRareTypes finds the owners of the nodes of which the first query learned only the type.
func (r *Resolver) lookUpRareTypes(ctx context.Context, places []*Place) {
	q := newQuery()
	var rare []*Place
	for _, p := range places {
		path, listed := ownerPaths.Get(p.Type)
		ownerless := listed && path == ""
		if p.Err != nil || p.Name.Owner != "" || ownerless {
			continue
		}
		// A type newer than the table most likely has this field, and is refused if not.
		path = cmp.Or(path, "repository{nameWithOwner}")
		q.addNode(fmt.Sprintf("...on %s{%s}", p.Type, path), p)
		rare = append(rare, p)
	}
	_ = r.ask(ctx, q) // each place holds the error
	for _, p := range rare {
		if p.Err == nil && p.Name.Owner == "" {
			p.Err = fmt.Errorf("GitHub names no owner for this %s", p.Type)
		}
	}
}
