package review

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shurcooL/githubv4"

	"github.com/safegh/safegh/review/internal/overview"
	"github.com/safegh/safegh/review/internal/prose"
)

// A verdict is one submitted review.
type verdict struct {
	author, state, commit, body, url string
	own                              bool

	said remark
	// GitHub also makes a review of each reply in a thread, and of the author's own comments.
	isConversation bool
}

// failed is the state of the review that Copilot leaves in place of one, as when a quota is used up.
const failed = "FAILED"

func isFailure(author, body string) bool {
	if !sameLogin(author, copilot) {
		return false
	}
	opening := prose.Fold(prose.Gist(body, 80))
	return strings.HasPrefix(opening, "copilot ") &&
		(strings.Contains(opening, "unable to review") || strings.Contains(opening, "wasn't able to review"))
}

// assessment returns the verdict with which Copilot opens a review, or "".
func (v verdict) assessment() string {
	if !sameLogin(v.author, copilot) {
		return ""
	}
	return overview.Verdict(v.body)
}

// verdicts returns the reviews that judge the pull request, oldest first.
func (c *Client) verdicts(ctx context.Context, ref Ref) ([]verdict, error) {
	all, err := c.reviews(ctx, ref)
	return judging(all), err
}

func judging(reviews []verdict) []verdict {
	return filter(reviews, func(v verdict) bool { return !v.isConversation })
}

// reviews returns all that have been submitted, oldest first.
func (c *Client) reviews(ctx context.Context, ref Ref) (all []verdict, err error) {
	type node struct {
		Author  struct{ Login string }
		Reviews struct {
			Nodes []struct {
				remarkNode
				State       string
				SubmittedAt time.Time
				Commit      struct{ Oid string }
				Comments    struct {
					Nodes []struct{ ReplyTo struct{ URL string } }
				} `graphql:"comments(first: 1)"`
			}
			PageInfo pageInfo
		} `graphql:"reviews(first: 100, after: $after)"`
	}
	err = eachPage(nil, func(after *githubv4.String) (pageInfo, error) {
		pr, err := queryPullRequest[node](ctx, c, ref, map[string]any{"after": after})
		if err != nil {
			return pageInfo{}, err
		}
		for _, r := range pr.Reviews.Nodes {
			if r.State == "PENDING" {
				continue
			}
			isReply := r.Body == "" && len(r.Comments.Nodes) > 0 && r.Comments.Nodes[0].ReplyTo.URL != ""
			if r.State == "COMMENTED" && isFailure(r.Author.Login, r.Body) {
				r.State = failed
			}
			r.CreatedAt = cmp.Or(r.SubmittedAt, r.CreatedAt) // nobody saw it as a draft
			said := r.remark(pr.Author.Login)
			said.review = r.State
			all = append(all, verdict{
				author: r.login(), own: r.ViewerDidAuthor,
				state: r.State, commit: r.Commit.Oid, body: r.Body, url: r.URL,
				said: said, isConversation: r.State == "COMMENTED" && (isReply || said.byAuthor),
			})
		}
		return pr.Reviews.PageInfo, nil
	})
	return all, err
}

const unnamedTeam = "a team"

// A query that mentions a team's fields fails whole for a token without read:org, so there are two forms of it.
type (
	namedTeam struct{ CombinedSlug string }
	anyTeam   struct {
		Type string `graphql:"__typename"`
	}
)

func (t namedTeam) name() string { return t.CombinedSlug }
func (anyTeam) name() string     { return "" }

// requested returns whose review is asked for.
func (c *Client) requested(ctx context.Context, ref Ref) ([]string, error) {
	logins, err := requestedWith[anyTeam](ctx, c, ref)
	if slices.Contains(logins, unnamedTeam) {
		if named, err := requestedWith[namedTeam](ctx, c, ref); err == nil {
			return named, nil
		}
	}
	return logins, err
}

func requestedWith[Team interface{ name() string }](ctx context.Context, c *Client, ref Ref) ([]string, error) {
	pr, err := queryPullRequest[struct {
		ReviewRequests struct {
			Nodes []struct {
				RequestedReviewer struct {
					User struct{ Login string } `graphql:"... on User"`
					Bot  struct{ Login string } `graphql:"... on Bot"`
					Team Team                   `graphql:"... on Team"`
				}
			}
		} `graphql:"reviewRequests(first: 100)"` // GitHub allows no more
	}](ctx, c, ref, map[string]any{})
	if err != nil {
		return nil, err
	}
	var logins []string
	for _, n := range pr.ReviewRequests.Nodes {
		who := n.RequestedReviewer
		logins = append(logins, cmp.Or(who.User.Login, who.Bot.Login, who.Team.name(), unnamedTeam))
	}
	return logins, nil
}
