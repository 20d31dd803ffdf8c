package gate

import (
	"context"

	"github.com/safegh/safegh/internal/journal"
)

// A Claim is what a check has found and taken on for a write that is about to be sent.
type Claim struct {
	// Findings are weighed as a rule's are.
	Findings []Finding
	// Settle, if set, is given the write's record once the gate is done with it, whether it was sent or
	// refused, and by whichever check. The record has no outcome if the write passed and was not sent,
	// as in a dry run. After an unknown outcome Settle is called once more if [Gate.Confirm]
	// is, with a record that holds only the new entry.
	Settle func(*Record)
	// Witness, if set, follows the write from just before it is sent. A write has at most one.
	Witness Witness
}

// A Witness keeps an account of a write that has passed every check. It cannot stop it.
type Witness interface {
	// Describe adds to the entry before that is first journalled.
	Describe(*Record)
	// Sending is called once the entry has its ID, and before the write leaves.
	Sending(*Record)
	// Answered is called when the write has an outcome or was refused further on, and may change the
	// entry before that is journalled again. The answer is GitHub's body, if the gate has read one.
	Answered(ctx context.Context, record *Record, answer []byte)
}

type noWitness struct{}

func (noWitness) Describe(*Record)                          {}
func (noWitness) Sending(*Record)                           {}
func (noWitness) Answered(context.Context, *Record, []byte) {}

// claims are the Settle functions of one write, in the order of their checks.
type claims []func(*Record)

func (c claims) settle(record *Record) {
	for _, settle := range c {
		settle(record)
	}
}

// settleClaims tells the checks what became of a write, and keeps their claims if it may yet be confirmed.
func (g *Gate) settleClaims(record *Record) {
	record.claims.settle(record)
	if record.Outcome == journal.Unknown && len(record.claims) > 0 {
		g.doubted.Store(record.ID, record.claims)
	}
}

func (g *Gate) confirmClaims(e journal.Entry) {
	kept, _ := g.doubted.LoadAndDelete(e.ID)
	if open, ok := kept.(claims); ok {
		open.settle(&Record{Entry: e})
	}
}
