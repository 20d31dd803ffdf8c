package gate

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/locate"
	"github.com/safegh/safegh/internal/route"
)

func (in *inquiry) finder() locate.Finder {
	return locate.On(in.Write.Site, in.Client())
}

// learnUnconfirmed finds the unseen IDs, less each number that GitHub shows on the pull request which the path names.
// A number that was made up is all but certain to be somewhere else.
func learnUnconfirmed(ctx context.Context, in *inquiry, counts func(write.ID) bool) *decision.Decision {
	if refusal := learnUnseen(in, counts); refusal != nil {
		return refusal
	}
	canBeConfirmed := slices.ContainsFunc(in.Unseen, func(id write.ID) bool { return id.PullRequest != 0 })
	if !canBeConfirmed || len(in.Unseen) > route.MaxNodes || !in.Applies(decision.UnseenID, in.Scope.Origin) {
		return nil
	}

	// The lookup that the checks after this one need is made meanwhile.
	var lookups sync.WaitGroup
	ahead := *in
	defer func() {
		lookups.Wait()
		in.Facts, in.Scope, in.Created = ahead.Facts, ahead.Scope, ahead.Created
	}()
	lookups.Go(func() { _ = learnPlaces(ctx, &ahead) }) // that check learns of a failure for itself

	in.doubts = map[string]string{}
	in.Unseen = slices.DeleteFunc(slices.Clone(in.Unseen), func(id write.ID) bool {
		in.doubts[id.Value] = in.doubtOn(ctx, id)
		return in.doubts[id.Value] == ""
	})
	return nil
}

// doubtOn looks up a REST number. It says why that is not what the path takes it for, or returns "".
func (in *inquiry) doubtOn(ctx context.Context, id write.ID) string {
	number, err := 0, locate.ErrNotFound
	if write.IsNumber(id.Value) {
		number, err = in.finder().PullRequestOf(ctx, id.Path)
	}
	switch {
	case err != nil:
		return notLocated(err)
	case id.PullRequest != 0 && number != id.PullRequest:
		return fmt.Sprintf("No read is offered: GitHub shows it on #%d, and the path names #%d.", number, id.PullRequest)
	}
	return ""
}
