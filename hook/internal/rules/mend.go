package rules

import (
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
	"github.com/safegh/safegh/internal/printable"
)

const (
	// A hint repeats at most this much of a line. Past it, the edits are said in words.
	maxHint = 4000
	// A mended line is judged at most this often, each time for the faults of one more rule.
	maxRounds = 8
	// Judging a line again costs as much as the first time, so none is offered past these.
	maxMendedSize     = 128 << 10
	maxMendedCommands = 500
)

// word turns a finding, which may be nil, into the decision that the agent reads.
func (c *call) word(f *finding) *decision.Decision {
	if f == nil {
		return nil
	}
	d := &decision.Decision{Verdict: f.verdict, Rule: f.rule, Reason: elide(f.reason)}
	ways := slices.Concat(f.ways, c.waysToMend(f))
	slices.SortStableFunc(ways, func(a, b decision.Way) int { return place(a) - place(b) })
	for _, way := range ways {
		way.Says = elide(way.Says)
		if !slices.Contains(d.Ways, way) {
			d = d.Offer(way)
		}
	}
	return policy.Attribute(d, f.setIn)
}

// place orders ways: the agent's own before the user's, and last a command of several
// lines, where no hint that follows can be taken for a part of it.
func place(way decision.Way) int {
	switch {
	case strings.Contains(way.Command, "\n"):
		return 2
	case way.Kind == decision.Grant:
		return 1
	}
	return 0
}

// waysToMend offers the line with its faults mended, or says what stands in the way of that.
func (c *call) waysToMend(f *finding) []decision.Way {
	var (
		notes []decision.Way
		made  []shell.Edit
	)
	judged, fault, says := c, f, f.mend.says
	for range maxRounds {
		mended := judged.edited(fault.mend.edits)
		if mended == nil {
			break
		}
		made = append(made, fault.mend.edits...)
		next := mended.decide()
		if !next.stops() {
			next = mended.refusedBySafegh()
		}
		if fault.rule == decision.BypassFlag { // the line is then no longer the same command
			says = fault.mend.says
		}
		if next == nil {
			return append(notes, offerLine(says, mended.Call.Shell, made))
		}
		if next.rule != fault.rule && next.rule != f.rule {
			notes = append(notes, decision.Way{Says: "This also mends " + next.rule + ": " + printable.Line(next.reason) + "."})
		}
		judged, fault = mended, next
	}
	ways := f.advice()
	if fault.rule != f.rule {
		ways = append(ways, decision.Way{Says: "But " + fault.rule + " would then apply: " + printable.Line(fault.reason)})
		ways = slices.Concat(ways, fault.advice(), fault.ways)
	}
	return ways
}

func (f *finding) advice() []decision.Way {
	if f.mend.advice == "" {
		return nil
	}
	return decision.Advise(f.mend.advice)
}

// edited returns the call with edits made to its line, or nil if they cannot be made exactly.
func (c *call) edited(edits []shell.Edit) *call {
	if len(edits) == 0 || len(c.Call.Shell) > maxMendedSize || len(c.Commands) > maxMendedCommands {
		return nil
	}
	line, ok := shell.Apply(c.Call.Shell, edits)
	if !ok || line == c.Call.Shell {
		return nil
	}
	return c.withLine(line)
}

// withLine returns the same call with another line, or nil if less of that can be read.
// Its effects are never carried out.
func (c *call) withLine(line string) *call {
	e := c.Event
	e.Call.Shell = line
	other, err := newCall(c.ctx, e, c.surroundings)
	if err != nil || len(other.Unparsed) > len(c.Unparsed) {
		return nil
	}
	other.checkout, other.origins, other.isHint = c.checkout, c.origins, true
	other.answers, other.asking = c.answers, c.asking
	return other
}

// passes reports whether a line that is to be offered would go ahead. Within such a line, none is offered.
func (c *call) passes(line string) bool {
	if c.isHint {
		return false
	}
	other := c.withLine(line)
	return other != nil && !other.decide().stops()
}

// isPrintable reports whether a hint can show line as it is.
func isPrintable(line string) bool { return len(line) <= maxHint && printable.Text(line) == line }

// offerLine offers a line that passes, or the edits that lead to it if it cannot be shown.
func offerLine(says, line string, made []shell.Edit) decision.Way {
	if line = strings.Trim(line, "\n"); isPrintable(line) {
		return decision.Way{Says: says, Command: line}
	}
	var changes []string
	for _, edit := range made {
		change := "`" + show(edit.Text) + "` in place of `" + show(edit.At.Text()) + "`"
		if edit.Text == "" {
			change = "no `" + show(edit.At.Text()) + "`"
		}
		if !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return decision.Way{Says: "The same line passes if each command at fault has " + strings.Join(changes, ", and ") + "."}
}
