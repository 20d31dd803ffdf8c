package review

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shurcooL/githubv4"

	"github.com/safegh/safegh/review/internal/prose"
)

// A Conversation is what has been said outside the threads, in comments and in the text of reviews.
// A reply in a thread answers none of it.
type Conversation struct {
	// Comments are people's since the author last spoke or pushed: newest first, and strangers' last.
	Comments []Comment `json:"comments"`
	// Unanswered are those of them, oldest first, by people with a role who have not approved since.
	Unanswered []Comment `json:"unanswered"`
	// BeforePush are those that would be unanswered, had the author not pushed since. They hold nothing up.
	BeforePush []Comment `json:"beforePush"`
	// Bots and Minimized count what Comments leaves out.
	Bots      int `json:"bots"`
	Minimized int `json:"minimized"`
}

// Gist returns the start of the comment, on one printable line.
func (c Comment) Gist(limit int) string { return prose.Gist(c.Body, limit) }

// A remark is a comment in the conversation, or the text of a review.
type remark struct {
	Comment
	at                           time.Time // when it was written, or last edited by anyone but the author
	review                       string    // the state of the review, if it is one
	byAuthor, byBot, isMinimized bool
}

type remarkNode struct {
	authored
	Body, URL               string
	CreatedAt, LastEditedAt time.Time
}

// remark takes the login of the pull request's author, which is "" for a deleted account.
func (n remarkNode) remark(author string) remark {
	r := remark{
		Comment: Comment{
			Author: n.login(), Body: n.Body, URL: n.URL, CreatedAt: n.CreatedAt,
			IsStranger: n.isStranger(), own: n.ViewerDidAuthor,
		},
		at: n.CreatedAt, byAuthor: author != "" && n.Author.Login == author, byBot: n.isBot(),
	}
	if !r.byAuthor && n.LastEditedAt.After(r.at) {
		r.at = n.LastEditedAt
	}
	return r
}

// wantsAnswer leaves out a review with a verdict, which speaks for itself.
func (r remark) wantsAnswer() bool {
	hasVerdict := r.review != "" && r.review != "COMMENTED"
	return !hasVerdict && !r.IsStranger && !r.byBot && !r.isMinimized
}

// A commentList is the comments of a pull request's conversation.
type commentList struct {
	remarks     []remark
	committedAt time.Time // of the head, by anyone
	pushedAt    time.Time // by the author; zero if that is not known
}

// A headCommit dates the last push. GitHub keeps no time for a push, and the commit's own is
// no later, so at worst more is shown.
type headCommit struct {
	CommittedDate time.Time
	Author        struct{ User struct{ Login string } }
}

func (h headCommit) pushedBy(login string) time.Time {
	isAnothers := h.Author.User.Login != "" && h.Author.User.Login != login
	if isAnothers || h.CommittedDate.After(time.Now()) {
		return time.Time{}
	}
	return h.CommittedDate
}

func (c *Client) conversation(ctx context.Context, ref Ref) (list commentList, err error) {
	type node struct {
		Author  struct{ Login string }
		Commits struct {
			Nodes []struct{ Commit headCommit }
		} `graphql:"commits(last: 1)"`
		Comments struct {
			Nodes []struct {
				remarkNode
				IsMinimized bool
			}
			PageInfo pageInfo
		} `graphql:"comments(first: 100, after: $after)"`
	}
	err = eachPage(nil, func(after *githubv4.String) (pageInfo, error) {
		pr, err := queryPullRequest[node](ctx, c, ref, map[string]any{"after": after})
		if err != nil {
			return pageInfo{}, err
		}
		for _, head := range pr.Commits.Nodes {
			list.committedAt = head.Commit.CommittedDate
			list.pushedAt = head.Commit.pushedBy(pr.Author.Login)
		}
		for _, n := range pr.Comments.Nodes {
			r := n.remark(pr.Author.Login)
			r.isMinimized = n.IsMinimized
			list.remarks = append(list.remarks, r)
		}
		return pr.Comments.PageInfo, nil
	})
	return list, err
}

// with joins the comments and the reviews.
func (l commentList) with(reviews []verdict) Conversation {
	remarks := slices.Clone(l.remarks)
	for _, v := range reviews {
		remarks = append(remarks, v.said)
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return a.at.Compare(b.at) })

	talk := Conversation{Comments: []Comment{}, Unanswered: []Comment{}, BeforePush: []Comment{}}
	approvedSince := map[string]bool{}
	for _, r := range slices.Backward(remarks) {
		approvedSince[r.Author] = approvedSince[r.Author] || r.review == "APPROVED"
		if strings.TrimSpace(r.Body) == "" {
			continue
		}
		if r.byAuthor {
			break
		}
		isOpen := r.wantsAnswer() && !approvedSince[r.Author]
		switch {
		case r.at.Before(l.pushedAt):
			if isOpen {
				talk.BeforePush = append(talk.BeforePush, r.Comment)
			}
		case isOpen:
			talk.Unanswered = append(talk.Unanswered, r.Comment)
			talk.Comments = append(talk.Comments, r.Comment)
		case r.byBot:
			talk.Bots++
		case r.isMinimized:
			talk.Minimized++
		default:
			talk.Comments = append(talk.Comments, r.Comment)
		}
	}
	slices.Reverse(talk.Unanswered)
	slices.Reverse(talk.BeforePush)
	slices.SortStableFunc(talk.Comments, func(a, b Comment) int {
		return strangersLast(a.IsStranger, b.IsStranger)
	})
	return talk
}
