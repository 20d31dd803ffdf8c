package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/notify"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/secrets"
)

// The rules whose refusal is the user's to lift, where it offers a grant. For unknown-target that is an account write.
var grantable = []string{
	decision.NoCheckout, decision.ForeignOwner, decision.UnknownTarget, decision.AdminAction, decision.BypassFlag,
}

const maxItemField = 500 // characters

// A docket gathers the refusals that the user could lift, so that checking goes on past them.
// A write is put to the user only once no other rule stands in its way.
type docket struct {
	*inquiry
	refusals []*decision.Decision
	warned   int    // how many warnings came before the first of them
	earlier  string // how the same write was last answered, once it is held
}

// takes reports whether the docket, which may be nil, has taken a refusal in.
func (d *docket) takes(verdict decision.Verdict, refusal *decision.Decision, warned int) bool {
	offersGrant := slices.ContainsFunc(refusal.Ways, func(way decision.Way) bool { return way.Kind == decision.Grant })
	isGrantable := offersGrant && slices.Contains(grantable, refusal.Rule)
	isTheUsers := verdict == decision.Ask || isGrantable
	if d == nil || !isTheUsers {
		return false
	}
	if len(d.refusals) == 0 {
		d.warned = warned
	}
	d.refusals = append(d.refusals, refusal)
	if d.gate.config.Approved == nil {
		d.DryRun = true // it will not be sent, so the checks that follow must claim nothing
	}
	return true
}

func (d *docket) rules() (rules []string) {
	for _, refusal := range d.refusals {
		rules = appendNew(rules, refusal.Rule)
	}
	return rules
}

// newDocket returns nil unless the write can be held, or has been.
func (g *Gate) newDocket(in *inquiry) *docket {
	canHold := g.config.Setting != nil && !g.config.DryRun && in.Write.API != write.Git
	if g.config.Approved != nil || (canHold && in.Scope.Policy.Keep() > 0) {
		return &docket{inquiry: in}
	}
	return nil
}

// decide settles what the docket has gathered: the write is refused and held, or has been approved.
func (g *Gate) decide(ctx context.Context, record *Record) {
	d := record.docket
	switch {
	case g.config.Approved != nil:
		g.letThrough(ctx, record)
	case record.Refusal != nil && record.Refusal.SetIn == policy.FloorPath:
		// It stands alone: the grants that the docket's refusals offer would not get the write sent.
	case d != nil && len(d.refusals) > 0:
		whyNot := d.notHeld(record.Refusal)
		if whyNot == "" {
			whyNot = g.hold(ctx, record)
		}
		record.Refusal, record.Warnings = d.refusals[0], record.Warnings[:d.warned]
		if record.Held == "" {
			says := "It is not held for the user, since " + whyNot + "."
			record.Refusal = record.Refusal.Offer(decision.Way{Says: says})
			return
		}
		if d.earlier != "" {
			record.Refusal = record.Refusal.Offer(decision.Way{Says: "It repeats a write that was answered. " + d.earlier})
		}
		says := "It is held as " + record.Held + " in the user's inbox. This waits for their answer"
		record.Refusal = record.Refusal.Offer(decision.Run(says, "safegh", "inbox", "wait", record.Held))
	}
}

// notHeld says why the write cannot be held, or returns "". outright is a refusal that nobody can lift, if any.
func (d *docket) notHeld(outright *decision.Decision) string {
	w := d.Write
	switch {
	case max(w.Size, int64(len(w.Body))) > inbox.MaxBodySize:
		return fmt.Sprintf("its body is too large to hold: the limit is %d MB", inbox.MaxBodySize>>20)
	case w.Streamed:
		return "it is an upload, whose body is not kept"
	case outright != nil:
		return fmt.Sprintf("it would still be %s", outright)
	case holdsCredential(w, d.Caller.secretsWith(d.Token)):
		return "it holds a credential, which is never stored"
	}
	return ""
}

// holdsCredential looks whatever the policy says of bad-body, and in every part of the request.
func holdsCredential(w *write.Write, known []secrets.Known) bool {
	parts := []string{w.URL, string(w.Body), fmt.Sprint(w.Header)}
	for _, text := range w.Texts {
		parts = append(parts, text.Value)
	}
	return w.Confides() || slices.ContainsFunc(parts, func(part string) bool {
		return secrets.FindKnown(part, known) != "" || secrets.Find(part) != ""
	})
}

// hold stores the write and gives the record its ID, or says why it could not.
func (g *Gate) hold(ctx context.Context, record *Record) (whyNot string) {
	d, w := record.docket, record.Write
	seen, err := d.observe(ctx)
	if err != nil {
		return printable.Line(err.Error())
	}
	tidy := func(text string) string { return printable.Excerpt(secrets.Mask(text), maxItemField) }
	item := inbox.Item{
		UID: d.Caller.UID, Client: d.Caller.Client,
		Action: tidy(record.Action), Kinds: record.Kinds, Target: tidy(record.Target),
		Rule: d.refusals[0].Rule, Reason: tidy(d.refusals[0].Reason), Rules: d.rules(),
		Key: inbox.KeyOf(w.Fingerprint, d.Caller.UID, d.Caller.Client), State: seen.state,
	}
	for _, step := range d.Caller.StepsAfter(w) {
		item.Later = append(item.Later, tidy(step))
	}
	if d.Caller.Origin != nil {
		from := d.Caller.Origin()
		item.Origin = journal.Origin{
			Session: tidy(from.Session), Agent: tidy(from.Agent), Dir: tidy(from.Dir), Branch: tidy(from.Branch),
		}
	}
	request := inbox.Request{Method: w.Method, URL: w.URL, Header: w.Header, Body: w.Body, Setting: g.config.Setting()}

	item, isNew, err := inbox.Hold(ctx, item, request, time.Now(), d.Scope.Policy.Keep())
	switch {
	case errors.Is(err, inbox.ErrFull):
		return err.Error()
	case err != nil:
		return "the inbox cannot be written: " + printable.Line(err.Error())
	case isNew:
		for _, command := range policy.Notifiers(d.Scope.Policy) {
			_ = notify.Start(command, item) // the item waits all the same
		}
	}
	record.Held, d.earlier = item.ID, item.Earlier
	return ""
}

// overtake takes the item of a held write that is about to leave by itself, so that an approval cannot double it.
func (g *Gate) overtake(ctx context.Context, record *Record) {
	if g.config.Setting == nil || record.Refusal != nil {
		return
	}
	id, err := inbox.Overtake(ctx, inbox.KeyOf(record.Write.Fingerprint, g.config.Caller.UID, g.config.Caller.Client))
	if err != nil {
		record.Refusal = g.badState(err)
	}
	if err != nil || id == "" {
		return
	}
	hasLeft := false // a write whose outcome is unknown is settled twice
	record.claims = append(record.claims, func(settled *Record) {
		hasLeft = hasLeft || settled.Outcome == journal.Sent || settled.Outcome == journal.Unknown
		answer := inbox.Answer{Status: inbox.Waiting}
		if hasLeft {
			answer = settled.inboxAnswer()
		}
		_ = inbox.Move(context.WithoutCancel(ctx), id, inbox.Sending, answer) // or else its outcome is unknown
	})
}

// inboxAnswer words what became of a write that was let through, for its item in the inbox.
func (r *Record) inboxAnswer() inbox.Answer {
	answer := inbox.Answer{Status: inbox.Failed, Detail: r.Detail, URL: r.URL}
	switch r.Outcome {
	case journal.Sent:
		answer.Status = inbox.Sent
	case journal.Unknown:
		answer.Status = inbox.Unknown
	}
	return answer
}
