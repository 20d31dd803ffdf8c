package review

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/safegh/safegh/internal/agentenv"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/review/internal/turn"
)

// readBackPause is the time between two looks for a write that may land late.
const readBackPause = time.Second

// A writer has the turn on one subject. It catches up, and then writes what is still missing.
type writer struct {
	*Client
	turn *turn.Turn
}

// takeTurn waits until no other command is writing to subject. The caller ends the turn.
func (c *Client) takeTurn(ctx context.Context, subject string) (writer, error) {
	held, err := turn.Take(ctx, c.turns, string(c.site)+" "+subject)
	switch {
	case err == nil:
		return writer{Client: c, turn: held}, nil
	case ctx.Err() != nil:
		return writer{}, fmt.Errorf("waiting for another safegh that is writing there: %w", ctx.Err())
	case errors.Is(err, lock.ErrHeld):
		return writer{}, decision.Refuse(decision.BadState,
			fmt.Sprintf("the text was not sent, since after %s %v", turn.Patience, err),
			"The same command passes once that one has been resumed or ended, and posts nothing twice.")
	}
	return writer{}, c.cannotNote(err)
}

func (c *Client) cannotNote(err error) error {
	return decision.Refuse(decision.BadState,
		fmt.Sprintf("the write cannot be noted first, so it could be posted twice: %v", err),
		"Writes resume once "+c.turns+" is writable and has room. "+agentenv.WritableHint())
}

// catchUp brings a reading that began at readAt up to date, if anything was written since. reread
// reads again, and returns the texts that are still to be posted. If an earlier write of one
// of those may yet land, catchUp goes on reading until it has, or for at most [turn.Lateness].
func (w writer) catchUp(ctx context.Context, readAt time.Time, reread func() (missing []string, _ error)) error {
	if !w.turn.WrittenSince(readAt) {
		return nil
	}
	giveUp := time.Now().Add(turn.Lateness)
	for {
		readAt = time.Now()
		missing, err := reread()
		if err != nil {
			return fmt.Errorf("reading what another command wrote: %w", err)
		}
		left := min(w.turn.ShownBy(missing).Sub(readAt), giveUp.Sub(readAt))
		if left <= 0 {
			return nil
		}
		const waiting = "waiting to see whether an earlier write lands"
		w.tell("%s, for up to %s", waiting, left.Round(time.Second))
		if err := sleep(ctx, min(left, readBackPause)); err != nil {
			return fmt.Errorf("%s: %w", waiting, err)
		}
	}
}

// write calls send, which posts texts with one request. If that fails and
// may have landed all the same, the error comes with its unknown outcome.
func (w writer) write(ctx context.Context, texts []string, send func() error) (UnknownOutcome, error) {
	// This note is the one that stands if the process is killed.
	if err := w.turn.Note(texts, time.Now().Add(requestLimit+turn.Lateness)); err != nil {
		return nil, w.cannotNote(err)
	}
	err := send()
	unknown := w.unknownOutcome(ctx, err)
	shownBy := time.Now()
	if unknown != nil {
		shownBy = shownBy.Add(turn.Lateness)
	}
	_ = w.turn.Note(texts, shownBy) // the first note only makes the next writer more careful
	return unknown, err
}
