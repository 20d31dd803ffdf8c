package gate

import (
	"io/fs"
	"strings"

	"github.com/safegh/safegh/ghwrap/internal/write"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/journal"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/secrets"
	"github.com/safegh/safegh/owners"
)

// A Case is all that the rules know of one write. Each part is learnt when a check first needs it.
type Case struct {
	Write  *write.Write
	Scope  owners.Scope
	Caller Caller
	// DryRun is set if the write will not be sent, so that a check must store nothing.
	DryRun bool
	// Token is the one that the write would be sent with.
	Token string
	// Unseen holds the write's IDs that GitHub has not returned lately.
	Unseen []write.ID
	// Facts is what GitHub says now.
	Facts owners.Facts
	// Created holds those of the write's repositories that an earlier write has just made.
	Created []repo.Name
}

// A Caller is what a door knows of whoever sends through it. The zero value knows nothing.
type Caller struct {
	// UID is set if the caller is another user, for the journal.
	UID *int
	// Client is set beside it if the caller came over a network, and so is known by a name.
	Client string
	// Origin, if set, says which session and folder the caller is in, for the journal.
	Origin func() journal.Origin
	// Environ is the caller's environment, whose secrets no text may hold.
	Environ []string
	// Home is the caller's home folder, which no public text may hold.
	Home string
	// Args returns the command line, without the program's name.
	Args func() []string
	// Later stands in for Args where the caller names the steps that follow its write.
	Later []string
	// TypesNoIDs, if set, reports whether the node IDs in a write would mean nothing to the caller.
	TypesNoIDs func() bool
	// Stat looks at the caller's files.
	Stat func(name string) (fs.FileInfo, error)
	// Instead returns the ways to write to what was probably meant, in place of a foreign repository.
	Instead func(c *Case, foreign repo.Name) []decision.Way
}

// MinTokenLength is the shortest token that is searched for. Ordinary text could hold a shorter one by chance.
const MinTokenLength = 16

// secretsWith returns the values that must not be published, each named as a refusal words it.
func (c Caller) secretsWith(token string) []secrets.Known {
	var known []secrets.Known
	if len(token) >= MinTokenLength {
		known = append(known, secrets.Known{Name: "this login's token", Value: token})
	}
	return append(known, c.environmentSecrets()...)
}

// Masker returns a function that takes the credentials out of a text, the caller's own among them.
func (c *Case) Masker() func(string) string {
	known := c.Caller.secretsWith(c.Token)
	return func(text string) string { return mask(text, known) }
}

func (c Caller) environmentSecrets() []secrets.Known {
	var known []secrets.Known
	for _, variable := range secrets.InEnvironment(c.Environ) {
		known = append(known, secrets.Known{Name: "the value of $" + variable.Name, Value: variable.Value})
	}
	return known
}

// A Rule says what is wrong with a write, if anything. The policy then says what follows.
type Rule func(*Case) []Finding

// A Finding is a rule's decision on one target.
type Finding struct {
	*decision.Decision
	// Target picks the grants that apply. Before any lookup, the checkout's repository stands for it.
	Target repo.Name
	// Subject words the target for the journal.
	Subject string
	// Quiet marks one that is journalled as a warning and not shown, whatever the policy says.
	Quiet bool
	// OwnVerdict, if set, stands in place of the one that the policy gives the rule.
	OwnVerdict *decision.Verdict

	remark string // in place of a decision
}

// Remark returns a finding that refuses nothing, and is shown once the write has been sent.
func Remark(text string) Finding { return Finding{remark: text} }

// PlaceOf returns where an action's first target is, which for most is all that it changes.
func (c *Case) PlaceOf(a write.Action) owners.Place {
	if len(a.Targets) == 0 {
		return owners.Place{}
	}
	return c.Facts.Places[a.Targets[0]]
}

// On returns a decision as the one finding on target.
func On(target repo.Name, d *decision.Decision) []Finding {
	return []Finding{{Decision: d, Target: target, Subject: target.String()}}
}

// Here is [On] for a rule that runs before any lookup.
func (c *Case) Here(d *decision.Decision) []Finding { return On(c.Scope.Origin, d) }

const maxNamedTargets = 10

// subject names the write's targets, by their places as far as those are known.
func (c *Case) subject() string {
	names := c.targetNames()
	return strings.Join(names[:min(len(names), maxNamedTargets)], ", ")
}

func nameKey(name repo.Name) string { return strings.ToLower(name.String()) }
