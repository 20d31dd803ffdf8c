package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/shurcooL/githubv4"
)

// likelyPullRequests is how many open ones of a branch's name have their threads read ahead.
const likelyPullRequests = 3

type commentNode struct {
	authored
	Body      string
	URL       string
	CreatedAt time.Time
	State     githubv4.PullRequestReviewCommentState
}

type commentPage struct {
	Nodes    []commentNode
	PageInfo pageInfo
}

type pullRequestNode struct {
	ID, HeadRefOid string
	Number         int
	Reviews        struct {
		Nodes []struct {
			State githubv4.PullRequestReviewState
		}
	} `graphql:"reviews(states: [PENDING], last: 1)"` // GitHub shows a draft only to its author
	ReviewThreads struct {
		Nodes []struct {
			ID, Path                                         string
			Line, OriginalLine, StartLine, OriginalStartLine int
			IsResolved, IsOutdated                           bool
			Comments                                         commentPage `graphql:"comments(first: 100)"`
			First                                            struct {
				Nodes []struct{ DiffHunk string }
			} `graphql:"opening: comments(first: 1) @include(if: $hunks)"`
		}
		PageInfo pageInfo
	} `graphql:"reviewThreads(first: 100, after: $after)"`
}

// Load reads a pull request's threads and their comments, each list to its end.
// It takes one request for each hundred threads.
func (c *Client) Load(ctx context.Context, ref Ref) (*PullRequest, error) {
	return c.load(ctx, ref, false)
}

// LoadWithHunks is Load that also fills in each thread's Hunk.
func (c *Client) LoadWithHunks(ctx context.Context, ref Ref) (*PullRequest, error) {
	return c.load(ctx, ref, true)
}

func (c *Client) load(ctx context.Context, ref Ref, hunks bool) (_ *PullRequest, err error) {
	readAt := time.Now()
	var node *pullRequestNode
	if ref.Number == 0 {
		if ref.Number, node, err = c.findByHead(ctx, ref, likelyPullRequests, hunks); err != nil {
			return nil, err
		}
	}
	pr := &PullRequest{Repo: ref.Repo, Number: ref.Number, readAt: readAt}
	err = eachPage(nil, func(after *githubv4.String) (_ pageInfo, err error) {
		if node == nil || after != nil {
			variables := map[string]any{"after": after, "hunks": githubv4.Boolean(hunks)}
			node, err = queryPullRequest[pullRequestNode](ctx, c, ref, variables)
			if err != nil {
				return pageInfo{}, err
			}
		}
		return node.ReviewThreads.PageInfo, c.add(ctx, pr, node)
	})
	if err != nil {
		return nil, err
	}
	return pr, nil
}

// numbered returns ref with the number of its branch's pull request.
func (c *Client) numbered(ctx context.Context, ref Ref) (_ Ref, err error) {
	if ref.Number == 0 {
		ref.Number, _, err = c.findByHead(ctx, ref, 1, false)
	}
	return ref, err
}

// findByHead picks a branch's pull request as gh does: the newest that is open,
// else the newest. The threads of the likely ones come along, to save a request.
func (c *Client) findByHead(ctx context.Context, ref Ref, ahead int, hunks bool) (int, *pullRequestNode, error) {
	type candidate struct {
		Number              int
		State               githubv4.PullRequestState
		IsCrossRepository   bool
		HeadRepositoryOwner struct{ Login string }
	}
	var q struct {
		Repository struct {
			DefaultBranchRef struct{ Name string }
			All              struct {
				Nodes []candidate
			} `graphql:"all: pullRequests(headRefName: $head, first: 30, orderBy: $newest)"`
			Likely struct {
				Nodes []*pullRequestNode
			} `graphql:"likely: pullRequests(headRefName: $head, states: [OPEN], first: $ahead, orderBy: $newest)"`
		} `graphql:"repository(owner: $owner, name: $name)"`
	}
	variables := repoVariables(ref.Repo, map[string]any{
		"head":   githubv4.String(ref.head),
		"ahead":  githubv4.Int(ahead),
		"hunks":  githubv4.Boolean(hunks),
		"after":  (*githubv4.String)(nil),
		"newest": githubv4.IssueOrder{Field: githubv4.IssueOrderFieldCreatedAt, Direction: githubv4.OrderDirectionDesc},
	})
	if err := c.graphql.Query(ctx, &q, variables); err != nil {
		return 0, nil, fmt.Errorf("finding the pull request of %s in %s: %w", ref.head, ref.Repo, plain(err))
	}
	var open, ended int
	for _, pr := range q.Repository.All.Nodes {
		inBase := !pr.IsCrossRepository && (ref.headOwner == "" || strings.EqualFold(ref.headOwner, ref.Repo.Owner))
		ofNamedOwner := ref.headOwner != "" && strings.EqualFold(pr.HeadRepositoryOwner.Login, ref.headOwner)
		switch {
		case !inBase && !ofNamedOwner: // another owner's branch of the same name
		case pr.State == githubv4.PullRequestStateOpen:
			open = cmp.Or(open, pr.Number)
		case ref.head != q.Repository.DefaultBranchRef.Name: // an old one from the default branch is not what anyone means
			ended = cmp.Or(ended, pr.Number)
		}
	}
	number := cmp.Or(open, ended)
	if number == 0 {
		return 0, nil, fmt.Errorf("no pull request found for the branch %s in %s", ref.head, ref.Repo)
	}
	for _, pr := range q.Repository.Likely.Nodes {
		if pr != nil && pr.Number == number {
			return number, pr, nil
		}
	}
	return number, nil, nil
}

func (c *Client) add(ctx context.Context, pr *PullRequest, node *pullRequestNode) error {
	pr.id, pr.head = node.ID, node.HeadRefOid
	for _, review := range node.Reviews.Nodes {
		pr.pendingReview = pr.pendingReview || review.State == githubv4.PullRequestReviewStatePending
	}
	for _, n := range node.ReviewThreads.Nodes {
		t := &Thread{
			Path: n.Path, Line: n.Line, IsResolved: n.IsResolved, IsOutdated: n.IsOutdated,
			id: n.ID, startLine: n.StartLine, readAt: pr.readAt,
		}
		if t.Line == 0 { // an outdated thread has no line in the head
			t.Line, t.startLine = n.OriginalLine, n.OriginalStartLine
		}
		t.addComments(n.Comments.Nodes)
		for _, first := range n.First.Nodes {
			t.Hunk = first.DiffHunk
		}
		if page := n.Comments.PageInfo; page.HasNextPage {
			if err := c.readThread(ctx, t, &page.EndCursor); err != nil {
				return fmt.Errorf("reading the thread at %s: %w", t.Place(), err)
			}
		}
		pr.Threads = append(pr.Threads, t)
	}
	return nil
}

// readThread brings t up to date, adding its comments from the cursor on.
func (c *Client) readThread(ctx context.Context, t *Thread, after *githubv4.String) error {
	return eachPage(after, func(after *githubv4.String) (pageInfo, error) {
		var q struct {
			Node struct {
				Thread struct {
					IsResolved bool
					Comments   commentPage `graphql:"comments(first: 100, after: $after)"`
				} `graphql:"... on PullRequestReviewThread"`
			} `graphql:"node(id: $id)"`
		}
		err := c.graphql.Query(ctx, &q, map[string]any{"id": githubv4.ID(t.id), "after": after})
		if err != nil {
			return pageInfo{}, plain(err)
		}
		if after == nil {
			t.Comments = nil
		}
		t.IsResolved = q.Node.Thread.IsResolved
		t.addComments(q.Node.Thread.Comments.Nodes)
		return q.Node.Thread.Comments.PageInfo, nil
	})
}

func (t *Thread) addComments(nodes []commentNode) {
	t.commentsChanged()
	for _, n := range nodes {
		t.Comments = append(t.Comments, Comment{
			Author: n.login(), Body: n.Body, URL: n.URL, CreatedAt: n.CreatedAt, IsStranger: n.isStranger(),
			own: n.ViewerDidAuthor, pending: n.State == githubv4.PullRequestReviewCommentStatePending,
		})
	}
}
