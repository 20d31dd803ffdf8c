// Package rules judges one tool call. Each rule is a file with one function,
// named in the list below, that reads the neutral call and the commands that the
// shell walk found, and never the command's text.
//
// Judging changes nothing. What has to be stored or removed is returned as [Effects], for the caller to carry out.
package rules

import (
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/safegh/safegh/hook/internal/event"
	"github.com/safegh/safegh/hook/internal/session"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/realpath"
	"github.com/safegh/safegh/internal/repo"
)

// The most folders whose repository one call looks up.
const maxOrigins = 20

// A rule returns what it found, or nil. The policy then sets the verdict.
type rule struct {
	name  string
	check func(*call) *finding
}

// inOrder lists the rules for a kind of event. Of those that are equally strict, the first names the decision.
func inOrder(kind event.Kind) []rule {
	switch kind {
	case event.SessionStart:
		return []rule{{decision.StaleLock, staleLocks}}
	case event.Stop:
		return []rule{{decision.MissingLog, missingLog}}
	case event.Prompt, event.SessionEnd, event.Other:
		return nil
	}
	return []rule{
		{decision.CallCap, callCap}, // first, since every call is counted
		{decision.SelfGrant, selfGrant},
		{decision.BodyExpansion, bodyExpansion}, // before the rules that the backticked words would meet
		{decision.RawWrite, rawWrite},
		{decision.MCPWrite, mcpWrite},
		{decision.DiscardedOutput, discardedOutput},
		{decision.ForeignOwner, foreignOwner},
		{decision.ProtectedBranch, protectedBranch},
		{decision.ForcePush, forcePush},
		{decision.BypassFlag, bypassFlag},
		{decision.UnboundedWait, unboundedWait},
		{decision.SecretRead, secretRead},
		{decision.RsyncDelete, rsyncDelete},
		{decision.VolumeDelete, volumeDelete},
		{decision.ProtectedPath, protectedPath},
		{decision.Freeze, freeze},
		{decision.PrimaryCheckout, primaryCheckout},
		{decision.OtherUser, otherUser},
		{decision.Unreadable, unreadable},
		{decision.ScaryFlag, scaryFlag},
		{decision.Careful, careful},
		{decision.BrokenStack, pushAfterMerge}, // last, so that a call which is denied does not wait for it
	}
}

// The surroundings are what a call shares with the commands that its hints suggest.
type surroundings struct {
	root    string // of the checkout that the agent works in, or ""
	policy  *policy.Policy
	paths   resolver
	lookups Lookups
}

// A call is one tool call, and what has been worked out about it so far.
type call struct {
	event.Event
	*shell.Script
	// local leaves out the commands that run elsewhere, where safegh, its files and the checkout are not.
	local []*shell.Command
	ctx   context.Context
	surroundings
	// policyFault is why the user's policy could not be loaded, if the defaults stand in for it.
	policyFault *decision.Decision

	// Each of these is computed at most once, and only if a rule asks.
	checkout  func() (*checkout.Checkout, error)
	pushes    func() []*push
	changes   func() []change
	mode      func() (guard.Mode, error)
	changesGh func() bool
	asking    func() context.Context

	answers

	origins map[string]repo.Name // by folder
	isHint  bool                 // the line is one that a hint would offer

	// nodesDeadline ends the lookups of node IDs. The first of them sets it.
	nodesDeadline time.Time

	effects Effects
}

// A Judgement is the answer to one event.
type Judgement struct {
	// Decision is nil for no opinion. It leaves out what depends on Effects, which [Judgement.After] adds.
	Decision *decision.Decision
	Commands []*shell.Command
	Effects  Effects

	call  *call
	ruled *decision.Decision // Decision, without the word on a broken policy
}

// Judge applies the rules to an event.
func Judge(ctx context.Context, e event.Event, lookups Lookups) Judgement {
	return judgeOn(ctx, realpath.NewDisk(os.Lstat), e, lookups)
}

func judgeOn(ctx context.Context, disk *realpath.Disk, e event.Event, lookups Lookups) Judgement {
	root := checkout.Root(e.Dir)
	p, fault := policy.Load(root)
	c, err := newCall(ctx, e, surroundings{root: root, policy: p, paths: newResolver(disk), lookups: lookups})
	if err != nil {
		return Judgement{Decision: decision.Refuse(decision.Unreadable, "the command cannot be checked: "+err.Error(),
			"Smaller commands pass, and a file tool can write long text to a file.")}
	}
	c.policyFault = fault
	ruled := c.word(c.decide())
	switch e.Kind {
	case event.Prompt:
		c.effects.ResetCount = guard.InUse() && len(session.Read(e).Calls) > 0
		c.watchLogs()
	case event.BeforeTool, event.SessionStart:
		c.watchLogs()
		c.effects.Save = c.findSaving()
	}
	return Judgement{Decision: c.withPolicyFault(ruled), Commands: c.Commands, Effects: c.effects, call: c, ruled: ruled}
}

// withPolicyFault adds to the decision on a tool call that the user's policy is broken, if it is.
func (c *call) withPolicyFault(d *decision.Decision) *decision.Decision {
	if c.policyFault == nil || c.Kind != event.BeforeTool {
		return d
	}
	note := "safegh is judging by its defaults, because " + c.policyFault.Reason
	if d == nil {
		return &decision.Decision{Verdict: decision.Warn, Rule: decision.BadPolicy, Reason: note}
	}
	return d.WithWays(slices.Concat(decision.Advise(note), d.Ways)...)
}

func newCall(ctx context.Context, e event.Event, around surroundings) (c *call, err error) {
	c = &call{Event: e, Script: &shell.Script{}, ctx: ctx, surroundings: around}
	c.checkout = sync.OnceValues(func() (*checkout.Checkout, error) { return checkout.Open(ctx, e.Dir) })
	c.pushes = sync.OnceValue(c.findPushes)
	c.changes = sync.OnceValue(c.findChanges)
	c.mode = sync.OnceValues(c.findMode)
	c.changesGh = sync.OnceValue(c.findGhChange)
	c.asking = sync.OnceValue(c.startAsking)
	c.answers = newAnswers()
	if e.Call.Shell != "" {
		if c.Script, err = shell.Walk(e.Call.Shell, e.Dir, sync.OnceValue(c.lookups.GhAliases)); err != nil {
			return nil, err
		}
	}
	c.local = slices.DeleteFunc(slices.Clone(c.Commands), func(cmd *shell.Command) bool { return cmd.Remote })
	return c, nil
}

// decide returns the strictest finding of any rule, or nil if none objects.
func (c *call) decide() *finding {
	var strictest *finding
	for _, r := range inOrder(c.Kind) {
		strictest = stricterFinding(strictest, c.apply(r))
		if strictest.denies() {
			break
		}
	}
	custom := c.applyCustom()
	// No way round raw-write is of use for a command that the user has ruled out.
	if custom.denies() && strictest.denies() && strictest.rule == decision.RawWrite {
		return custom
	}
	return stricterFinding(strictest, custom)
}

// stricter returns the earlier decision unless the later is stricter, and nil if neither objects.
func stricter(earlier, later *decision.Decision) *decision.Decision {
	var strictest *decision.Decision
	for _, d := range []*decision.Decision{earlier, later} {
		if d == nil || d.Verdict == decision.Allow {
			continue
		}
		if strictest == nil || d.Verdict < strictest.Verdict {
			strictest = d
		}
	}
	return strictest
}

func (c *call) apply(r rule) *finding {
	if c.policy.Verdict(r.name, repo.Name{}) == decision.Allow {
		return nil
	}
	return c.under(r.name, r.check(c))
}

// under gives a rule's finding, which may be nil, the verdict that the policy sets.
func (c *call) under(rule string, f *finding) *finding {
	if f == nil {
		return nil
	}
	isOwn := f.target.Owner == "" && !f.elsewhere
	if isOwn && c.policy.HasGrants() { // only a grant depends on it
		f.target = c.origin()
	}
	f.rule, f.verdict = rule, c.policy.Verdict(rule, f.target)
	if f.yieldsToAdmin {
		f.verdict = policy.VerdictWithAdmin(c.policy, rule, f.target)
	}
	f.setIn = policy.SourceOf(c.policy, rule, f.verdict)
	if f.onlyWarns {
		f.verdict = max(f.verdict, decision.Warn)
	}
	return f
}

// decisionOn returns the decision that a rule's finding, which may be nil, comes to.
func (c *call) decisionOn(rule string, f *finding) *decision.Decision {
	return c.word(c.under(rule, f))
}

// origin is the repository of the checkout that the agent works in, if there is one.
func (c *call) origin() repo.Name {
	if checkout.Top(c.Dir) == "" {
		return repo.Name{}
	}
	own, err := c.checkout()
	if err != nil {
		return repo.Name{}
	}
	name, _ := own.Origin()
	return name
}

// originAt is the repository of the checkout that holds dir, if that is known.
func (c *call) originAt(dir string) repo.Name {
	if name, ok := c.origins[dir]; ok {
		return name
	}
	isKnown := !strings.Contains(dir, shell.Unknown) && realpath.Exists(dir)
	if !isKnown || len(c.origins) >= maxOrigins {
		return repo.Name{}
	}
	var name repo.Name
	if there, err := checkout.Open(c.ctx, dir); err == nil {
		name, _ = there.Origin()
	}
	if c.origins == nil {
		c.origins = map[string]repo.Name{}
	}
	c.origins[dir] = name
	return name
}
