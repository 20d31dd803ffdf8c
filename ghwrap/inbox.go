package ghwrap

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/safegh/safegh/ghwrap/internal/gate"
	"github.com/safegh/safegh/ghwrap/internal/held"
	"github.com/safegh/safegh/internal/connect"
	"github.com/safegh/safegh/internal/inbox"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/login"
	"github.com/safegh/safegh/internal/printable"
)

// ShowHeld describes the item of the inbox that has this ID: its exact text, its target as it is at
// present, and why it is held. The description is safe to print.
func (g *Gate) ShowHeld(ctx context.Context, id string) (string, error) {
	if connect.Socket() != "" {
		shown, err := inbox.ShownByBroker(ctx, id)
		return printable.Text(shown), err
	}
	item, err := inbox.Get(id, time.Now())
	if err != nil {
		return "", err
	}
	return held.Show(ctx, item, g.heldLogin())
}

// ApproveHeld checks an item of the inbox again, and sends it once. First it calls confirm with what
// [Gate.ShowHeld] would return and a question for the user; an error from there ends it.
// What became of the write is among the [Gate.Attempts], and a refusal is the error too.
func (g *Gate) ApproveHeld(ctx context.Context, id string, confirm func(shown, question string) error) error {
	if connect.Socket() != "" || g.enclosed || g.opts.DryRun {
		return errors.New("a held write cannot be approved from behind a broker, inside another safegh, or in a dry run")
	}
	item, err := inbox.Get(id, time.Now())
	if err != nil {
		return err
	}
	w, err := held.Open(ctx, item, g.heldLogin())
	if err != nil {
		return err
	}
	if w.Refusal != nil {
		return g.takeOver(w.Refuse(ctx))
	}
	if err := confirm(w.String(), w.Question()); err != nil {
		return err
	}
	record, err := w.Send(ctx)
	if record != nil && record.Outcome == journal.Sent && len(item.Later) > 0 {
		steps := strings.Join(item.Later, "; ")
		record.Remarks = append(record.Remarks, "these later steps of its command were not run: "+steps)
	}
	return g.takeOver(record, err)
}

// takeOver makes what another gate has done one of this gate's attempts.
func (g *Gate) takeOver(record *gate.Record, err error) error {
	if record == nil {
		return err
	}
	g.ledger.add(record)
	g.announce(record)
	if record.Refusal != nil {
		return errors.Join(record.Refusal, err)
	}
	return err
}

func (g *Gate) heldLogin() held.Login {
	token := func(ctx context.Context, site Site) (string, error) {
		if !g.admit(site) {
			return "", fmt.Errorf("the write goes to %s: %w", site, site.NoLogin())
		}
		return site.Token(ctx)
	}
	l := held.Login{Sites: g.sites.all(), Token: token, Transport: g.opts.Upstream}
	if l.Transport == nil {
		l.Transport = login.Transport()
	}
	return l
}

// setting is what a held write is checked in again, wherever the user approves it.
func (g *Gate) setting() (setting inbox.Setting) {
	if c, err := g.scopeCheckout(); err == nil {
		setting.Root = c.Root
		setting.Checkout, _ = c.Origin() // without one, it is held as from no checkout
	}
	return setting
}
