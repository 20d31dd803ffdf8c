package review

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/shurcooL/githubv4"

	"github.com/safegh/safegh/internal/seen"
)

// A request can take a moment to show.
const readBacks = 3

// A requestError ends a wait at once: trying again could ask twice.
type requestError struct{ error }

func (e requestError) Unwrap() error { return e.error }

// request asks for a review of the head, unless that has been done. latest is the
// awaited reviewer's last review of it, if there is one that does not count.
func (w *watch) request(ctx context.Context, latest *verdict) error {
	// Copilot can leave the list before its review arrives, so a request that took is remembered among the seen IDs.
	const seenAs = "review request"
	key := []string{strings.ToLower(fmt.Sprint(w.ref, " ", w.head, " ", normalLogin(w.goal.Request)))}
	asker, err := w.takeTurn(ctx, key[0])
	if err != nil {
		return err
	}
	defer asker.turn.End()
	if unasked, err := seen.Missing(seenAs, key, time.Now()); err == nil && len(unasked) == 0 {
		return nil
	}
	if listed, err := w.isListed(ctx, false); listed || err != nil {
		return err
	}
	if latest != nil {
		w.superseded = latest.url
	}

	took := false
	err = asker.catchUp(ctx, w.lookedAt, func() (_ []string, err error) {
		if took, err = w.requestTook(ctx); took {
			return nil, err
		}
		return key, err
	})
	if err != nil {
		return err
	}
	if !took {
		unknown, err := asker.write(ctx, key, func() error {
			return w.send(ctx, http.MethodPost, w.requestsPath(), w.requestBody(), nil)
		})
		if err != nil && unknown == nil {
			return requestError{fmt.Errorf("the review by %s is not requested: %w", w.goal.Request, err)}
		}
		if err := w.readRequestBack(ctx); err != nil {
			return err
		}
		if unknown != nil {
			unknown.Confirm(w.ref.url())
		}
	}
	_ = seen.Add(seenAs, key, time.Now()) // without it, the list of requests still counts
	return nil
}

func (w *watch) requestBody() map[string][]string {
	who := normalLogin(w.goal.Request)
	if _, team, isTeam := strings.Cut(who, "/"); isTeam {
		return map[string][]string{"team_reviewers": {team}}
	}
	if who == copilot {
		return map[string][]string{"reviewers": {copilot + "[bot]"}}
	}
	return map[string][]string{"reviewers": {strings.TrimPrefix(w.goal.Request, "@")}}
}

// readRequestBack fails unless the request took. For some spellings
// and some repeats, GitHub answers 200 and requests nothing.
func (w *watch) readRequestBack(ctx context.Context) error {
	for try := range readBacks {
		if err := sleep(ctx, time.Duration(try)*firstPause/2); err != nil {
			return err
		}
		took, err := w.requestTook(ctx)
		if err != nil {
			// Not wrapped: even after a rate limit, the wait must not go on to ask again.
			return requestError{errors.New("the request for a review was sent, and could not be read back: " + err.Error())}
		}
		if took {
			return nil
		}
	}
	return requestError{fmt.Errorf("the review by %s is not requested: GitHub does not list the request "+
		"when it is read back. That reviewer may not be available in %s", w.goal.Request, w.ref.Repo)}
}

// requestTook reports whether a request that was sent is listed, or has been answered already.
func (w *watch) requestTook(ctx context.Context) (bool, error) {
	if listed, err := w.isListed(ctx, w.forTeam()); listed || err != nil {
		return listed, err
	}
	latest, err := w.latestReview(ctx)
	return latest != nil && latest.url != w.superseded, err
}

func (w *watch) requestsPath() string {
	return fmt.Sprintf("repos/%s/pulls/%d/requested_reviewers", w.ref.Repo.FullName(), w.ref.Number)
}

// isListed reports whether the review is asked for. A token without read:org sees
// no team's name, and orUnnamed takes such a team for the one that is meant.
func (w *watch) isListed(ctx context.Context, orUnnamed bool) (bool, error) {
	logins, err := w.requested(ctx, w.ref)
	named := slices.ContainsFunc(logins, func(login string) bool { return sameLogin(login, w.goal.Request) })
	unnamed := orUnnamed && slices.Contains(logins, unnamedTeam)
	if named || unnamed || err != nil {
		return named || unnamed, err
	}
	if !sameLogin(w.goal.Request, copilot) {
		return false, nil
	}
	return w.timelineAsksCopilot(ctx)
}

// A timelineItem is a push, a review, or the making or removal of a request for one.
type timelineItem struct {
	Type      string                                  `graphql:"__typename"`
	Requested requestEvent                            `graphql:"... on ReviewRequestedEvent"`
	Removed   requestEvent                            `graphql:"... on ReviewRequestRemovedEvent"`
	Review    struct{ Author struct{ Login string } } `graphql:"... on PullRequestReview"`
}

type requestEvent struct {
	RequestedReviewer struct {
		Bot struct{ Login string } `graphql:"... on Bot"`
	}
}

func (e requestEvent) isForCopilot() bool { return sameLogin(e.RequestedReviewer.Bot.Login, copilot) }

// timelineAsksCopilot reports whether the timeline has a request for Copilot that no push, removal or
// review of Copilot's has followed. Such a request can be missing from the list for half a minute.
func (w *watch) timelineAsksCopilot(ctx context.Context) (bool, error) {
	type types = githubv4.PullRequestTimelineItemsItemType
	pr, err := queryPullRequest[struct {
		TimelineItems struct{ Nodes []timelineItem } `graphql:"timelineItems(last: 100, itemTypes: $types)"`
	}](ctx, w.Client, w.ref, map[string]any{"types": []types{
		"PULL_REQUEST_COMMIT", "HEAD_REF_FORCE_PUSHED_EVENT",
		"REVIEW_REQUESTED_EVENT", "REVIEW_REQUEST_REMOVED_EVENT", "PULL_REQUEST_REVIEW",
	}})
	if _, limited := limitWait(err); limited || isPassing(err) {
		return false, err
	}
	if err != nil {
		return false, nil //nolint:nilerr // where the timeline may not be read, the list decides
	}
	for _, item := range slices.Backward(pr.TimelineItems.Nodes) {
		switch item.Type {
		case "PullRequestCommit", "HeadRefForcePushedEvent":
			return false, nil
		case "ReviewRequestedEvent":
			if item.Requested.isForCopilot() {
				return true, nil
			}
		case "ReviewRequestRemovedEvent":
			if item.Removed.isForCopilot() {
				return false, nil
			}
		case "PullRequestReview":
			if sameLogin(item.Review.Author.Login, copilot) {
				return false, nil
			}
		}
	}
	return false, nil
}
