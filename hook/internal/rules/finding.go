package rules

import (
	"slices"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
)

// A finding is what a rule saw, and the ways on.
type finding struct {
	reason string
	ways   []decision.Way
	mend   mend
	target repo.Name // if it is not the checkout's own repository
	// elsewhere is set if an empty target means that it is not known, and not that it is the checkout's own.
	elsewhere bool
	// onlyWarns is set if the call goes ahead however strict the policy makes the rule.
	onlyWarns bool
	// yieldsToAdmin is set if an admin grant lifts the rule.
	yieldsToAdmin bool

	// The policy decides these.
	rule    string
	verdict decision.Verdict
	setIn   string // the file that the verdict came from, if any
}

// A mend is the change to the line that takes a finding away.
type mend struct {
	edits []shell.Edit
	says  string // leads up to the mended line
	// advice is given if no line can be offered.
	advice string
}

func found(reason string, advice ...string) *finding {
	return &finding{reason: reason, ways: decision.Advise(advice...)}
}

// offer adds ways on that do not come from editing the line.
func (f *finding) offer(ways ...decision.Way) *finding {
	f.ways = append(f.ways, ways...)
	return f
}

// mendedBy gives the edits that take the fault out of the line. The line is offered, after
// says, only if it passes once the faults that other rules find in it are mended too.
func (f *finding) mendedBy(says string, edits ...shell.Edit) *finding {
	f.mend.says, f.mend.edits = says, edits
	return f
}

// otherwise gives the advice for when no mended line can be offered.
func (f *finding) otherwise(advice string) *finding {
	f.mend.advice = advice
	return f
}

func (f *finding) denies() bool { return f != nil && f.verdict == decision.Deny }

// stops reports whether the call would not go ahead by itself.
func (f *finding) stops() bool { return f != nil && f.verdict <= decision.Ask }

// stricterFinding returns the earlier finding unless the later is stricter, and nil if neither objects.
func stricterFinding(earlier, later *finding) *finding {
	if later == nil || later.verdict == decision.Allow {
		return earlier
	}
	if earlier == nil || later.verdict < earlier.verdict {
		return later
	}
	return earlier
}

// first returns the first finding among the commands.
func first(commands []*shell.Command, check func(*shell.Command) *finding) *finding {
	for _, cmd := range commands {
		if f := check(cmd); f != nil {
			return f
		}
	}
	return nil
}

// every is first, with the edits of all the findings, so that one judgement of the mended line does for them all.
func every(commands []*shell.Command, check func(*shell.Command) *finding) *finding {
	if len(commands) > maxMendedCommands {
		return first(commands, check)
	}
	var earliest *finding
	for _, cmd := range commands {
		switch f := check(cmd); {
		case f == nil:
		case earliest == nil:
			earliest = f
		case len(earliest.mend.edits) > 0:
			earliest.mend.edits = append(slices.Clip(earliest.mend.edits), f.mend.edits...)
		}
	}
	return earliest
}

// inCheckoutOf makes the repository that git runs in the target of f. It returns nil if the rule is lifted there.
func (c *call) inCheckoutOf(git *shell.Command, rule string, f *finding) *finding {
	f.elsewhere = true
	g, _ := programs.ReadGit(git)
	if _, isRedirected := git.Env("GIT_DIR"); !isRedirected && !git.Remote {
		f.target = c.originAt(g.Dir)
	}
	if c.policy.Verdict(rule, f.target) == decision.Allow {
		return nil
	}
	return f
}
