package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/policy"
)

// applyCustom applies one of the user's own rules.
func (c *call) applyCustom(rule policy.Custom) *decision.Decision {
	for _, cmd := range c.Commands {
		if !strings.EqualFold(cmd.Name, filepath.Base(rule.Program)) {
			continue
		}
		// A word is found as an argument, or as a flag in a cluster or before "=".
		texts, args := shell.Texts(cmd.Args), shell.Syntax{}.Read(cmd.Args)
		isMissing := func(word string) bool { return !slices.Contains(texts, word) && !args.Has(word) }
		if slices.ContainsFunc(rule.Words, isMissing) {
			continue
		}
		return &decision.Decision{
			Verdict: rule.Verdict,
			Rule:    "custom",
			Reason:  brief(cmd) + ": " + cmp.Or(rule.Message, "the user's policy has a rule on this command"),
			Hints:   []string{"The user set this rule, in " + policy.Path()},
		}
	}
	return nil
}
