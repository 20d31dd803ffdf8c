package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/safegh/safegh/hook/internal/programs"
	"github.com/safegh/safegh/hook/internal/shell"
	"github.com/safegh/safegh/hook/internal/wordlist"
	"github.com/safegh/safegh/internal/decision"
)

// Names that are a warning, in lower case and with hyphens. The first list's count anywhere in a name.
const (
	warningParts = "clowntown dangerously i-know i-want-to i-really i-understand i-am-sure i-am-really " +
		"i-accept yes-i no-preserve-root accept-data-loss"
	// Only as a variable that is switched on: PLEASE_DELETE_PROD=1, and not PLEASE_VERSION=17.
	pleading = "please-"
)

// scaryFlag finds a flag or variable whose name says that a person should have chosen it.
func scaryFlag(c *call) *finding {
	check := func(setting string) *finding {
		if !c.isScary(setting) {
			return nil
		}
		return found("the name of "+show(setting)+" is a warning, and is meant for a person to read",
			"The command passes without it. If it is needed, the user can say so, or run it themselves.").
			offer(liftRule(decision.ScaryFlag))
	}
	for _, setting := range c.Exported {
		if f := check(setting); f != nil {
			return f
		}
	}
	return first(c.Commands, func(cmd *shell.Command) *finding {
		words := programs.CodeWords(cmd)
		if wordlist.OneOf(cmd.Name, "tmux screen") { // they take a command as one word
			words = strings.Fields(strings.Join(words, " "))
		}
		for _, word := range words {
			if f := check(word); f != nil {
				return f
			}
		}
		return nil
	})
}

// isScary takes --flag, --flag=value or NAME=value. One that is switched off is not.
func (c *call) isScary(setting string) bool {
	name, value, hasValue := strings.Cut(setting, "=")
	isFlag := strings.HasPrefix(name, "-")
	isSetting := (isFlag || hasValue) && !strings.ContainsAny(name, " \n/")
	isOff := hasValue && (value == "" || programs.IsFalse(value))
	if !isSetting || isOff {
		return false
	}
	isListed := func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return matched
	}
	if slices.ContainsFunc(c.policy.Scary, isListed) {
		return true
	}
	bare := strings.ReplaceAll(strings.ToLower(name), "_", "-")
	const yes = "1 true yes y on " + shell.Unknown
	if !isFlag && strings.HasPrefix(bare, pleading) && wordlist.OneOf(strings.ToLower(value), yes) {
		return true
	}
	if strings.HasPrefix(bare, "--no-dangerously") {
		return false
	}
	for part := range strings.SplitSeq(warningParts, " ") {
		if strings.Contains("-"+bare+"-", "-"+part+"-") {
			return true
		}
	}
	return false
}
