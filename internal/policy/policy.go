// Package policy loads what the user permits: the floor, the policy file, the checkout's
// own stricter settings, and the grants. No flag or variable feeds into it.
package policy

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/safegh/safegh/internal/decision"
	"github.com/safegh/safegh/internal/repo"
	"github.com/safegh/safegh/internal/xdg"
)

// The kinds of write that belong to the account and to no repository.
const (
	Gists         = "gists"
	Forks         = "forks"
	Repos         = "repos"
	Keys          = "keys"
	Social        = "social"
	Notifications = "notifications"
	Codespaces    = "codespaces"
)

// AccountKinds lists them.
var AccountKinds = []string{Gists, Forks, Repos, Keys, Social, Notifications, Codespaces}

// A Policy answers what may be written. The zero value holds the defaults.
type Policy struct {
	Protect []string // absolute paths that no tool call may delete or move
	Notes   []string // what the checkout's file set in vain
	Custom  []Custom
	Scary   []string // patterns for more flags and variables that are a warning
	Locks   []string // patterns for lock files; a relative one is in the worktree
	Logs    []Log
	Writes  []WriteRule
	Login   string   // the only account that may write, if set
	Notify  []string // a program and its arguments, started for each write that is held

	preset  Preset
	allow   []Target
	account []string
	rules   map[string]decision.Verdict
	grants  []Grant
	caps    Caps
	keep    *time.Duration

	floor      *Policy           // nil if there is none
	presetFile string            // where preset was set
	ruleFiles  map[string]string // where each of rules was
	capKeys    []string          // the keys of [run] that were
}

func newPolicy() *Policy {
	return &Policy{rules: map[string]decision.Verdict{}, ruleFiles: map[string]string{}}
}

// CheckoutFile is the name of a checkout's own policy, at its root.
const CheckoutFile = ".safegh.toml"

// Path is where the user's policy is.
func Path() string { return filepath.Join(xdg.ConfigDir(), "policy.toml") }

// Load reads the policy in force in the checkout at root, which may be empty.
// If a file is broken, it also returns a bad-policy refusal, and the defaults
// stand in for the user's file if that is the one. Its protect holds if that can be read alone.
// The floor holds whichever other file is broken.
func Load(root string) (*Policy, *decision.Decision) {
	p := newPolicy()
	userErr := p.readUser(Path())
	if userErr != nil {
		p = newPolicy()
		p.salvageProtect(Path(), xdg.Home())
	}
	floor, floorErr := readFloor(FloorPath)
	p.standOn(floor)
	var checkoutErr, grantsErr error
	if root != "" {
		path := filepath.Join(root, CheckoutFile)
		if checkoutErr = p.readCheckout(path); checkoutErr != nil {
			p.salvageProtect(path, root)
		}
	}
	p.grants, grantsErr = Grants(time.Now())
	if floorErr != nil {
		return p, decision.Refuse(decision.BadPolicy, floorErr.Error(),
			"Writes resume once an administrator has corrected that file, and every user can read it. Reads still work.")
	}
	if err := cmp.Or(userErr, checkoutErr, grantsErr); err != nil {
		return p, decision.Refuse(decision.BadPolicy, err.Error(),
			"Writes resume once the user has corrected that file. Reads still work.")
	}
	return p, nil
}

// Allow opens more targets, as the policy's own list does.
func (p *Policy) Allow(targets ...repo.Name) {
	for _, name := range targets {
		Target{Name: name}.AddTo(p)
	}
}

// Allows reports whether the policy or a grant opens target by its name.
func (p *Policy) Allows(target repo.Name) bool { return p.opens(Target{Name: target}) }

// AllowsConversation reports whether the conversation of one issue or pull request is open, alone or with more.
func (p *Policy) AllowsConversation(name repo.Name, number int) bool {
	return p.opens(Target{Name: name, Number: number})
}

// AllowsViewer reports whether "@me" opens the repositories of whichever account writes to host.
func (p *Policy) AllowsViewer(host string) bool {
	return p.opens(Target{Name: repo.Name{Host: host}, Viewer: true})
}

func (p *Policy) opens(wanted Target) bool {
	return slices.ContainsFunc(p.allow, func(t Target) bool { return t.includes(wanted) }) ||
		slices.ContainsFunc(p.grants, func(g Grant) bool { return g.opened().includes(wanted) })
}

// AllowsAccount reports whether this kind of account write is open.
func (p *Policy) AllowsAccount(kind string) bool {
	return slices.Contains(p.account, kind) ||
		slices.ContainsFunc(p.grants, func(g Grant) bool { return slices.Contains(g.Account, kind) })
}

// Admin reports whether an admin grant covers target.
func (p *Policy) Admin(target repo.Name) bool {
	return slices.ContainsFunc(p.grants, func(g Grant) bool { return g.Admin && g.reaches(target) })
}

// HasGrants reports whether any grant is in force.
func (p *Policy) HasGrants() bool { return len(p.grants) > 0 }

// Verdict returns what rule does when it applies to target.
func (p *Policy) Verdict(rule string, target repo.Name) decision.Verdict {
	known, _ := decision.FindRule(rule)
	if known.Fixed {
		return decision.Deny
	}
	least, inFloor := p.least(rule)
	own, isSet := p.rules[rule]
	// As the verdict of write-policy replaces those of the user's entries, the floor's must not become the user's.
	followsFloor := inFloor && rule != decision.WritePolicy
	switch {
	case p.lifted(rule, target):
		return least
	case isSet:
		return min(own, least)
	case known.ByPreset && p.preset == Standard:
		return min(known.Default, least)
	case followsFloor:
		return least
	case known.ByPreset:
		return decision.Warn
	}
	return known.Default
}

// The rules that an admin grant lifts.
var adminRules = []string{decision.AdminAction, decision.BypassFlag}

// VerdictWithAdmin is [Policy.Verdict] for a write to GitHub, where an admin grant counts too.
func VerdictWithAdmin(p *Policy, rule string, target repo.Name) decision.Verdict {
	if slices.Contains(adminRules, rule) && p.Admin(target) {
		least, _ := p.least(rule)
		return least
	}
	return p.Verdict(rule, target)
}

// lifted reports whether a grant lifts rule for target.
func (p *Policy) lifted(rule string, target repo.Name) bool {
	return slices.ContainsFunc(p.grants, func(g Grant) bool { return slices.Contains(g.Rules, rule) && g.reaches(target) })
}

// CheckAccountKind returns an error that lists the kinds unless kind is one.
func CheckAccountKind(kind string) error {
	if !slices.Contains(AccountKinds, kind) {
		return fmt.Errorf("%q is not a kind of account write; the kinds are %v", kind, AccountKinds)
	}
	return nil
}

// CheckRule returns an error unless rule exists and may be set to verdict.
func CheckRule(rule string, verdict decision.Verdict) error {
	known, ok := decision.FindRule(rule)
	switch {
	case !ok:
		var names []string
		for _, r := range decision.Rules {
			if !r.Fixed {
				names = append(names, r.Name)
			}
		}
		return fmt.Errorf("%q is not a rule; the rules that can be set are %v", rule, names)
	case known.Fixed && verdict != decision.Deny:
		return fmt.Errorf("%s is always deny", rule)
	}
	return nil
}
