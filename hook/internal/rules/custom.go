package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/internal/policy"
)

// applyCustom returns the strictest finding of the custom rules. In a tie that is the floor's, then the user's.
func (c *call) applyCustom() (strictest *finding) {
	for _, rule := range c.policy.Custom {
		strictest = stricterFinding(strictest, first(c.Commands, func(cmd *shell.Command) *finding {
			if !meets(cmd, rule) {
				return nil
			}
			whose := "the user's"
			if rule.InCheckout() {
				whose = "the checkout's"
			} else if rule.File() == policy.FloorPath {
				whose = "the administrator's"
			}
			f := found(brief(cmd)+": "+cmp.Or(rule.Message, whose+" policy has a rule on this command"), rule.SetBy())
			f.rule, f.verdict, f.setIn = "custom", rule.Verdict, rule.File()
			return f
		}))
	}
	return strictest
}

// meets reports whether a rule is about cmd. One on gh is also about safegh, where that stands in for gh.
func meets(cmd *shell.Command, rule policy.Custom) bool {
	program := strings.ToLower(filepath.Base(rule.Program))
	standsIn := program == "gh" && programs.SafeghAsGh(cmd)
	if cmd.Name != program && !standsIn {
		return false
	}
	// A word is found as an argument, or as a flag in a cluster or before "=".
	texts, args := shell.Texts(cmd.Args), shell.Syntax{}.Read(cmd.Args)
	isMissing := func(word string) bool { return !slices.Contains(texts, word) && !args.Has(word) }
	return !slices.ContainsFunc(rule.Words, isMissing)
}
