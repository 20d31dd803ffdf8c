// Package decision holds the answer that every rule gives, and its wording.
package decision

import (
	"fmt"
	"strings"

	"github.com/safegh/safegh/internal/printable"
)

// A Verdict says what happens to a write or a tool call. Lower is stricter.
type Verdict int

// The verdicts. In a policy, Allow is spelled "off".
const (
	Deny Verdict = iota
	Ask
	Warn
	Allow
)

var verdictNames = [...]string{"deny", "ask", "warn", "off"}

func (v Verdict) String() string { return verdictNames[v] }

// ParseVerdict reads a verdict as a policy spells it, in any letter case.
func ParseVerdict(s string) (Verdict, error) {
	for v, name := range verdictNames {
		if strings.EqualFold(strings.TrimSpace(s), name) {
			return Verdict(v), nil
		}
	}
	return Deny, fmt.Errorf("%q is not one of %s", s, strings.Join(verdictNames[:], ", "))
}

// A Decision is one rule's answer. The zero value refuses.
// As an error, it means that the write was not sent.
type Decision struct {
	Verdict Verdict
	Rule    string
	Reason  string // what was seen, worded as a fact
	// Ways are the ways on, and Hints the same as sentences. [Decision.Offer] keeps the two in step.
	Ways  []Way `json:",omitempty"`
	Hints []string
	// ByPreset marks a warning that the standard preset would make a refusal.
	ByPreset bool `json:",omitempty"`
	// SetIn is the policy file that the verdict came from. It is empty for a default.
	SetIn string `json:"-"`
}

// Refuse returns a denial under rule, with each piece of advice as a way on.
func Refuse(rule, reason string, advice ...string) *Decision {
	return (&Decision{Rule: rule, Reason: reason}).Offer(Advise(advice...)...)
}

// Offer adds ways on, and returns d.
func (d *Decision) Offer(ways ...Way) *Decision {
	for _, way := range ways {
		d.Ways = append(d.Ways, way)
		d.Hints = append(d.Hints, way.String())
	}
	return d
}

// WithWays returns a copy of d that offers these ways and no others.
func (d *Decision) WithWays(ways ...Way) *Decision {
	return (&Decision{Verdict: d.Verdict, Rule: d.Rule, Reason: d.Reason, SetIn: d.SetIn}).Offer(ways...)
}

// Error returns the decision's first line, without the program's name.
func (d *Decision) Error() string {
	kind := "refused"
	if d.Verdict == Warn {
		kind = "warning"
	}
	return fmt.Sprintf("%s (%s): %s", kind, d.Rule, printable.Line(d.Reason))
}

// Text returns the decision as users and agents see it, without a final newline.
func (d *Decision) Text() string {
	var b strings.Builder
	b.WriteString("safegh: " + d.Error())
	for _, hint := range d.Hints {
		b.WriteString("\n  " + printable.Text(hint))
	}
	return b.String()
}
