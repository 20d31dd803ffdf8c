package effects

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/rules"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/saved"
	"github.com/safegh/safegh/internal/secrets"
)

// Copying ends this long before the hook's deadline, and storing half as long, so that there is time to answer.
const savingMargin = 1500 * time.Millisecond

// save keeps a copy of the work that a call would destroy, and returns the answer, which so far is d.
func save(ctx context.Context, e event.Event, judgement rules.Judgement, d *decision.Decision) *decision.Decision {
	asked := judgement.Effects.Save
	copying, stopCopying := endingEarlier(ctx, savingMargin)
	defer stopCopying()
	storing, stopStoring := endingEarlier(ctx, savingMargin/2)
	defer stopStoring()

	drafts, err := saved.Take(copying, asked.Losses)
	if err = cmp.Or(asked.Err, err); err != nil {
		d = judgement.Unsaved(d, err)
	}
	entry := journal.Entry{
		Action: asked.Command, Detail: secrets.MaskCommand(e.Call.Shell[:min(len(e.Call.Shell), 2000)]),
		Origin: e.Origin(),
	}
	for _, draft := range drafts {
		if isDenied(d) {
			draft.Discard()
		} else if keepErr := draft.Keep(storing, entry, asked.Keep); keepErr != nil && err == nil {
			d, err = judgement.Unsaved(d, keepErr), keepErr
		}
	}
	if len(drafts) > 0 {
		saved.Prune(storing, oldestKept(asked))
	}
	return d
}

// oldestKept returns the age at which earlier saves go. If that is not known, they go only for lack of room.
func oldestKept(asked *rules.Saving) time.Duration {
	if !asked.KeepIsKnown {
		return math.MaxInt64
	}
	return asked.Keep
}

func isDenied(d *decision.Decision) bool { return d != nil && d.Verdict == decision.Deny }

func endingEarlier(ctx context.Context, by time.Duration) (context.Context, context.CancelFunc) {
	if deadline, isSet := ctx.Deadline(); isSet {
		return context.WithDeadline(ctx, deadline.Add(-by))
	}
	return context.WithCancel(ctx)
}
